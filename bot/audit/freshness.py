"""Keep the cached verdict up to date while a repository is private, ready for a flip."""

from datetime import timedelta

import structlog

from bot.audit import cached_verdict
from bot.audit.auditor import auditing
from bot.audit.cache import GRAMMAR, Cursor
from bot.audit.cached_verdict import CachedVerdict
from bot.audit.clones import forget_audited
from bot.audit.verdict import AuditVerdict
from bot.context.repo import RepoContext
from bot.forge.errors import Refused
from bot.forge.values import Focus

log = structlog.get_logger()

# This is often enough that the audit for a flip's report has little left to read.
_BLOCKED_READ_EVERY = timedelta(hours=23)


def refresh_verdict(context: RepoContext, focus: Focus = "") -> None:
    """Bring the cached verdict of a repository that is not public up to date."""
    may_be_a_handoff = focus in ("", "issue")
    if not ((may_be_a_handoff or context.is_known_to_use_contract) and context.uses_contract):
        return
    # The mode is stored before the audit, which may take long.
    guard = context.config.guard
    cached_verdict.note_mode(context.store, guard.mode)
    if guard.mode == "off" and not guard.property:
        cached_verdict.forget(context.store)
        delete_clones(context)
        return
    cached = CachedVerdict.load(context.store)
    is_sure = _stays_blocked(context, cached)
    # A ruleset goes by the property, so that is only ever set from a look at everything.
    focus = focus if cached.was_whole and cached.verdict and not guard.property else ""
    verdict, failure = ("blocked", None) if is_sure else _updated_verdict(context, focus)
    if guard.property:
        _keep_property(context, guard.property, verdict)
    if failure:
        raise failure


def delete_clones(context: RepoContext) -> None:
    with context.store.lock("guard-audit"):
        forget_audited(context.bot, context.key)


def fresh_verdict(context: RepoContext) -> str:
    verdict, failure = _updated_verdict(context)
    if failure and verdict != "blocked" and not context.is_last_try:
        raise failure
    return verdict


def _stays_blocked(context: RepoContext, cached: CachedVerdict) -> bool:
    """Tell whether the verdict rests on git, which only a push or a waiver can clear.

    An audit for every event would use up a busy installation's rate limit, and a revert needs it.
    """
    if not (cached.verdict == "blocked" and cached.basis and cached.tip == context.default_tip):
        return False
    cursor = Cursor.load(context.store)
    read_at = cursor.texts_at if cursor.grammar == GRAMMAR else None
    is_recent = read_at is not None and context.bot.now() - read_at < _BLOCKED_READ_EVERY
    # Where edits leave no revisions, a private handoff must be seen while it is there.
    return is_recent and context.api.exposure.shows_revisions


def _updated_verdict(
    context: RepoContext, focus: Focus = ""
) -> tuple[AuditVerdict, Exception | None]:
    with auditing(context) as auditor:
        auditor.read_changes(focus)
        cached = CachedVerdict.load(context.store)
        is_same = cached.basis == auditor.basis and not auditor.cache.has_news
        if cached.verdict and is_same:
            auditor.cache.save()
            return cached.verdict, auditor.transient_error
        audit = auditor.result()
        if focus and audit.verdict == "clear" != cached.verdict:
            auditor.read_changes()
            audit = auditor.result()
        auditor.save(audit)
        return audit.verdict, auditor.transient_error


def _keep_property(context: RepoContext, name: str, verdict: str) -> None:
    try:
        context.api.set_property(name, verdict)
    except Refused as error:
        log.warning("guard.property not set", error=str(error))
