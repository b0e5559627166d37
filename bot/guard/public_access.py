"""Watch Gitea's Public Access, which opens parts of a private repository to anyone."""

from collections.abc import Sequence

import structlog

from bot.audit.auditor import audit_in_full
from bot.audit.cached_verdict import CachedVerdict
from bot.audit.issue import post_report
from bot.context.job import Job
from bot.context.repo import Bot, RepoContext, RunMode
from bot.contract.text import content_hash
from bot.forge.errors import ForgeError
from bot.forge.values import Repository
from bot.guard.transitions import UNDELIVERED
from bot.store.key_value import Store
from bot.store.values import StoredModel

log = structlog.get_logger()

# A probe takes several calls, so each poll does a share, and so many polls do them all.
_POLLS_A_ROUND = 60


class PublicAccess(StoredModel):
    NAME = "guard/open"

    parts: tuple[str, ...] = ()
    id: str = ""
    is_reported: bool = True


def opened(store: Store) -> set[int]:
    """List the repositories that Public Access opens although their audit is not clear."""
    return {id for id, it in PublicAccess.of_every_repo(store).items() if it.parts}


def probe_public_access(bot: Bot, repositories: Sequence[Repository], turn: int) -> int:
    """Probe this poll's share, starting after `turn`, and return the last turn taken."""
    verdicts, known = CachedVerdict.of_every_repo(bot.store), opened(bot.store)

    def is_guarded(repository: Repository) -> bool:
        cached = verdicts.get(repository.key.id) or CachedVerdict()
        is_wanted = cached.verdict in ("blocked", "unknown") and cached.mode != "off"
        return is_wanted and repository.visibility != "public"

    due = [each for each in repositories if is_guarded(each) or each.key.id in known]
    for _ in range(-(-len(due) // _POLLS_A_ROUND)):
        turn += 1
        repository = due[turn % len(due)]
        exposure = bot.forge.open(repository.key, repository.full_name).exposure
        try:
            parts = exposure.open_to_anonymous() if is_guarded(repository) else ()
        except ForgeError as error:
            log.warning("Public Access not probed", repository=repository.key.id, error=str(error))
            continue
        with PublicAccess.updating(bot.store.of(repository.key.id)) as access:
            if parts != access.parts:
                if not access.parts:
                    access.id = content_hash(bot.now().isoformat())[:12]
                access.parts, access.is_reported = parts, False
        if not access.is_reported:
            bot.schedule(Job("audit", repository.key))
    return turn


def report_public_access(context: RepoContext) -> None:
    access = PublicAccess.load(context.store)
    if access.is_reported or context.bot.mode is not RunMode.SERVER:
        return
    if access.parts:
        log.error("OPEN TO ANYONE with private items", repository=context.key.id)
    kind, audit, is_open = f"open:{access.id}", audit_in_full(context), bool(access.parts)
    if not post_report(
        context,
        kind,
        "public_access.md",
        audit,
        is_alarm=is_open,
        may_start=is_open,
        opened=access.parts,
    ):
        UNDELIVERED.inc()
    with PublicAccess.updating(context.store) as stored:
        stored.is_reported = stored.parts == access.parts
