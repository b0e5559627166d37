"""Define the guard's stored state, and what its decision takes and gives."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, Literal

from bot.forge.values import Visibility

# `closed` is private or internal, and `unseen` has never been seen so.
# After a flip, `settled` is public with no objection, and `exposed` is public with one.
Phase = Literal["unseen", "closed", "flipping", "settled", "exposed"]
Outcome = Literal[
    "reverted",
    "closed",  # Somebody else closed it.
    "clear",
    "unguarded",  # The guard is off, or there is no sign of the contract.
    "unknown",  # There is no sign of the contract, but the history could not be read.
    # After these it is still public, and should not be.
    "refused",
    "failing",
    "alert",
    "stale",
    "not-serving",
]
LEFT_ALONE: tuple[Outcome, ...] = ("clear", "unguarded", "unknown")

Mode = Literal["revert", "alert", "off"]


@dataclass(frozen=True, slots=True)
class Flip:
    """A flip is one change of a repository to public."""

    __pydantic_config__ = {  # noqa: RUF012
        "alias_generator": lambda name: "must_revert" if name == "reverts_sent" else name,
        "populate_by_name": True,
    }

    # This names its report, so that every job writes the same one.
    id: str
    noticed_at: datetime
    # This is when the repository was last seen closed, if it ever was.
    closed_at: datetime | None = None
    by: str = ""
    # It was left alone once, and a further event has had it judged again.
    was_settled: bool = False
    # So many reverts were sent and may have taken effect.
    reverts_sent: int = 0
    # This counts the reverts that failed.
    tries: int = 0
    outcome: Outcome | None = None
    ended_at: datetime | None = None
    ended_as: Visibility = "private"
    reason: str = ""
    # These are the parts that its audit could not read.
    unread: tuple[str, ...] = ()
    # The guard never objected, so there is nothing to report.
    is_silent: bool = False
    is_reported: bool = False
    # Its report has been posted, and the audit's details are still to be added.
    awaits_audit: bool = False

    @property
    def is_left_alone(self) -> bool:
        return self.outcome in LEFT_ALONE

    @property
    def earliest(self) -> datetime:
        """Give a time before which it was not public, allowing for clocks and late webhooks."""
        if self.closed_at:
            return self.closed_at - timedelta(minutes=1)
        return self.noticed_at - timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class State:
    phase: Phase = "unseen"
    since: datetime | None = None
    closed_as: Visibility = "private"
    closed_at: datetime | None = None
    # This is the present flip, or else the latest.
    flip: Flip | None = None
    # These are the flips before it whose reports are not finished.
    earlier: tuple[Flip, ...] = ()
    # This counts the looks that have not borne out a signed event.
    doubts: int = 0
    # A rate limit forbids calls until then.
    not_before: datetime | None = None

    @property
    def open_flip(self) -> Flip | None:
        """Give the flip that the guard has still to settle or undo."""
        return self.flip if self.phase in ("flipping", "exposed") else None

    @property
    def ended_flips(self) -> list[Flip]:
        return [flip for flip in (*self.earlier, self.flip) if flip and flip.outcome]

    @property
    def is_exposed(self) -> bool:
        """Tell whether the guard objects to it being public, and has not managed to close it."""
        return self.phase == "exposed" or bool(self.open_flip and self.open_flip.tries)

    def with_flip(self, **changes: Any) -> "State":
        assert self.flip
        return replace(self, flip=replace(self.flip, **changes))


@dataclass(frozen=True, slots=True)
class Look:
    visibility: Visibility
    # The cached verdict is `blocked`, and what it was judged from has not changed.
    is_still_blocked: bool = False


@dataclass(frozen=True, slots=True)
class Assessment:
    """This is the result of auditing a flip afresh."""

    # Without a sign of the contract it is `unguarded`, or `unread` if the history was not read.
    result: Literal["clear", "blocked", "unknown", "unguarded", "unread"]
    mode: Mode
    unread: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Failure:
    is_lasting: bool = False
    retry_after: float = 0


@dataclass(frozen=True, slots=True)
class Run:
    """This is all that one run of the flip job has learnt so far."""

    # A signed webhook says that the repository has gone public.
    is_signed: bool = False
    sender: str = ""
    can_revert: bool = True
    is_last_try: bool = False
    # This is `guard.mode` if the cached verdict is `blocked`, and else None.
    blocked_mode: Mode | None = None
    # An audit or a revert discards the look, since the repository may have changed meanwhile.
    look: Look | Failure | None = None
    audit: Assessment | Failure | None = None
    revert: Look | Failure | None = None


@dataclass(frozen=True, slots=True)
class Sighting:
    """The poll or another job has read the visibility. Any action is left to the flip job."""

    visibility: Visibility
    asked_at: datetime
    # The poll may have seen it closed more recently than the state says.
    closed_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Posted:
    """A report has been written that describes this flip as it is here."""

    flip: Flip
    has_audit: bool


Observation = Run | Sighting | Posted


@dataclass(frozen=True, slots=True)
class Decision:
    state: State
    action: Literal["look", "audit", "revert", "report", "wait", "nothing"]
    reason: str
    # A revert restores this visibility.
    visibility: Visibility = "private"
    # A wait lasts so many seconds. With 0 it is a failed try, and the job's back-off applies.
    seconds: float = 0
