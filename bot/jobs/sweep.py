"""The sweep finds whatever a lost webhook or a lost database left undone."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

import structlog

from bot.audit import clones
from bot.context.job import Job
from bot.context.repo import CLOCK_MARGIN, KNOWN, USES_CONTRACT, Bot, JobType, RepoContext
from bot.forge.errors import ForgeError, PartlyListed, RateLimited, Refused, RepositoryGone
from bot.forge.rate_limits import at_priority
from bot.forge.values import Event, RepoKey, Repository
from bot.jobs import last_sweep, owner_changes
from bot.store.key_value import GLOBAL
from bot.store.values import Stored, Time

log = structlog.get_logger()

_REDELIVERED = Stored[datetime]("redelivered", Time)
# GitHub keeps failed deliveries this long.
_KEPT = timedelta(days=3)


def job_type(features: Sequence[JobType]) -> JobType:
    return JobType(
        "sweep",
        partial(_reconcile, features),
        events={"repository": _job_for, "removed": _job_for},
        prepare=lambda context, job: not last_sweep.still_stands(context.bot, job),
    )


def _job_for(event: Event) -> Job:
    return Job("sweep", event.repository)


def _reconcile(features: Sequence[JobType], context: RepoContext, job: Job) -> None:
    owner_changes.look_if_owners(context)
    has_found_work = False
    for feature in features:
        for outdated in feature.outdated(context, job.again):
            context.bot.schedule(outdated)
            has_found_work = True
    # This comes first, since a sweep that is run again after a crash may find itself remembered.
    context.bot.schedule(Job("audit", context.key))
    # Only the next sweep can tell whether those jobs have left all in order.
    if has_found_work:
        last_sweep.forget(context.store)
    elif job.activity:
        last_sweep.remember(context, job.activity)


@at_priority("background")
def sweep_all(bot: Bot) -> None:
    # Read before the listing, so that a repository added meanwhile is not taken for lost.
    known = KNOWN.of_every_repo(bot.store)
    try:
        served, failures = bot.forge.repositories(), {}
    except PartlyListed as error:
        log.warning("sweep incomplete", error=str(error))
        served, failures = error.listed, error.failures
    owner_changes.look_at_all(bot, served)
    installations = {repository.key.installation for repository in served}
    for installation in installations:
        try:
            _schedule_changed(bot, [it for it in served if it.key.installation == installation])
        except (RateLimited, RepositoryGone) as error:
            if isinstance(error, RateLimited) and len(installations) == 1:
                raise
            log.warning("sweep incomplete", error=str(error))
    for unlisted in known.keys() - {repository.key.id for repository in served}:
        key = RepoKey(unlisted, known[unlisted].installation)
        if key.installation not in failures:
            forget(bot, key)
        elif not isinstance(failures[key.installation], RateLimited):
            bot.schedule(Job("sweep", key))
    _redeliver(bot)
    # Once it knows its own account, the bot can ignore the events that its writes cause.
    with suppress(ForgeError):
        bot.forge.me()
    # Trying again sweeps everyone again, which only an installation never yet seen is worth.
    for installation in failures.keys() - {each.installation for each in known.values()}:
        if not isinstance(failures[installation], Refused):
            raise failures[installation]


def _schedule_changed(bot: Bot, repositories: list[Repository]) -> None:
    live = [it for it in repositories if not it.archived]
    in_use = USES_CONTRACT.of_every_repo(bot.store)
    audited = {it.key for it in live if it.key.id in in_use and it.visibility != "public"}
    # Times are in whole seconds and listings lag, so a stamp of a fresh change proves nothing.
    recently = bot.now() - CLOCK_MARGIN
    stamps = {
        key: activity.stamp
        for key, activity in bot.forge.activity(live, audited).items()
        if activity.changed_at is None or activity.changed_at < recently
    }
    for repository in sorted(live, key=lambda it: it.key.id not in in_use):
        job = Job("sweep", repository.key, activity=stamps.get(repository.key, ""))
        if not last_sweep.still_stands(bot, job):
            bot.schedule(job)


def _redeliver(bot: Bot) -> None:
    """Ask for lost webhooks again. A sweep cannot see a merge group, nor who made a flip."""
    repo_store, now = bot.store.of(GLOBAL), bot.now()
    last = _REDELIVERED.get(repo_store)
    try:
        bot.forge.redeliver_failed(last - CLOCK_MARGIN if last else now - _KEPT)
    except Refused as error:
        log.warning("webhooks not redelivered", error=str(error))
        return
    _REDELIVERED.put(repo_store, now)


def forget(bot: Bot, key: RepoKey) -> None:
    known = KNOWN.get(bot.store.of(key.id))
    # After a transfer, the old installation loses what the new one serves.
    if not known or known.installation == key.installation:
        clones.forget(bot, key)
        bot.store.forget(key.id)
