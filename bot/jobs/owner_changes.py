"""Notice a change to an owner's config, and bring the owner's repositories up to date with it."""

from collections.abc import Collection

import structlog

from bot.audit import cached_verdict
from bot.context.job import Job
from bot.context.owner_config import OwnerConfig
from bot.context.repo import KNOWN, USES_CONTRACT, Bot, RepoContext, RunMode
from bot.contract.config import Config
from bot.contract.inheritance import is_locked, is_owners_repository
from bot.forge.errors import ForgeError
from bot.forge.values import RepoKey, Repository, User
from bot.jobs import last_sweep

log = structlog.get_logger()


def look_if_owners(context: RepoContext) -> None:
    """Read the owner's config again if this repository holds it. Call it before any config."""
    bot, repository = context.bot, context.info
    if context.holds_owners_config:
        found = bot.owner_configs.renew(repository.owner, repository)
        # A command or a workflow is run for one repository.
        if bot.mode is RunMode.SERVER:
            _apply(bot, repository.owner, found)


def look_at_all(bot: Bot, served: Collection[Repository]) -> None:
    holders = {it.owner.id: it for it in served if is_owners_repository(it.full_name)}
    for each in {it.owner.id: it for it in served}.values():
        holder = holders.get(each.owner.id)
        # A token can read a repository that is not listed for it. An App cannot.
        is_absent = holder is None and each.key.installation != 0
        try:
            found = bot.owner_configs.renew(each.owner, holder, is_absent=is_absent)
        except ForgeError as error:
            log.warning("owner's config not read", owner=each.owner.id, error=str(error))
        else:
            _apply(bot, each.owner, found)


def _apply(bot: Bot, owner: User, found: OwnerConfig) -> None:
    if found.given == found.applied:
        return
    before, now = Config.model_validate(found.applied), found.config
    in_use = USES_CONTRACT.of_every_repo(bot.store)
    keys = [
        RepoKey(repository_id, known.installation)
        for repository_id, known in KNOWN.of_every_repo(bot.store).items()
        if known.name.lower().startswith(f"{owner.login.lower()}/")
        if repository_id in in_use or before.memory != now.memory
    ]
    # The sweeps may wait for hours, and a flip goes by the stored verdict alone.
    is_mode_locked = is_locked("guard.mode", now)
    if (before.guard.mode, is_locked("guard.mode", before)) != (now.guard.mode, is_mode_locked):
        for key in keys:
            if is_mode_locked:
                cached_verdict.note_mode(bot.store.of(key.id), now.guard.mode)
            else:
                # It depends on the repository's own config, so a flip must read that.
                cached_verdict.require_audit(bot.store.of(key.id))
    for key in keys:
        last_sweep.forget(bot.store.of(key.id))
        bot.schedule(Job("sweep", key))
    bot.owner_configs.note_applied(owner, found.given)
