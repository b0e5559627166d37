"""The sweep finds whatever a lost webhook or a lost database left undone."""

from datetime import datetime, timedelta

import structlog

from bot.forge.errors import PartlyListed, Refused
from bot.forge.values import RepoKey
from bot.jobs import commands, commits, dashboard, digest, handoff, pull
from bot.jobs.audit import clones
from bot.jobs.context import CLOCK_MARGIN, Bot, RepoContext
from bot.jobs.job import Job
from bot.store.key_value import GLOBAL

log = structlog.get_logger()

_REDELIVERED = "redelivered"
# GitHub keeps failed deliveries this long.
_KEPT = timedelta(days=3)


def reconcile(context: RepoContext, job: Job) -> None:
    handoff.schedule_outdated(context, everything=job.again)
    pull.schedule_outdated(context, everything=job.again)
    commits.schedule_missed_push(context)
    commands.schedule_missed(context)
    context.bot.schedule(Job("audit", context.key))
    dashboard.schedule_outdated(context, everything=job.again)
    if digest.months_due(context):
        context.bot.schedule(Job("digest", context.key))


def sweep_all(bot: Bot) -> None:
    # Read before the listing, so that a repository added meanwhile is not taken for lost.
    known = bot.store.for_every_repo("repository")
    try:
        served, failures = bot.forge.repositories(), {}
    except PartlyListed as error:
        log.warning("sweep incomplete", error=str(error))
        served, failures = error.listed, error.failures
    for repository in served:
        if not repository.archived:
            bot.schedule(Job("sweep", repository.key))
    for unlisted in known.keys() - {repository.key.id for repository in served}:
        key = RepoKey(unlisted, known[unlisted]["installation"])
        if key.installation in failures:
            bot.schedule(Job("sweep", key))
        else:
            forget(bot, key)
    _redeliver(bot)
    # Trying again sweeps everyone again, which only an installation never yet seen is worth.
    for installation in failures.keys() - {each["installation"] for each in known.values()}:
        if not isinstance(failures[installation], Refused):
            raise failures[installation]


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
