"""List the kinds of job, find those for an event, and run them, with a server or without."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

from bot.context.job import Job, JobKind, Postponed
from bot.context.repo import Bot, JobType, RepoContext, RunMode
from bot.errors import CannotRun
from bot.forge.errors import RateLimited, Refused, RepositoryGone
from bot.forge.rate_limits import at_priority
from bot.forge.values import Event
from bot.guard import audit_job, flip_job
from bot.guard.poll import postpone_if_flipping
from bot.jobs import commands, commits, dashboard, digest, handoff, last_sweep, pull, sweep

# An event's jobs, and a sweep's, are queued in this order.
_FEATURES = (
    handoff.JOB,
    pull.JOB,
    commits.COMMIT_JOB,
    commits.PUSH_JOB,
    commands.JOB,
    dashboard.JOB,
    digest.JOB,
    flip_job.JOB,
    audit_job.JOB,
)
JOB_TYPES: dict[JobKind, JobType] = {it.kind: it for it in (*_FEATURES, sweep.job_type(_FEATURES))}
# Seconds to wait after each failure. When they are used up, the job is left to the next sweep.
BACKOFF = (0.5, 1, 2, 4, 8, 15, 30, 60)
# Numbered jobs share this many locks a repository, so that their files do not pile up.
_LOCKS = 16

# Somebody is waiting for the inline queue, so it gives up sooner than the server does.
_TRIES = 5
_LONGEST_WAIT = 120


def jobs_for(event: Event) -> list[Job]:
    readers = (it.events[event.kind] for it in JOB_TYPES.values() if event.kind in it.events)
    return [job for read in readers if (job := read(event))]


def lock(bot: Bot, job: Job) -> AbstractContextManager[None]:
    return bot.store.lock(job.repository.id, f"{job.kind}-{job.number % _LOCKS}")


def run(bot: Bot, job: Job, *, is_last_try: bool = True) -> None:
    # A command or a workflow reverts nothing, so it has nothing to keep calls back for.
    priority = job.priority if bot.mode is RunMode.SERVER else "urgent"
    job_type = JOB_TYPES[job.kind]
    with lock(bot, job), at_priority(priority):
        try:
            context = RepoContext(bot, job.repository, is_last_try=is_last_try)
            is_new = not context.is_known
            if not job_type.prepare(context, job):
                return
            if job_type.waits_for_flips:
                postpone_if_flipping(context)
            if job_type.runs_if_archived or not context.info.archived:
                job_type.run(context, job)
            # Gitea sends no event when the bot is given a repository, so its first job tells.
            if is_new and bot.settings.forge == "gitea" and bot.mode is RunMode.SERVER:
                context.schedule([] if job.kind == "sweep" else [Job("sweep", job.repository)])
        except RepositoryGone:
            sweep.forget(bot, job.repository)
        except BaseException as error:
            # Should the job be given up, the next sweep must not pass its repository over.
            if is_failure(error):
                last_sweep.forget(bot.store.of(job.repository.id))
            raise


def wait_after(error: Exception, failures: int) -> float | None:
    """Give the seconds until the next try, or None to give up. `failures` counts earlier ones."""
    if isinstance(error, Postponed):
        return error.seconds
    if isinstance(error, RateLimited):
        return error.retry_after
    if isinstance(error, Refused) or failures >= len(BACKOFF):
        return None
    return BACKOFF[failures]


def is_failure(error: BaseException) -> bool:
    """Tell whether an error uses up a try. Being told to wait does not."""
    return not isinstance(error, Postponed | RateLimited)


@dataclass(frozen=True)
class Failure:
    job: Job
    error: Exception


class InlineQueue:
    """This runs jobs with no server: one after another, in this thread."""

    def __init__(self, sleep: Callable[[float], None] = time.sleep) -> None:
        self._sleep = sleep
        self._waiting: deque[Job] = deque()

    def schedule(self, job: Job) -> None:
        if job not in self._waiting:
            (self._waiting.appendleft if job.kind == "flip" else self._waiting.append)(job)

    def drain(self, bot: Bot) -> list[Failure]:
        """Run jobs until none is left, and return those that were given up."""
        failures: list[Failure] = []
        tries: dict[Job, int] = {}
        while self._waiting:
            job = self._waiting.popleft()
            tried = tries.pop(job, 0)
            try:
                run(bot, job, is_last_try=tried + 1 >= _TRIES)
            except (CannotRun, Postponed) as error:
                wait = wait_after(error, tried)
                if wait is None or wait > _LONGEST_WAIT or tried + 1 >= _TRIES:
                    failures.append(Failure(job, error))
                else:
                    self._sleep(wait)
                    tries[job] = tried + 1
                    self.schedule(job)
        return failures
