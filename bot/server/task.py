"""A job as the queue holds it: its stored form, and where and when it waits."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter

from bot.jobs.job import Job

Line = Literal["flips", "events", "audits", "sweeps"]
# Each line has workers of its own in each replica, so that slow work holds up no other kind.
WORKERS: dict[Line, int] = {"flips": 16, "events": 8, "audits": 3, "sweeps": 3}
_LINES: dict[str, Line] = {
    "flip": "flips",
    "audit": "audits",
    "sweep": "sweeps",
    "digest": "sweeps",
}
# Every event asks for an audit, so each waits for the rest of its burst.
AUDIT_DELAY = 1.0
# How many workers one repository's jobs of one kind can take. It divides the number of the
# runner's locks, so two jobs that share a lock share a lane, and no worker waits for a lock.
_LANES = 4


@dataclass(frozen=True, slots=True)
class Task:
    """Stored, and read by later releases: new fields need defaults."""

    job: Job
    # The webhook that caused it, for the logs.
    delivery: str = ""
    failures: int = 0
    is_retry: bool = False

    @property
    def line(self) -> Line:
        return _LINES.get(self.job.kind, "events")

    @property
    def lane(self) -> str:
        """Tasks of one lane run one at a time, and lanes take turns."""
        return f"{self.job.repository.id}/{self.job.kind}/{self.job.number % _LANES}"

    @property
    def identity(self) -> str:
        """Waiting tasks of one identity are one. News does not wait for an older try's back-off."""
        job = json.dumps(self.stored()["job"], sort_keys=True)
        return hashlib.sha256(f"{job} {self.is_retry}".encode()).hexdigest()[:32]

    def stored(self) -> dict[str, Any]:
        form: dict[str, Any] = _FORM.dump_python(self, mode="json", exclude_defaults=True)
        return form


_FORM = TypeAdapter(Task)


def read_task(stored: object) -> Task:
    """Ignores fields that a later release added. `ValueError` for a kind that it added."""
    return _FORM.validate_python(stored)
