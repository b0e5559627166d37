"""The flip job performs each action that the guard decides on, and feeds back the result."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

import structlog

from bot.audit.cached_verdict import CachedVerdict
from bot.context.job import Job, Postponed
from bot.context.repo import JobType, RepoContext, RunMode
from bot.errors import CannotRun
from bot.forge.errors import RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.values import Event, Visibility
from bot.guard.assessing import assess
from bot.guard.reports import announce_flips
from bot.guard.state import Failure, Look, Run
from bot.guard.transitions import REVERTS, load_state, step

log = structlog.get_logger()

T = TypeVar("T")


def reconcile(context: RepoContext, job: Job) -> None:
    bot, cached = context.bot, CachedVerdict.load(context.store)
    run = Run(
        is_signed=job.is_signed,
        sender=job.sender.login if job.sender else "",
        can_revert=bot.mode is RunMode.SERVER,
        is_last_try=context.is_last_try,
        blocked_mode=cached.mode if cached.verdict == "blocked" else None,
    )
    errors: list[CannotRun] = []
    attempt = partial(_attempt, errors)
    while True:
        decision = step(bot, context.key, run)
        match decision.action:
            case "look":
                is_first = not (run.audit or run.revert)
                run = replace(run, look=attempt(partial(_look, context, cached, is_first)))
            case "audit":
                found = attempt(partial(assess, context, decision.state))
                run = replace(run, audit=found, look=None)
            case "revert":
                answer = attempt(partial(_revert, context, decision.visibility))
                run = replace(run, revert=answer, look=None)
            case "report":
                return announce_flips(context)
            case "wait" if errors and (isinstance(errors[-1], RateLimited) or not decision.seconds):
                raise errors[-1]
            case "wait" if decision.seconds:
                raise Postponed(decision.reason, decision.seconds)
            case "wait":
                raise Unavailable(decision.reason)
            case "nothing":
                return None


def _attempt(errors: list[CannotRun], action: Callable[[], T]) -> T | Failure:
    try:
        return action()
    except RepositoryGone:
        raise
    except CannotRun as error:
        errors.append(error)
        wait = error.retry_after if isinstance(error, RateLimited) else 0
        return Failure(isinstance(error, Refused), wait)


def _look(context: RepoContext, cached: CachedVerdict, is_first: bool) -> Look:
    # Nothing keeps the verdict fresh once the repository has stayed public.
    is_kept = is_first and load_state(context.store).phase in ("closed", "flipping")
    if is_kept and cached.can_be_confirmed:
        status = context.api.status(cached.handoff, cached.offered_in * cached.was_offered)
        return Look(status.visibility, cached.holds(status))
    return Look(context.describe_again().visibility)


def _revert(context: RepoContext, visibility: Visibility) -> Look:
    try:
        context.api.set_visibility(visibility)
    except (Refused, Unavailable) as error:
        REVERTS.labels("refused" if isinstance(error, Refused) else "failed").inc()
        log.error("revert failed", repository=context.key.id, error=str(error))
        raise
    REVERTS.labels("accepted").inc()
    return Look(visibility)


def _job_for(event: Event) -> Job:
    return Job("flip", event.repository, is_signed=True, sender=event.sender)


JOB = JobType(
    "flip", reconcile, events={"publicized": _job_for}, waits_for_flips=False, runs_if_archived=True
)
