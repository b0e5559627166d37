"""The guard's notes on a repository. They are a stored format: new fields need defaults."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from bot.audit.verdict import AuditVerdict
from bot.contract.text import content_hash
from bot.forge.values import Visibility
from bot.store.model import StoredModel

Mode = Literal["revert", "alert", "off"]
Outcome = Literal[
    "reverted",
    "closed",  # by somebody else
    "clear",
    "unguarded",  # the guard is off, or there is no sign of the contract
    "unknown",  # no sign of the contract, but the history could not be read
    # After these it is still public, and should not be.
    "refused",
    "failing",
    "alert",
    "stale",
    "not-serving",
]
LEFT_ALONE: tuple[Outcome, ...] = ("clear", "unguarded", "unknown")
# After so long in public a repository may have stars, which a revert would erase.
REVERT_WITHIN = timedelta(hours=72)


class Flip(BaseModel):
    # Names its report, so that every job that tells of it writes the same one.
    id: str
    noticed_at: datetime
    # When the repository was last seen closed, if it ever was.
    closed_at: datetime | None = None
    by: str = ""
    must_revert: bool = False
    tries: int = 0
    outcome: Outcome | None = None
    ended_at: datetime | None = None
    is_reported: bool = False

    @property
    def is_left_alone(self) -> bool:
        return self.outcome in LEFT_ALONE

    @property
    def earliest(self) -> datetime:
        """It was not public before this, allowing for the forge's clock and for late webhooks."""
        if self.closed_at:
            return self.closed_at - timedelta(minutes=1)
        return self.noticed_at - timedelta(hours=1)


class State(StoredModel):
    NAME = "guard/state"

    # `exposed` is settled in public although the audit is not clear.
    phase: Literal["unseen", "closed", "flipping", "settled", "exposed"] = "unseen"
    since: datetime | None = None
    closed_as: Visibility = "private"
    closed_at: datetime | None = None
    # The present one, or else the latest.
    flip: Flip | None = None
    # How often a signed event has said public while the API said otherwise.
    doubts: int = 0

    @property
    def is_settled(self) -> bool:
        return self.phase in ("settled", "exposed")

    @property
    def has_work(self) -> bool:
        """For the flip job."""
        flip = self.flip
        return flip is not None and (not flip.is_reported or flip.outcome == "failing")

    @property
    def unfinished_flip(self) -> Flip | None:
        is_failing = self.flip is not None and self.flip.outcome == "failing"
        return self.flip if self.phase == "flipping" or is_failing else None

    def new_flip(self, now: datetime) -> Flip:
        spell = self.since.isoformat() if self.since else now.date().isoformat()
        return Flip(id=content_hash(spell)[:12], noticed_at=now, closed_at=self.closed_at)

    def begin_flip(self, now: datetime) -> None:
        if self.phase in ("unseen", "closed"):
            self.flip = self.new_flip(now)
            self.phase, self.since, self.doubts = "flipping", now, 0

    def close(self, visibility: Visibility, now: datetime) -> None:
        self.phase, self.since, self.closed_as, self.closed_at = "closed", now, visibility, now

    def end_flip(self, outcome: Outcome, now: datetime, *, is_told: bool = True) -> None:
        if self.flip and self.flip.outcome != outcome:
            self.flip.outcome, self.flip.ended_at = outcome, now
            self.flip.is_reported = not is_told


class CachedVerdict(StoredModel):
    """The latest audit's result, from which a flip is judged without a call."""

    NAME = "guard/verdict"

    verdict: AuditVerdict | None = None
    fingerprint: str = ""
    mode: Mode = "revert"
    # A hash of all that it was judged from. Empty if a deletion on the forge could change it.
    basis: str = ""
    # The default branch's commit at the time.
    tip: str = ""
    # The fingerprint that the audit issue last showed, and so that an admin may be releasing.
    offered: str = ""

    @property
    def was_offered(self) -> bool:
        return self.offered == self.fingerprint


class PublicAccess(StoredModel):
    """Gitea's Public Access."""

    NAME = "guard/open"

    parts: tuple[str, ...] = ()
    id: str = ""
    is_reported: bool = True
