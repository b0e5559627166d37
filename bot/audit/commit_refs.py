"""Name a ref from which each commit can be reached, the default branch if possible."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.audit.detections import MAX_PLACES, Detection, Detections, distinct
from bot.git.objects import GitFolder
from bot.git.run import GitFailed

_LOG = ("log", "--no-show-signature", "--source", "--format=%H %S", "--stdin")


def refs_by_commit(git: GitFolder, refs: Mapping[str, str], known: list[str]) -> dict[str, str]:
    """Map each commit to a ref that reaches it, preferring the first of `refs`.

    Commits that the `known` tips reach are left out.
    """
    names = {target: name for name, target in reversed(list(refs.items()))}
    tips, found = list(refs.values()), {}
    try:
        for group, others in ((tips[:1], known), (tips[1:], known + tips[:1])):
            given = [*group, *(f"^{tip}" for tip in others)]
            for row in git.lines(*_LOG, given=given) if group else ():
                commit, _, source = row.partition(" ")
                found[commit] = names.get(source, "")
    except GitFailed:
        pass  # Whatever reads those commits meets the same failure, and reports it.
    return found


def note_merges(
    git: GitFolder, branch: str, tip: str, known: Detections, new: Iterable[Detection]
) -> None:
    """Move to the default branch what was first found on a branch that has since been merged."""
    moved = [it for it in known.listed() if any(at.ref != branch for at in it.places)]
    merged = set(git.lines("rev-list", tip)) if moved else set()
    # A squash or a rebase adds the same text again, in another commit.
    again = {detection.hash: detection.places for detection in new}
    for detection in moved:
        places = [
            replace(at, ref=branch) if at.commit in merged else at
            for at in (*detection.places, *again.get(detection.hash, ()))
        ]
        places.sort(key=lambda at: at.ref != branch)
        known.by_hash[detection.hash] = replace(detection, places=distinct(places)[:MAX_PLACES])
