"""Define the observations that `decide` takes, and the decision that it returns.

A `Run` comes from the flip job, and holds the results of its look, audit and revert. A `Sighting`
is a visibility that any other job saw. `Posted` says that a report was written.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.forge.values import Visibility
from bot.guard.state import Flip, State

Mode = Literal["revert", "alert", "off"]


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
