"""Scheduling jobs and running them: each try, and what follows a failure."""

import threading
import time
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

import structlog
from structlog.contextvars import bound_contextvars, get_contextvars

from bot.forge.errors import RateLimited
from bot.forge.protocol import Forge
from bot.jobs import runner
from bot.jobs.context import Bot
from bot.jobs.job import Job, Postponed
from bot.logs import describe
from bot.server import precedence
from bot.server.metrics import Metrics
from bot.server.queue import Queue, persistently
from bot.server.task import AUDIT_DELAY, Task, read_task
from bot.settings import Settings
from bot.store.notes import Store
from bot.store.turns import ahead_of_others

log = structlog.get_logger()

# Long enough for a flip to send its first request.
_REVERT_SECONDS = 0.1


def give_way() -> None:
    """After each of a job's calls."""
    if get_contextvars().get("job") not in (None, "flip"):
        precedence.give_way()


class Worker:
    def __init__(
        self, settings: Settings, forge: Forge, store: Store, metrics: Metrics, replica: str
    ) -> None:
        self.bot = Bot(settings, forge, store, self._schedule_from_job)
        self.queue = Queue(store, replica, self._handle)
        self._metrics = metrics
        # By installation, on the monotonic clock.
        self._limited_until: dict[int, float] = {}
        # Repositories whose flip was started directly and has not ended.
        self._flipping: set[int] = set()
        self._claiming = threading.Lock()

    def schedule(self, jobs: Sequence[Job], delivery: str = "") -> None:
        """When this returns they are stored."""
        waiting = []
        for job in jobs:
            task = Task(job, delivery)
            if job.kind != "flip" or not self._start_flip(task):
                delay = AUDIT_DELAY if job.kind == "audit" else 0
                waiting.append((task, max(delay, self._held_for(job))))
        if waiting:
            self.queue.add(waiting)

    def _schedule_from_job(self, job: Job) -> None:
        self.schedule([job], get_contextvars().get("delivery", ""))

    def _start_flip(self, task: Task) -> bool:
        """False if one is running. Further ones queue, so that a poll cannot pile up threads."""
        repository = task.job.repository.id
        with self._claiming:
            if repository in self._flipping:
                return False
            self._flipping.add(repository)
        precedence.claim(_REVERT_SECONDS)
        try:
            with ahead_of_others(_REVERT_SECONDS):
                self.queue.start(task)
        except BaseException:
            self._flipping.discard(repository)
            raise
        return True

    def _held_for(self, job: Job) -> float:
        """Calling on through a rate limit makes GitHub extend it. Only a flip is worth that."""
        until = self._limited_until.get(job.repository.installation, 0)
        return 0 if job.kind == "flip" else max(0, until - time.monotonic())

    def _handle(self, stored: object) -> str:
        try:
            task = read_task(stored)
        except ValueError:
            log.error("job given up", error="It was stored by a later release.")
            self._metrics.jobs.labels("unknown", "given_up").inc()
            return "given_up"
        job = task.job
        named = {"repository": job.repository.id, "number": job.number, "delivery": task.delivery}
        with bound_contextvars(job=job.kind, **{key: at for key, at in named.items() if at}):
            try:
                with (
                    self._metrics.running.labels(job.kind).track_inprogress(),
                    ahead_of_others(0) if job.kind == "flip" else nullcontext(),
                ):
                    outcome = self._try(task)
            finally:
                if job.kind == "flip":
                    self._flipping.discard(job.repository.id)
        self._metrics.jobs.labels(job.kind, outcome).inc()
        return outcome

    def _try(self, task: Task) -> str:
        if held := self._held_for(task.job):
            self._again(task, held)
            return "postponed"
        started = time.monotonic()
        try:
            runner.run(self.bot, task.job, is_last_try=task.failures >= len(runner.BACKOFF))
        # Not only `Exception`: a panic in a Rust library is none, and dbos would store its text.
        except BaseException as error:
            return self._after(error, task)
        seconds = time.monotonic() - started
        self._metrics.job_seconds.labels(task.job.kind).observe(seconds)
        log.info("job done", seconds=round(seconds, 3))
        return "done"

    def _after(self, error: BaseException, task: Task) -> str:
        cause = str(error) if isinstance(error, Postponed) else describe(error)
        wait = runner.wait_after(error, task.failures) if isinstance(error, Exception) else None
        if wait is None or not isinstance(error, Exception):
            log.error("job given up", error=cause, tries=task.failures + 1)
            return "given_up"
        if runner.is_failure(error):
            log.warning("job failed", error=cause, tries=task.failures + 1, again_in=wait)
            self._again(replace(task, failures=task.failures + 1), wait)
            return "retried"
        if isinstance(error, RateLimited):
            self._limited_until[task.job.repository.installation] = time.monotonic() + wait
        log.info("job postponed", reason=cause, again_in=round(wait, 1))
        self._again(task, wait)
        return "postponed"

    def _again(self, task: Task, wait: float) -> None:
        """A new task, stored before this one ends, so that the wait holds no worker."""
        persistently(lambda: self.queue.add([(replace(task, is_retry=True), wait)]))
