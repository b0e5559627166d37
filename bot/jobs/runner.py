"""Running one job, whoever queued it."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from bot.forge.errors import RateLimited, Refused, RepositoryGone
from bot.jobs import commands, commits, digest, guard, handoff, pull, sweep
from bot.jobs.context import Bot, Visit
from bot.jobs.job import Job, JobKind, Postponed

_RECONCILERS: dict[JobKind, Callable[[Visit, Job], None]] = {
    "handoff": handoff.reconcile,
    "pull": pull.reconcile,
    "commit": commits.reconcile_commit,
    "push": commits.reconcile_push,
    "commands": commands.reconcile,
    "audit": guard.refresh,
    "flip": guard.flip,
    "digest": digest.reconcile,
    "sweep": sweep.reconcile,
}
# Seconds to wait after each failure. When they are used up, the job is left to the next sweep.
BACKOFF = (0.5, 1, 2, 4, 8, 15, 30, 60)
# Numbered jobs share this many locks a repository, so that their files do not pile up.
_LOCKS = 16


def lock(bot: Bot, job: Job) -> AbstractContextManager[None]:
    return bot.store.lock(job.repository.id, f"{job.kind}-{job.number % _LOCKS}")


def run(bot: Bot, job: Job, *, is_last_try: bool = True) -> None:
    with lock(bot, job):
        try:
            visit = Visit(bot, job.repository, is_last_try=is_last_try)
            if job.kind != "flip":
                guard.admit(visit)
                if visit.repository.archived:
                    return
            _RECONCILERS[job.kind](visit, job)
        except RepositoryGone:
            sweep.forget(bot, job.repository)


def wait_after(error: Exception, failures: int) -> float | None:
    """Seconds until the next try, or None to give up. `failures` counts those before this one."""
    if isinstance(error, Postponed):
        return error.seconds
    if isinstance(error, RateLimited):
        return error.retry_after
    if isinstance(error, Refused) or failures >= len(BACKOFF):
        return None
    return BACKOFF[failures]


def is_failure(error: Exception) -> bool:
    """Being told to wait uses up no try."""
    return not isinstance(error, Postponed | RateLimited)
