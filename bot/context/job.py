"""Define a job. Jobs are stored, so new fields need defaults."""

from dataclasses import dataclass
from typing import Literal

from bot.forge.rate_limits import Priority
from bot.forge.values import Focus, RepoKey, User

JobKind = Literal[
    "handoff", "pull", "commit", "push", "commands", "audit", "flip", "digest", "sweep", "dashboard"
]


@dataclass(frozen=True, slots=True)
class Job:
    kind: JobKind
    repository: RepoKey
    # An issue or a pull request.
    number: int = 0
    # For `commit` and `push`: the new commit, the one before it, and the branch.
    commit: str = ""
    before: str = ""
    branch: str = ""
    # Somebody asked for it, so the result is written even if it is the same.
    again: bool = False
    # Nothing happened to the issue or pull request itself: a sweep or another change led here.
    is_indirect: bool = False
    # For a `push` that no webhook told of. It may stand for several.
    is_missed: bool = False
    # For a `flip` that a signed event told of: who made it.
    is_signed: bool = False
    sender: User | None = None
    # For an `audit`: the only part that its event can have added to.
    focus: Focus = ""
    # For a `sweep`: the stamp of the repository's activity, taken just before.
    activity: str = ""

    @property
    def priority(self) -> Priority:
        """Say how much of the forge's allowance this job may use up."""
        if self.kind == "flip":
            return "urgent"
        can_wait = self.is_indirect or self.kind in ("sweep", "audit", "digest", "dashboard")
        return "background" if can_wait else "check"


class Postponed(Exception):
    """The job has not failed, but must run again later."""

    def __init__(self, reason: str, seconds: float) -> None:
        super().__init__(reason)
        self.seconds = seconds
