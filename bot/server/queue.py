"""The durable queue. No other module knows of dbos."""

import threading
import time
import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass
from typing import Any, TypeVar

import structlog
from dbos import (
    DBOS,
    DBOSClient,
    DBOSPortableJSONSerializer,
    EnqueueOptions,
    SetWorkflowID,
    WorkflowSerializationFormat,
)
from dbos import error as dbos_errors
from sqlalchemy import Connection, bindparam, column, func, select, table
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import CannotRun
from bot.logs import describe
from bot.server import precedence
from bot.server.task import WORKERS, Task
from bot.store.notes import Store

# Stored with every task. dbos runs only those of its own version, so these never change.
APPLICATION, VERSION, WORKFLOW = "onrecord", "1", "job"
PORTABLE = WorkflowSerializationFormat.PORTABLE
# A task that was running this often when the process died may be what kills it.
MAX_CRASHES = 10
_FINISHED = ("SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED")
_UNFINISHED = {"ENQUEUED": "ready", "DELAYED": "delayed", "PENDING": "running"}
_COLUMNS = (
    "workflow_uuid status queue_name deduplication_id executor_id created_at delay_until_epoch_ms"
)
_PRUNED_AT_ONCE = 200
# A poll is costly, so only a line in which something has just happened is polled quickly.
_IDLE_POLL, _BUSY_POLL, _BUSY_FOR = 0.5, 0.03, 0.1
_DIRECT = "direct-"

Result = TypeVar("Result")


@dataclass(frozen=True)
class Backlog:
    # By line and state.
    counts: dict[tuple[str, str], int]
    # By line: for how many seconds its oldest task has been ready to run.
    ages: dict[str, float]


class Queue:
    """One at a time in a process. `handle` gets a stored task and returns its outcome."""

    def __init__(self, store: Store, replica: str, handle: Callable[[object], str]) -> None:
        self._store, self._replica, self._handle = store, replica, handle
        # dbos documents this table, and has no call that counts its rows or frees an id.
        self._table = table(
            "workflow_status",
            *map(column, _COLUMNS.split()),
            schema="dbos" if store.is_shared else None,
        )
        self._row = row = self._table.c
        self._find_twin = select(row.workflow_uuid).where(
            row.queue_name == bindparam("line"), row.deduplication_id == bindparam("identity")
        )
        self._stop_collapsing = (
            self._table.update()
            .where(row.workflow_uuid == bindparam("id"))
            .values(deduplication_id=None)
            .returning(row.queue_name)
        )
        self._running: set[str] = set()
        self._is_open = threading.Event()
        self._busy_until: dict[str, float] = dict.fromkeys(WORKERS, 0.0)
        self._stirred = threading.Event()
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
        """Starts the workers, which first take up what this replica left unfinished."""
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
            for line, workers in WORKERS.items():
                DBOS.register_queue(
                    line,
                    worker_concurrency=workers,
                    partition_concurrency=1,
                    polling_interval_sec=_IDLE_POLL,
                    on_conflict="always_update",
                )
        except (dbos_errors.DBOSException, SQLAlchemyError) as error:
            DBOS.destroy(destroy_registry=True)
            raise CannotRun(f"The job queue cannot be opened: {describe(error)}.") from None
        self._is_open.set()
        threading.Thread(target=self._poll_busy_lines, name="queue", daemon=True).start()

    def close(self, grace: float) -> None:
        """What has not finished by then stays stored, for the next start or another replica."""
        self._is_closing = True
        self._stirred.set()
        DBOS.destroy(
            destroy_registry=True,
            workflow_completion_timeout_sec=int(grace) if self._running else 0,
        )

    def add(self, tasks: Sequence[tuple[Task, float]]) -> None:
        """Each with its delay in seconds. When this returns, all are on disk."""
        while True:
            # Someone else stored a twin after we looked. The next look finds it.
            with (
                suppress(dbos_errors.DBOSQueueDeduplicatedError),
                self._store.engine.begin() as connection,
            ):
                for task, delay in tasks:
                    self._insert(connection, task, delay)
                break
        for line in {task.line for task, delay in tasks if not delay}:
            self._stir(line)

    def start(self, task: Task) -> None:
        """Stores it and runs it at once, on a thread of its own."""
        with SetWorkflowID(f"{_DIRECT}{uuid.uuid4()}"):
            DBOS.start_workflow(self._workflow, task.stored())

    def _insert(self, connection: Connection, task: Task, delay: float) -> None:
        identity = task.identity
        if connection.scalar(self._find_twin, {"line": task.line, "identity": identity}):
            return
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "queue_name": task.line,
            "queue_partition_key": task.lane,
            "deduplication_id": identity,
            "app_version": VERSION,
            "serialization_type": PORTABLE,
            # In one lane, what a person is waiting for goes before what a sweep asked for.
            "priority": 1 if task.delivery else 2,
        }
        if delay:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(connection, options, task.stored())

    def _run(self, id: str, stored: Any) -> str:
        self._running.add(id)
        line = "flips"
        try:
            self._is_open.wait()
            # dbos would hold the id to the end, and swallow an event that this run comes too
            # early to see. So it is freed before the job reads anything.
            if not id.startswith(_DIRECT):
                precedence.give_way()
                line = persistently(lambda: self._free(id))
            return self._handle(stored)
        finally:
            self._running.discard(id)
            self._stir(line)

    def _free(self, id: str) -> str:
        """Returns the task's line."""
        with self._store.engine.begin() as connection:
            return str(connection.scalar(self._stop_collapsing, {"id": id}))

    def _stir(self, line: str) -> None:
        if line in self._busy_until:
            self._busy_until[line] = time.monotonic() + _BUSY_FOR
            self._stirred.set()

    def _poll_busy_lines(self) -> None:
        """For a while, since dbos frees a task's lane and worker only after it has returned."""
        while self._stirred.wait() and not self._is_closing:
            self._stirred.clear()
            while busy := [
                line for line, end in self._busy_until.items() if end > time.monotonic()
            ]:
                precedence.give_way()
                for line in busy:
                    with suppress(dbos_errors.DBOSException):  # It is closing.
                        DBOS.wake_queue(line)
                time.sleep(_BUSY_POLL)

    def claimed(self) -> dict[str, str]:
        """The replica of each task that counts as running, but for those that run here."""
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
        counts = {(str(line), state): 0 for line in WORKERS for state in _UNFINISHED.values()}
        ages: dict[str, float] = dict.fromkeys(WORKERS, 0.0)
        with self._store.engine.connect() as connection:
            for name, status, count, since in connection.execute(query):
                # Only flips start outside a line.
                line = name if name in WORKERS else "flips"
                counts[line, _UNFINISHED[status]] += count
                if status == "ENQUEUED":
                    ages[line] = max(ages[line], time.time() - since / 1000)
        return Backlog(counts, ages)

    def prune(self) -> int:
        """Deletes finished tasks. Returns how many of them were given up for crashing."""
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


def persistently(write: Callable[[], Result]) -> Result:
    """Waits out a full disk or a lost database, where giving up would lose a task."""
    while True:
        try:
            return write()
        except SQLAlchemyError as error:
            structlog.get_logger().error("database unavailable", exc_info=error)
            time.sleep(2)
