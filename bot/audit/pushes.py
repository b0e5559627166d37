"""Account for how each branch got to its tip, on a forge that hides some users' pushes.

A hidden push may have been forced away since. Its commit would go public, and nothing names it.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

from pydantic import BaseModel, Field

from bot.audit.detections import Detection, unread
from bot.context.job import Job
from bot.context.repo import RepoContext
from bot.contract.text import content_hash
from bot.forge.exposure import Push
from bot.store.values import Stored, Time


@dataclass(frozen=True)
class _Heard:
    push: Push
    at: Time


_HEARD = Stored[_Heard]("guard/push/", _Heard)


def remember_push(context: RepoContext, job: Job) -> None:
    """Store the push that a webhook told of, and have it audited. This makes no call."""
    if context.api.exposure.may_hide_pushes and not job.is_missed:
        push = Push(job.branch, job.before, job.commit)
        key = content_hash(push.branch, push.before, push.after)
        _HEARD.put(context.store, _Heard(push, context.bot.now()), key)
        # The webhook's own audit may have run before this job.
        context.bot.schedule(Job("audit", context.key))


def heard_pushes(context: RepoContext, since: datetime | None) -> set[Push]:
    return {it.push for it in _HEARD.all(context.store).values() if not since or it.at >= since}


class BranchAccount(BaseModel):
    """This is what the known pushes explain of the branches. It is stored."""

    # Each branch's commit at the latest audit.
    tips: dict[str, str] = Field(default_factory=dict)
    # A branch has been at this commit, and no known push took it there.
    gaps: list[tuple[str, str]] = Field(default_factory=list)

    def continued(
        self,
        tips: Mapping[str, str],
        pushes: Collection[Push],
        judged: Collection[str],
        came_without_a_push: Callable[[str], bool],
    ) -> "BranchAccount":
        """Go on to these tips. The pushes that led to a `judged` commit were counted before."""
        reached = {(push.branch, push.after) for push in pushes}
        known = reached | set(self.tips.items()) | set(self.gaps)
        # A branch that is renamed gets its tip by no push.
        inherited = {commit for branch, commit in known if branch and branch not in tips}
        visited = {*tips.items()} | {
            (push.branch, push.before)
            for push in pushes
            if push.before and push.after not in judged
        }
        new = {
            (branch, commit)
            for branch, commit in visited - known
            if commit not in inherited and not came_without_a_push(commit)
        }
        return BranchAccount(tips=dict(tips), gaps=sorted({*self.gaps, *new} - reached))

    def unread_parts(self) -> list[Detection]:
        commits: dict[str, list[str]] = {}
        for branch, commit in self.gaps:
            commits.setdefault(branch, []).append(commit)
        return [
            unread(
                f"the pushes to {branch}",
                f"no webhook or activity feed tells how it got to {gaps[0][:12]}. The feed hides "
                "private users' pushes, and one of those may have been forced away",
                " ".join(gaps),
            )
            for branch, gaps in commits.items()
        ]
