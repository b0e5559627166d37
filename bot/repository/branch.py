"""Ask git about the work on the present branch, for a handoff's draft and for `prime`."""

from contextlib import suppress
from dataclasses import dataclass

from bot.contract.change import Change
from bot.git.run import GitFailed, git_line
from bot.repository.checkout import Checkout

USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


@dataclass(frozen=True)
class BranchWork:
    name: str | None
    # The branch's own commits that a remote has, newest first.
    pushed: list[str]
    unpushed: int
    added: list[str]
    superseded: list[str]


def branch_name(checkout: Checkout) -> str | None:
    """Give the branch's name, or None outside git and on a detached HEAD."""
    return git_line(checkout.root, "branch", "--show-current") or None if checkout.is_git else None


def branch_work(checkout: Checkout, default_branch: str | None) -> BranchWork:
    """Compare the work tree with the point at which it left the default branch."""
    head, root = checkout.head, checkout.root
    if head is None:
        added = checkout.memory().records if checkout.is_git else []
        return BranchWork(branch_name(checkout), [], 0, [record.id for record in added], [])
    start = _merge_base(checkout, default_branch) or head
    local = set(git_line(root, "rev-list", "HEAD", "--not", "--remotes").split())
    own = git_line(root, "rev-list", "HEAD", f"^{start}").split() or [head]
    before, after = checkout.reader().memory_at(start, checkout.config.memory), checkout.memory()
    change = Change(before, after, before)
    return BranchWork(
        name=branch_name(checkout),
        pushed=[commit for commit in own if commit not in local],
        unpushed=len(local),
        added=[record.id for record in change.added],
        superseded=[record.id for record in change.became("superseded")],
    )


def _merge_base(checkout: Checkout, default_branch: str | None) -> str | None:
    for base in (*([f"origin/{default_branch}"] if default_branch else ()), *USUAL_BASES):
        with suppress(GitFailed):
            return git_line(checkout.root, "merge-base", base, "HEAD")
    return None
