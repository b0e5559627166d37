"""Naming a ref from which each commit can be reached."""

from collections.abc import Mapping

from bot.audit.git_objects import GitFolder
from bot.git import GitFailed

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
