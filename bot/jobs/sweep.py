"""The sweep finds whatever a lost webhook or a lost database left undone."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

import structlog

from bot.forge.errors import ForgeError, PartlyListed, RateLimited, Refused, RepositoryGone
from bot.forge.rate_limits import at_priority
from bot.forge.values import RepoKey, Repository
from bot.jobs import commands, commits, dashboard, digest, handoff, last_sweep, owner_changes, pull
from bot.jobs.audit import clones
from bot.jobs.context import CLOCK_MARGIN, Bot, RepoContext
from bot.jobs.job import Job
from bot.store.key_value import GLOBAL

log = structlog.get_logger()

_REDELIVERED = "redelivered"
# GitHub keeps failed deliveries this long.
_KEPT = timedelta(days=3)


def reconcile(context: RepoContext, job: Job) -> None:
    owner_changes.look_if_owners(context)
    bot, found = context.bot, list[Job]()

    def schedule(outdated: Job) -> None:
        found.append(outdated)
        bot.schedule(outdated)

    context.bot = replace(bot, schedule=schedule)
    _schedule_outdated(context, job)
    # This comes first, since a sweep that is run again after a crash may find itself remembered.
    bot.schedule(Job("audit", context.key))
    # Only the next sweep can tell whether those jobs have left all in order.
    if found:
        last_sweep.forget(context.store)
    elif job.activity:
        last_sweep.remember(context, job.activity)


def _schedule_outdated(context: RepoContext, job: Job) -> None:
    handoff.schedule_outdated(context, everything=job.again)
    pull.schedule_outdated(context, everything=job.again)
    commits.schedule_missed_push(context)
    commands.schedule_missed(context)
    dashboard.schedule_outdated(context, everything=job.again)
    if digest.months_due(context):
        context.bot.schedule(Job("digest", context.key))


@at_priority("background")
def sweep_all(bot: Bot) -> None:
    # Read before the listing, so that a repository added meanwhile is not taken for lost.
    known = bot.store.for_every_repo("repository")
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
        key = RepoKey(unlisted, known[unlisted]["installation"])
        if key.installation not in failures:
            forget(bot, key)
        elif not isinstance(failures[key.installation], RateLimited):
            bot.schedule(Job("sweep", key))
    _redeliver(bot)
    # Once it knows its own account, the bot can ignore the events that its writes cause.
    with suppress(ForgeError):
        bot.forge.me()
    # Trying again sweeps everyone again, which only an installation never yet seen is worth.
    for installation in failures.keys() - {each["installation"] for each in known.values()}:
        if not isinstance(failures[installation], Refused):
            raise failures[installation]


def _schedule_changed(bot: Bot, repositories: list[Repository]) -> None:
    live, in_use = (
        [it for it in repositories if not it.archived],
        bot.store.for_every_repo("uses_contract"),
    )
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
    last = repo_store.get(_REDELIVERED)
    try:
        bot.forge.redeliver_failed(
            datetime.fromisoformat(last) - CLOCK_MARGIN if last else now - _KEPT
        )
    except Refused as error:
        log.warning("webhooks not redelivered", error=str(error))
        return
    repo_store.put(_REDELIVERED, now.isoformat())


def forget(bot: Bot, key: RepoKey) -> None:
    known = bot.store.of(key.id).get("repository", {})
    # After a transfer, the old installation loses what the new one serves.
    if known.get("installation", key.installation) == key.installation:
        clones.forget(bot, key)
        bot.store.forget(key.id)
