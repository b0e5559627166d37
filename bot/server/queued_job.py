"""Define a job as the queue holds it: its stored form, and where and when it waits."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import TypeAdapter

from bot.jobs.job import Job

QueueName = Literal["flips", "events", "audits", "sweeps"]
# Each queue has workers of its own in each replica, so that slow work holds up no other kind.
WORKERS: dict[QueueName, int] = {"flips": 16, "events": 8, "audits": 3, "sweeps": 3}
_QUEUES: dict[str, QueueName] = {
    "flip": "flips",
    "audit": "audits",
    "sweep": "sweeps",
    "digest": "sweeps",
    "dashboard": "sweeps",
}
# Every event asks for an audit, so each waits for the rest of its burst.
AUDIT_DELAY = 1.0
# How many workers one repository's jobs of one kind can take. It divides the number of the
# runner's locks, so two jobs that share a lock share a partition, and no worker waits.
_PARTITIONS = 4


@dataclass(frozen=True, slots=True)
class QueuedJob:
    """This is stored, and later releases read it, so a new field needs a default."""

    job: Job
    # The webhook that caused it, for the logs.
    delivery: str = ""
    failures: int = 0
    is_retry: bool = False

    @property
    def queue(self) -> QueueName:
        return _QUEUES.get(self.job.kind, "events")

    @property
    def partition(self) -> str:
        """Name the job's partition. Each runs one job at a time, and partitions take turns."""
        return f"{self.job.repository.id}/{self.job.kind}/{self.job.number % _PARTITIONS}"

    @property
    def identity(self) -> str:
        """Hash the job, so that equal waiting ones merge. A new one never merges with a retry."""
        job = json.dumps(self.stored()["job"], sort_keys=True)
        return hashlib.sha256(f"{job} {self.is_retry}".encode()).hexdigest()[:32]

    def stored(self) -> dict[str, Any]:
        form: dict[str, Any] = _FORM.dump_python(self, mode="json", exclude_defaults=True)
        return form


_FORM = TypeAdapter(QueuedJob)


def read_queued_job(stored: object) -> QueuedJob:
    """Parse a stored job. Unknown fields are ignored, and an unknown kind raises `ValueError`."""
    return _FORM.validate_python(stored)
