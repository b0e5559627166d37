"""Whether a repository that has just gone public may stay so, when no verdict says it may not."""

from contextlib import suppress
from datetime import timedelta
from typing import Literal

import structlog

from bot.audit.handoffs import HandoffReading, IssueHistory
from bot.audit.verdict import Audit, judge
from bot.forge.errors import Refused, Unavailable
from bot.jobs.audit import waivers
from bot.jobs.audit.auditor import Auditor, auditing
from bot.jobs.audit.outsiders import Outsiders
from bot.jobs.context import CLOCK_MARGIN, RepoContext
from bot.jobs.guard.state import CachedVerdict, Flip

log = structlog.get_logger()

# For so long an audit that fails is tried again. After that, `unknown` is reason enough.
_PATIENCE = timedelta(seconds=20)


def assess(
    context: RepoContext, flip: Flip
) -> Literal["clear", "unguarded", "unknown", "revert", "alert"]:
    """Why it is left alone, or else `guard.mode`, which says what to do about it."""
    outsiders = Outsiders(context, flip.earliest)
    is_early = context.bot.now() - flip.noticed_at < _PATIENCE and not context.is_last_try
    waiting: list[waivers.WaiverRequest] = []
    with suppress(Refused) if is_early else suppress(Refused, Unavailable):
        waiting = _waiting_waivers(context)
    # What is read here is not saved, since it leaves out what outsiders have added.
    with auditing(context, outsiders) as auditor:
        if not is_early:
            auditor.enable_retries()
        mode = (
            auditor.config.guard.mode if auditor.config else CachedVerdict.load(context.store).mode
        )
        if mode == "off":
            return "unguarded"
        may_stop_early = not (waiting or auditor.waived)
        is_private, has_the_form = _quick_scan(context, auditor, outsiders)
        if is_private and may_stop_early:
            return mode
        auditor.read_code()
        if not (has_the_form or auditor.uses_contract):
            if auditor.transient_error and (is_early or not auditor.config):
                raise auditor.transient_error
            if auditor.has_read_code and not auditor.transient_error:
                return "unguarded"
            # With no sign of the contract, a revert or an issue would hit a bystander.
            log.error("PUBLIC with its history unread", repository=context.key.id)
            return "unknown"
        if may_stop_early and _has_private(auditor.judged([])):
            return mode
        auditor.read_wiki()
        auditor.read_texts()
        if may_stop_early and _has_private(auditor.result()):
            return mode
        auditor.read_texts(everything=True)
        audit = auditor.result()
    if audit.verdict == "unknown" and auditor.transient_error and is_early:
        raise auditor.transient_error
    request = next((each for each in waiting if each.fingerprint == audit.fingerprint), None)
    if request and audit.items:
        request.grant(audit)
        waivers.rebuild(context)
    return mode if audit.items and not request else "clear"


def is_being_waived(context: RepoContext, cached: CachedVerdict) -> bool:
    """Costs no call unless the bot has shown this very fingerprint."""
    if not cached.was_offered:
        return False
    with suppress(Refused, Unavailable):
        return any(
            each.fingerprint == cached.fingerprint and not each.was_declined and each.is_an_admins
            for each in waivers.requests(context)
        )
    return False


def _waiting_waivers(context: RepoContext) -> list[waivers.WaiverRequest]:
    """The job that would answer them is held back until the flip is over."""
    # The notes may be from a backup that is older than the latest release.
    waivers.rebuild(context)
    unanswered = (it for it in waivers.requests(context) if not (it.hashes or it.was_declined))
    return [request for request in unanswered if request.is_an_admins]


def _quick_scan(context: RepoContext, auditor: Auditor, outsiders: Outsiders) -> tuple[bool, bool]:
    """Whether the default branch or a handoff is private, and whether an issue has the form."""
    has_the_form = is_named_private = False
    if not auditor.config:
        return False, False
    try:
        items, _ = judge(auditor.default_branch_detections(), context.memory.records)
        if items:
            return True, False
        read_at = auditor.cache.cursor.texts_at
        since = read_at - CLOCK_MARGIN if read_at else None
        issues = context.api.issues(state="all", since=since) if context.info.has_issues else []
    except (Refused, Unavailable) as error:
        if isinstance(error, Unavailable) and not auditor.uses_contract:
            raise
        return False, False  # The audit meets the same failure, and reports it.
    for issue in issues:
        history = IssueHistory(issue.number, [issue.title], [issue.body], issue.labels)
        reading = HandoffReading(history, auditor.config.handoff.label)
        if not reading.is_handoff or context.is_own_post(issue.author, issue.body):
            continue
        if issue.updated_at >= outsiders.since and outsiders.include(issue.author):
            # The full audit can tell an edit from a comment.
            has_the_form |= issue.created_at < outsiders.since and reading.has_the_form
            continue
        has_the_form |= reading.has_the_form
        is_named_private |= not reading.is_public
    return is_named_private and (has_the_form or auditor.uses_contract), has_the_form


def _has_private(audit: Audit) -> bool:
    # Until all is read, what a view quotes may yet turn out to be public.
    return any(item.kind != "unread" and not item.is_only_quoted for item in audit.items)
