"""Start and stop the database, the workers and the timers, also when the settings change."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial

import structlog
from filelock import FileLock, Timeout
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy.exc import SQLAlchemyError

from bot.audit.clones import free_bytes
from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.forge.protocol import Forge
from bot.guard.poll import exposed_now, poll
from bot.jobs import sweep
from bot.server.metrics import Metrics
from bot.server.periodic import PeriodicTask, last_done, run_periodically
from bot.server.replicas import ReplicaMonitor, replica_name
from bot.server.worker import Worker
from bot.settings import Settings
from bot.store.key_value import Store

log = structlog.get_logger()

# Under the ten seconds after which Docker kills.
GRACE_SECONDS = 6
PRUNE_SECONDS = 60


class Runtime:
    def __init__(self, settings: Settings, forge: Forge, metrics: Metrics) -> None:
        self.forge, self._metrics = forge, metrics
        self._stop = threading.Event()
        with ExitStack() as undo:
            undo.callback(forge.close)
            self.store = store = Store(settings)
            undo.callback(store.close)
            if not store.is_shared:
                undo.callback(_only_server(settings).release)
            replica = replica_name(store)
            self.worker = Worker(settings, forge, store, metrics, replica)
            monitor = ReplicaMonitor(store, self.worker.queue, replica)
            monitor.heartbeat()
            undo.callback(monitor.leave)
            self.worker.queue.open()
            undo.callback(self.worker.queue.close, GRACE_SECONDS)
            self._undo = undo.pop_all()
        bot = self.worker.bot
        self._spawn("watch", partial(monitor.run, self._stop))
        self.poll = PeriodicTask("poll", settings.poll_interval, partial(poll, bot))
        for task in (
            self.poll,
            PeriodicTask("sweep", settings.sweep_minutes * 60, partial(sweep.sweep_all, bot)),
            PeriodicTask("prune", PRUNE_SECONDS, self._prune),
        ):
            self._spawn(task.name, partial(run_periodically, task, store, metrics, self._stop))

    def stop(self) -> None:
        self._stop.set()
        with suppress(SQLAlchemyError):
            self._undo.close()

    def gauges(self) -> Iterator[Metric]:
        """Read the gauges. All but the disk's come from the database, and so from all replicas."""
        backlog = self.worker.queue.backlog()
        depth = _gauge("queue_depth", "Jobs that have not finished.", "queue", "state")
        for labels, count in backlog.counts.items():
            depth.add_metric(labels, count)
        age = _gauge("queue_age_seconds", "How long the oldest ready job has waited.", "queue")
        for queue, seconds in backlog.ages.items():
            age.add_metric([queue], seconds)
        done = _gauge("chore_done_timestamp_seconds", "When its last good round began.", "chore")
        for task, at in ({"poll": 0.0, "sweep": 0.0} | last_done(self.store)).items():
            done.add_metric([task], at)
        exposed = _gauge("repositories_exposed", "Public now, with private material.")
        exposed.add_metric([], exposed_now(self.store))
        room = _gauge("clone_disk_free_bytes", "Room on this replica's disk for clones.")
        room.add_metric([], free_bytes(self.worker.bot.settings))
        yield from (depth, age, done, exposed, room)

    def _prune(self) -> None:
        if crashed := self.worker.queue.prune():
            log.error("job given up", error="The process kept dying during it.", count=crashed)
            self._metrics.jobs.labels("unknown", "given_up").inc(crashed)

    def _spawn(self, name: str, work: Callable[[], None]) -> None:
        threading.Thread(target=work, name=name, daemon=True).start()


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"onrecord_{name}", meaning, labels=labels)


def _only_server(settings: Settings) -> FileLock:
    lock = FileLock(settings.data_dir / "serve.lock", thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CannotRun(
            f"Another onrecord serves from {settings.data_dir}. "
            "Stop it, or set ONRECORD_DATABASE_URL to run replicas."
        ) from None
    return lock


class AppState:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics(self._gauges)
        # None until there are credentials.
        self.runtime: Runtime | None = None
        self._changing = threading.RLock()

    def start(self) -> None:
        # The queue uses `RETURNING`.
        if self.settings.database_url is None and sqlite3.sqlite_version_info < (3, 35):
            raise CannotRun(
                f"Python's SQLite {sqlite3.sqlite_version} is too old: the bot needs 3.35 or "
                "later. Use a Python that has one, or set ONRECORD_DATABASE_URL to use PostgreSQL."
            )
        if self.settings.has_credentials:
            self.apply(self.settings)
            return
        # A bad database should show now, and not half-way through the set-up.
        Store(self.settings).close()
        log.warning("not connected to a forge")

    def apply(self, settings: Settings) -> None:
        """Start working under these settings, with no restart. Blocks, and raises `CannotRun`."""
        with self._changing:
            forge = connect(settings, self.metrics.observe)
            self.stop()
            self.runtime = Runtime(settings, forge, self.metrics)
            self.settings = settings
        # Whoever chose to have no webhook has set how often to poll instead.
        if settings.webhook_secret is None and settings.poll_seconds is None:
            log.warning("ONRECORD_WEBHOOK_SECRET is not set, so every webhook is refused")

    def stop(self) -> None:
        with self._changing:
            runtime, self.runtime = self.runtime, None
            if runtime:
                runtime.stop()

    def why_not_ready(self) -> str | None:
        """Say why a webhook could not be stored now. A forge that is down is no such reason."""
        if (runtime := self.runtime) is None:
            return "not connected to a forge"
        if runtime.store.is_deleted:
            return "the database was deleted or replaced: start the bot again"
        try:
            runtime.store.check()
        except SQLAlchemyError:
            return "the database cannot be written"
        return None

    def _gauges(self) -> list[Metric]:
        gauges, runtime = [], self.runtime
        try:
            gauges = list(runtime.gauges()) if runtime else []
        except SQLAlchemyError as error:
            # Left out rather than zero: "could not look" is not "nothing is exposed".
            log.error("database unavailable", exc_info=error)
        meaning = "1 if the bot has credentials and can read its database."
        return [GaugeMetricFamily("onrecord_up", meaning, value=bool(gauges)), *gauges]
