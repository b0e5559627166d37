"""Audit a repository that has just gone public, cheapest evidence first."""

from contextlib import suppress
from datetime import timedelta

from bot import scanner
from bot.audit import cached_verdict, waivers
from bot.audit.auditor import Auditor, auditing
from bot.audit.cached_verdict import CachedVerdict
from bot.audit.handoffs import HandoffReading, IssueHistory
from bot.audit.non_writers import NonWriters
from bot.audit.verdict import Audit
from bot.context.repo import CLOCK_MARGIN, RepoContext
from bot.contract.secrets import Scan, no_scan
from bot.forge.errors import RateLimited, Refused, Unavailable
from bot.guard.state import Assessment, Mode, State

# For so long after a flip an audit that fails is tried again. After that, `unknown` is enough.
_RETRIED_FOR = timedelta(seconds=20)


def assess(context: RepoContext, state: State) -> Assessment:
    """Judge the open flip. A temporary failure raises while another try is worth the wait."""
    assert state.flip and state.since
    is_new = state.phase == "exposed" or context.bot.now() - state.since < _RETRIED_FOR
    may_retry = is_new and not context.is_last_try
    non_writers, waiting = NonWriters(context, state.flip.earliest), list[waivers.WaiverRequest]()
    with suppress(Refused) if may_retry else suppress(Refused, Unavailable):
        waiting = waivers.waiting_requests(context)
    # A scanner that is still compiling is waited for only if nothing else blocks.
    scans: list[Scan] = [scanner.scan] if waiting or scanner.is_ready() else [no_scan, scanner.scan]
    for scan in scans:
        with auditing(context, non_writers, scan=scan) as auditor:
            if not may_retry:
                auditor.enable_retries()
            if auditor.config:
                cached_verdict.note_mode(context.store, auditor.config.guard.mode)
            mode = (
                auditor.config.guard if auditor.config else CachedVerdict.load(context.store)
            ).mode
            found = _assess(context, auditor, non_writers, mode, waiting, may_retry)
        if found.result == "blocked":
            # A later audit that cannot read git must still know that it is guarded.
            context.note_use_of_contract()
            break
    cached_verdict.note_flip(context.store, is_blocked=found.result == "blocked")
    return found


def _assess(
    context: RepoContext,
    auditor: Auditor,
    non_writers: NonWriters,
    mode: Mode,
    waiting: list[waivers.WaiverRequest],
    may_retry: bool,
) -> Assessment:
    if mode == "off":
        return Assessment("unguarded", mode)
    # A waiver that is waiting covers the whole audit, so no part of it is proof.
    blocked, may_stop = Assessment("blocked", mode), not waiting
    if may_stop and auditor.config and _has_private(auditor.judged([])):
        return blocked
    has_private_handoff, has_the_form = _scan_handoffs(context, auditor, non_writers)
    if may_stop and has_private_handoff:
        return blocked
    auditor.read_code()
    if may_stop and _has_private(auditor.judged([])):
        return blocked
    auditor.read_wiki()
    auditor.read_texts()
    if may_stop and _has_private(auditor.result()):
        return blocked
    auditor.read_texts(everything=True)
    audit = auditor.result()
    is_unjudged = may_retry or not (auditor.config or auditor.uses_contract)
    if audit.verdict == "unknown" and auditor.transient_error and is_unjudged:
        raise auditor.transient_error
    if not (has_the_form or auditor.uses_contract):
        # With no sign of the contract, a revert or an issue would hit a bystander.
        return Assessment("unguarded" if auditor.has_read_code else "unread", mode)
    request = next((each for each in waiting if each.fingerprint == audit.fingerprint), None)
    if request and audit.items:
        request.grant(audit)
        waivers.rebuild(context)
        return Assessment("clear", mode)
    unread = tuple(item.id for item in audit.items[:20] if audit.verdict == "unknown")
    return Assessment(audit.verdict, mode, unread)


def _scan_handoffs(
    context: RepoContext, auditor: Auditor, non_writers: NonWriters
) -> tuple[bool, bool]:
    """Tell from one listing whether a handoff is private, and whether an issue has the form."""
    has_the_form = is_named_private = False
    if not (auditor.config and context.info.has_issues):
        return False, False
    read_at = auditor.cache.cursor.texts_at
    try:
        issues = context.api.issues(state="all", since=read_at and read_at - CLOCK_MARGIN)
    except RateLimited:
        raise
    except (Refused, Unavailable):
        return False, False  # The audit meets the same failure, and reports it.
    for issue in issues:
        history = IssueHistory(issue.number, [issue.title], [issue.body], issue.labels)
        reading = HandoffReading(history, auditor.config.handoff.label)
        if not reading.is_handoff or context.is_own_post(issue.author, issue.body):
            continue
        if issue.updated_at >= non_writers.since and non_writers.include(issue.author):
            # The full audit can tell an edit from a comment.
            has_the_form |= issue.created_at < non_writers.since and reading.has_the_form
            continue
        has_the_form |= reading.has_the_form
        is_named_private |= any(
            it.hash not in auditor.waived for it, _ in reading.private_versions()
        )
    return is_named_private and (has_the_form or auditor.uses_contract), has_the_form


def _has_private(audit: Audit) -> bool:
    # Until all is read, what a view quotes may yet turn out to be public.
    return any(item.kind != "unread" and not item.is_only_quoted for item in audit.items)
