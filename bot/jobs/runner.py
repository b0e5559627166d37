"""List the kinds of job, find the jobs for an event, and run one, whoever queued it."""

from contextlib import AbstractContextManager

from bot.forge.errors import RateLimited, Refused, RepositoryGone
from bot.forge.rate_limits import at_priority
from bot.forge.values import Event
from bot.jobs import commands, commits, dashboard, digest, handoff, last_sweep, pull, sweep
from bot.jobs.context import Bot, JobType, RepoContext, RunMode
from bot.jobs.guard import executor, follow_up
from bot.jobs.guard.poll import postpone_if_flipping
from bot.jobs.job import Job, JobKind, Postponed

# An event's jobs, and a sweep's, are queued in this order.
_FEATURES = (
    handoff.JOB,
    pull.JOB,
    commits.COMMIT_JOB,
    commits.PUSH_JOB,
    commands.JOB,
    dashboard.JOB,
    digest.JOB,
    executor.JOB,
    follow_up.JOB,
)
JOB_TYPES: dict[JobKind, JobType] = {it.kind: it for it in (*_FEATURES, sweep.job_type(_FEATURES))}
# Seconds to wait after each failure. When they are used up, the job is left to the next sweep.
BACKOFF = (0.5, 1, 2, 4, 8, 15, 30, 60)
# Numbered jobs share this many locks a repository, so that their files do not pile up.
_LOCKS = 16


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
            if not job_type.prepare(context, job):
                return
            if job_type.waits_for_flips:
                postpone_if_flipping(context)
            if job_type.runs_if_archived or not context.info.archived:
                job_type.run(context, job)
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
