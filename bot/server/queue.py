"""Keep the durable queue, and define how it holds a job. No other module knows of dbos."""

import hashlib
import json
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import structlog
from dbos import (
    DBOS,
    DBOSClient,
    DBOSPortableJSONSerializer,
    EnqueueOptions,
    WorkflowSerializationFormat,
)
from dbos import error as dbos_errors
from pydantic import TypeAdapter
from sqlalchemy import Connection, bindparam, column, func, select, table
from sqlalchemy.exc import SQLAlchemyError

from bot.context.job import Job
from bot.errors import CannotRun
from bot.logs import describe
from bot.store.key_value import Store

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

# Stored with every job. dbos runs only those of its own version, so these never change.
APPLICATION, VERSION, WORKFLOW = "onrecord", "1", "job"
PORTABLE = WorkflowSerializationFormat.PORTABLE
# A job that was running this often when the process died may be what kills it.
MAX_CRASHES = 10
_FINISHED = ("SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED")
_UNFINISHED = {"ENQUEUED": "ready", "DELAYED": "delayed", "PENDING": "running"}
_COLUMNS = (
    "workflow_uuid status queue_name deduplication_id executor_id created_at delay_until_epoch_ms"
)
_PRUNED_AT_ONCE = 200
# A poll is costly, so only a queue in which something has just happened is polled quickly.
_IDLE_POLL, _BUSY_POLL, _BUSY_FOR = 0.5, 0.03, 0.1

Result = TypeVar("Result")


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


@dataclass(frozen=True)
class Backlog:
    # The keys are a queue and a state.
    counts: dict[tuple[str, str], int]
    # This says for how many seconds each queue's oldest job has been ready to run.
    ages: dict[str, float]


class Queue:
    """This is the process's one job queue. `handle` runs a stored job and returns its outcome."""

    def __init__(self, store: Store, replica: str, handle: Callable[[object], str]) -> None:
        self._store, self._replica, self._handle = store, replica, handle
        # dbos documents this table, and has no call that counts its rows or frees an id.
        self._table = table(
            "workflow_status",
            *map(column, _COLUMNS.split()),
            schema="dbos" if store.is_shared else None,
        )
        self._row = row = self._table.c
        self._find_duplicate = select(row.workflow_uuid).where(
            row.queue_name == bindparam("queue"), row.deduplication_id == bindparam("identity")
        )
        self._clear_deduplication_id = (
            self._table.update()
            .where(row.workflow_uuid == bindparam("id"))
            .values(deduplication_id=None)
            .returning(row.queue_name)
        )
        self._running: set[str] = set()
        self._is_open = threading.Event()
        self._busy_until: dict[str, float] = dict.fromkeys(WORKERS, 0.0)
        self._woken = threading.Event()
        self._is_closing = False
        self._client = DBOSClient(
            system_database_engine=store.engine,
            serializer=DBOSPortableJSONSerializer(),
            application_name=APPLICATION,
            lazy=True,
        )

        @DBOS.workflow(
            name=WORKFLOW, serialization_type=PORTABLE, max_recovery_attempts=MAX_CRASHES
        )
        def workflow(stored: object) -> str:
            # Outside dbos's context, what a job schedules is no child that a replay must repeat.
            return Context().run(self._run, str(DBOS.workflow_id), stored)

        self._workflow = workflow

    def open(self) -> None:
        """Start the workers, which first take up what this replica left unfinished."""
        try:
            DBOS(
                config={
                    "name": APPLICATION,
                    "application_version": VERSION,
                    "executor_id": self._replica,
                    "system_database_engine": self._store.engine,
                    "serializer": DBOSPortableJSONSerializer(),
                    "use_listen_notify": False,
                    "log_level": "WARNING",
                }
            )
            DBOS.launch()
            for queue, workers in WORKERS.items():
                DBOS.register_queue(
                    queue,
                    worker_concurrency=workers,
                    partition_concurrency=1,
                    polling_interval_sec=_IDLE_POLL,
                    on_conflict="always_update",
                )
        except (dbos_errors.DBOSException, SQLAlchemyError) as error:
            DBOS.destroy(destroy_registry=True)
            raise CannotRun(f"The job queue cannot be opened: {describe(error)}.") from None
        self._is_open.set()
        threading.Thread(target=self._poll_busy_queues, name="queue", daemon=True).start()

    def close(self, grace: float) -> None:
        """Stop the workers. Jobs that outlast `grace` stay stored, to be run again."""
        self._is_closing = True
        self._woken.set()
        DBOS.destroy(
            destroy_registry=True,
            workflow_completion_timeout_sec=int(grace) if self._running else 0,
        )

    def add(self, queued_jobs: Sequence[tuple[QueuedJob, float]]) -> None:
        """Store jobs, each with its delay in seconds. When this returns, all are on disk."""
        while True:
            # Someone else stored a twin after we looked. The next look finds it.
            with (
                suppress(dbos_errors.DBOSQueueDeduplicatedError),
                self._store.engine.begin() as connection,
            ):
                for queued, delay in queued_jobs:
                    self._insert(connection, queued, delay)
                break
        for queue in {queued.queue for queued, delay in queued_jobs if not delay}:
            self._wake(queue)

    def _insert(self, connection: Connection, queued: QueuedJob, delay: float) -> None:
        identity = queued.identity
        if connection.scalar(self._find_duplicate, {"queue": queued.queue, "identity": identity}):
            return
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": queued.queue,
            "queue_partition_key": queued.partition,
            "deduplication_id": identity,
            "app_version": VERSION,
            "serialization_type": PORTABLE,
            # In one partition, what a person is waiting for goes before what a sweep asked for.
            "priority": 1 if queued.delivery else 2,
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, queued.stored())

    def _run(self, id: str, stored: Any) -> str:
        self._running.add(id)
        queue = ""
        try:
            self._is_open.wait()
            # dbos would hold the id to the end, and swallow an event that this run comes too
            # early to see. So it is freed before the job reads anything.
            queue = retry_until_stored(lambda: self._release_id(id))
            return self._handle(stored)
        finally:
            self._running.discard(id)
            self._wake(queue)

    def _release_id(self, id: str) -> str:
        """Let an equal job be queued again, and return the name of this job's queue."""
        with self._store.engine.begin() as connection:
            return str(connection.scalar(self._clear_deduplication_id, {"id": id}))

    def _wake(self, queue: str) -> None:
        if queue in self._busy_until:
            self._busy_until[queue] = time.monotonic() + _BUSY_FOR
            self._woken.set()

    def _poll_busy_queues(self) -> None:
        """Poll busy queues for a while, as dbos frees a partition only after its job returns."""
        while self._woken.wait() and not self._is_closing:
            self._woken.clear()
            while busy := [
                queue for queue, end in self._busy_until.items() if end > time.monotonic()
            ]:
                for queue in busy:
                    with suppress(dbos_errors.DBOSException):  # It is closing.
                        DBOS.wake_queue(queue)
                time.sleep(_BUSY_POLL)

    def running_elsewhere(self) -> dict[str, str]:
        """Map each job that counts as running, but does not run here, to its replica."""
        query = select(self._row.workflow_uuid, self._row.executor_id)
        with self._store.engine.connect() as connection:
            rows = connection.execute(query.where(self._row.status == "PENDING"))
            return {id: replica for id, replica in rows if id not in self._running}

    def take_over(self, replicas: Collection[str]) -> int:
        return len(DBOS.recover_workflows(list(replicas)))

    def backlog(self) -> Backlog:
        row = self._row
        ready_since = func.min(func.coalesce(row.delay_until_epoch_ms, row.created_at))
        query = (
            select(row.queue_name, row.status, func.count(), ready_since)
            .where(row.status.in_(_UNFINISHED))
            .group_by(row.queue_name, row.status)
        )
        counts = {(str(queue), state): 0 for queue in WORKERS for state in _UNFINISHED.values()}
        ages: dict[str, float] = dict.fromkeys(WORKERS, 0.0)
        with self._store.engine.connect() as connection:
            for name, status, count, since in connection.execute(query):
                # The first release started flips outside any queue.
                queue = name if name in WORKERS else "flips"
                counts[queue, _UNFINISHED[status]] += count
                if status == "ENQUEUED":
                    ages[queue] = max(ages[queue], time.time() - since / 1000)
        return Backlog(counts, ages)

    def prune(self) -> int:
        """Delete finished jobs, and count those that were given up because the process crashed."""
        row, crashed = self._row, 0
        query = select(row.workflow_uuid, row.status).where(row.status.in_(_FINISHED))
        while True:
            with self._store.engine.connect() as connection:
                rows = connection.execute(query.limit(_PRUNED_AT_ONCE)).all()
            if rows:
                DBOS.delete_workflows([id for id, _ in rows])
            crashed += sum(status == "MAX_RECOVERY_ATTEMPTS_EXCEEDED" for _, status in rows)
            if len(rows) < _PRUNED_AT_ONCE:
                return crashed


def retry_until_stored(write: Callable[[], Result]) -> Result:
    """Wait out a full disk or a lost database, where giving up would lose a job."""
    while True:
        try:
            return write()
        except SQLAlchemyError as error:
            structlog.get_logger().error("database unavailable", exc_info=error)
            time.sleep(2)
