"""Naming a ref from which each commit can be reached."""

from collections.abc import Mapping

from bot.git import GitFailed
from bot.publication.objects import GitFolder

_LOG = ("log", "--no-show-signature", "--source", "--format=%H %S", "--stdin")


def refs_by_commit(git: GitFolder, refs: Mapping[str, str], known: list[str]) -> dict[str, str]:
    """The first of `refs` wherever it will do. What the `known` tips reach is left out."""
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
