"""Schedule jobs and run them, and decide what follows a failure."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import structlog
from structlog.contextvars import bound_contextvars, get_contextvars

from bot.context.job import Job, Postponed
from bot.context.repo import Bot
from bot.forge.errors import RateLimited
from bot.forge.protocol import Forge
from bot.forge.rate_limits import Priority
from bot.jobs import runner
from bot.logs import describe
from bot.server.metrics import Metrics
from bot.server.queue import AUDIT_DELAY, Queue, QueuedJob, read_queued_job, retry_until_stored
from bot.settings import Settings
from bot.store.key_value import Store

# A burst is over when no webhook has been waiting for so many seconds.
_QUIET_SECONDS = 0.025
# A burst must not stop the jobs, so one starts after so many waits of that length.
_MOST_WAITS = 4

log = structlog.get_logger()


class Bursts:
    """This holds jobs back during a burst of webhooks, since one that timed out is not sent again.

    Python's threads have no priority. Beside busy workers, webhooks are stored far more slowly.
    """

    def __init__(self) -> None:
        # Only the event loop's thread writes these two.
        self._waiting = 0
        self._ends_at = 0.0
        self._next_job = threading.Lock()

    @contextmanager
    def storing_webhook(self) -> Iterator[None]:
        self._waiting += 1
        try:
            yield
        finally:
            self._ends_at = time.monotonic() + _QUIET_SECONDS
            self._waiting -= 1

    def wait_to_start_job(self) -> None:
        with self._next_job:
            for _ in range(_MOST_WAITS):
                if self._waiting or time.monotonic() < self._ends_at:
                    time.sleep(_QUIET_SECONDS)


class Worker:
    def __init__(
        self, settings: Settings, forge: Forge, store: Store, metrics: Metrics, replica: str
    ) -> None:
        self.bot = Bot(settings, forge, store, self._schedule_from_job)
        self.queue = Queue(store, replica, self._handle)
        self.bursts = Bursts()
        self._metrics = metrics
        # By installation and priority, on the monotonic clock.
        self._limited_until: dict[tuple[int, Priority], float] = {}

    def schedule(self, jobs: Sequence[Job], delivery: str = "") -> None:
        """Queue these jobs. When this returns they are stored."""
        delays = (max(AUDIT_DELAY * (job.kind == "audit"), self._held_for(job)) for job in jobs)
        self.queue.add(
            [(QueuedJob(job, delivery), wait) for job, wait in zip(jobs, delays, strict=True)]
        )

    def _schedule_from_job(self, job: Job) -> None:
        self.schedule([job], get_contextvars().get("delivery", ""))

    def _held_for(self, job: Job) -> float:
        """Give the seconds that a job must wait for a rate limit. A flip has its own timer."""
        until = self._limited_until.get((job.repository.installation, job.priority), 0)
        return 0 if job.kind == "flip" else max(0, until - time.monotonic())

    def _handle(self, stored: object) -> str:
        try:
            queued = read_queued_job(stored)
        except ValueError:
            log.error("job given up", error="It was stored by a later release.")
            self._metrics.jobs.labels("unknown", "given_up").inc()
            return "given_up"
        job = queued.job
        if job.kind != "flip":
            self.bursts.wait_to_start_job()
        named = {"repository": job.repository.id, "number": job.number, "delivery": queued.delivery}
        with (
            bound_contextvars(job=job.kind, **{key: at for key, at in named.items() if at}),
            self._metrics.running.labels(job.kind).track_inprogress(),
        ):
            outcome = self._try(queued)
        self._metrics.jobs.labels(job.kind, outcome).inc()
        return outcome

    def _try(self, queued: QueuedJob) -> str:
        if held := self._held_for(queued.job):
            self._again(queued, held)
            return "postponed"
        started = time.monotonic()
        try:
            runner.run(self.bot, queued.job, is_last_try=queued.failures >= len(runner.BACKOFF))
        # Not only `Exception`: a panic in a Rust library is none, and dbos would store its text.
        except BaseException as error:
            return self._after(error, queued)
        seconds = time.monotonic() - started
        self._metrics.job_seconds.labels(queued.job.kind).observe(seconds)
        log.info("job done", seconds=round(seconds, 3))
        return "done"

    def _after(self, error: BaseException, queued: QueuedJob) -> str:
        cause = str(error) if isinstance(error, Postponed) else describe(error)
        wait = runner.wait_after(error, queued.failures) if isinstance(error, Exception) else None
        if wait is None or not isinstance(error, Exception):
            log.error("job given up", error=cause, tries=queued.failures + 1)
            return "given_up"
        if runner.is_failure(error):
            log.warning("job failed", error=cause, tries=queued.failures + 1, again_in=wait)
            self._again(replace(queued, failures=queued.failures + 1), wait)
            return "retried"
        if isinstance(error, RateLimited):
            job = queued.job
            self._limited_until[job.repository.installation, job.priority] = time.monotonic() + wait
        log.info("job postponed", reason=cause, again_in=round(wait, 1))
        self._again(queued, wait)
        return "postponed"

    def _again(self, queued: QueuedJob, wait: float) -> None:
        """Queue the next try as a new job, so that the wait holds no worker."""
        retry_until_stored(lambda: self.queue.add([(replace(queued, is_retry=True), wait)]))
