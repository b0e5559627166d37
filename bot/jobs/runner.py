"""Run one job, whoever queued it."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from bot.forge.errors import RateLimited, Refused, RepositoryGone
from bot.forge.rate_limits import at_priority
from bot.jobs import commands, commits, dashboard, digest, handoff, last_sweep, pull, sweep
from bot.jobs.audit.pushes import remember_push
from bot.jobs.context import Bot, RepoContext
from bot.jobs.guard import executor, follow_up
from bot.jobs.guard.poll import postpone_if_flipping
from bot.jobs.job import Job, JobKind, Postponed

_RECONCILERS: dict[JobKind, Callable[[RepoContext, Job], None]] = {
    "handoff": handoff.reconcile,
    "pull": pull.reconcile,
    "commit": commits.reconcile_commit,
    "push": commits.reconcile_push,
    "commands": commands.reconcile,
    "audit": follow_up.reconcile,
    "flip": executor.reconcile,
    "digest": digest.reconcile,
    "dashboard": dashboard.reconcile,
    "sweep": sweep.reconcile,
}
# Seconds to wait after each failure. When they are used up, the job is left to the next sweep.
BACKOFF = (0.5, 1, 2, 4, 8, 15, 30, 60)
# Numbered jobs share this many locks a repository, so that their files do not pile up.
_LOCKS = 16


def lock(bot: Bot, job: Job) -> AbstractContextManager[None]:
    return bot.store.lock(job.repository.id, f"{job.kind}-{job.number % _LOCKS}")


def run(bot: Bot, job: Job, *, is_last_try: bool = True) -> None:
    # A command or a workflow reverts nothing, so it has nothing to keep calls back for.
    priority = job.priority if bot.may_change_visibility else "urgent"
    with lock(bot, job), at_priority(priority):
        if last_sweep.still_stands(bot, job):
            return
        try:
            context = RepoContext(bot, job.repository, is_last_try=is_last_try)
            if job.kind == "dashboard" and job.number:
                # Most comments are not on a handoff, and must cost no call.
                dashboard.schedule_if_about(context, job.number)
                return
            if job.kind == "push":
                # A flip that is being judged needs it, so this is not postponed.
                remember_push(context, job)
            if job.kind != "flip":
                postpone_if_flipping(context)
                # An archived repository may be owed a report, which goes elsewhere.
                if context.info.archived and job.kind != "audit":
                    return
            _RECONCILERS[job.kind](context, job)
        except RepositoryGone:
            sweep.forget(bot, job.repository)
        except BaseException as error:
            # Should the job be given up, the next sweep must not pass its repository over.
            if not isinstance(error, Postponed | RateLimited):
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


def is_failure(error: Exception) -> bool:
    """Tell whether an error uses up a try. Being told to wait does not."""
    return not isinstance(error, Postponed | RateLimited)
