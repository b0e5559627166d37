"""What the guard says. Where outsiders can read it, it points at nothing private."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import structlog

from bot.audit.detections import Place
from bot.audit.remedies import KINDS, by_remedy
from bot.audit.verdict import Audit
from bot.contract.text import counted
from bot.forge.errors import ForgeError, Refused
from bot.forge.exposure import Fork
from bot.forge.values import MAX_BODY_BYTES, Comment
from bot.jobs.audit.audit_issue import AuditIssue
from bot.jobs.audit.auditor import audit_in_full
from bot.jobs.context import RepoContext
from bot.jobs.guard.state import CachedVerdict, Flip, PublicAccess
from bot.jobs.job import Postponed
from bot.views.templates import render

log = structlog.get_logger()

_MOST_ITEMS = 100


def offer(context: RepoContext, audit: Audit) -> None:
    with CachedVerdict.updating(context.store) as cached:
        cached.offered = audit.fingerprint


def report_audit(context: RepoContext, kind: str, audit: Audit, asked: Comment) -> None:
    if not context.is_public and context.api.describe().visibility == "public":
        raise Postponed("The repository has just gone public.", 2)
    is_open = context.is_public or bool(context.api.exposure.open_to_anonymous())
    text = _writer(context, "audit_reply.md", audit, asked=asked)
    offer(context, audit)
    is_sent = is_open and bool(audit.items) and _send_detail(context, kind, text)
    AuditIssue(context).post(kind, text(has_detail=not is_open, is_sent=is_sent))


def report_flip(context: RepoContext, flip: Flip, audit: Audit) -> None:
    parts = context.api.exposure.open_to_anonymous()
    seconds = flip.ended_at - flip.noticed_at if flip.ended_at else None
    longest = flip.ended_at - flip.closed_at if flip.ended_at and flip.closed_at else None
    text = _writer(
        context,
        "flip_report.md",
        audit,
        flip=flip,
        parts=parts,
        forks=_forks(context, flip),
        time=_time,
        after=_duration(seconds),
        longest=_duration(longest),
    )
    offer(context, audit)
    is_open = context.is_public or bool(parts)
    _post(context, f"flip:{flip.id}", text, is_open=is_open, may_start=not flip.is_left_alone)


def report_public_access(context: RepoContext) -> None:
    access = PublicAccess.load(context.store)
    if access.parts:
        log.error("OPEN TO ANYONE with private items", repository=context.key.id)
    text = _writer(context, "public_access.md", audit_in_full(context), parts=access.parts)
    _post(context, f"open:{access.id}", text, is_open=True, may_start=bool(access.parts))
    with PublicAccess.updating(context.store) as stored:
        stored.is_reported = stored.parts == access.parts


def _post(
    context: RepoContext, kind: str, text: Callable[..., str], *, is_open: bool, may_start: bool
) -> None:
    # Once the danger is over, an alert that was sent is only brought up to date.
    is_sent = _send_detail(context, kind, text, may_start=is_open and may_start)
    try:
        body = text(has_detail=not is_open, is_sent=is_sent)
        AuditIssue(context).post(kind, body, may_start=may_start, reopens=True)
    except Refused as error:
        # It is archived, or its issues are switched off.
        log.error("report not posted", repository=context.key.id, error=str(error))
        _send_detail(context, kind, text, may_start=may_start)


def _send_detail(
    context: RepoContext, kind: str, text: Callable[..., str], *, may_start: bool = True
) -> bool:
    if not (name := context.bot.settings.report_repo):
        return False
    try:
        found = context.bot.forge.find(name)
        there = RepoContext(context.bot, found.key)
        if found.visibility != "private" or there.api.exposure.open_to_anonymous():
            log.error("ONRECORD_REPORT_REPO is not private, so it gets no report")
            return False
        body = text(has_detail=True, is_elsewhere=True)
        issue = AuditIssue(there, subject=context)
        issue.post(kind, body, may_start=may_start, reopens=True)
    except ForgeError as error:
        # Its failure must not hold up the report in the repository itself.
        log.error("ONRECORD_REPORT_REPO got no report", error=str(error))
        return False
    return may_start


def _writer(
    context: RepoContext, template: str, audit: Audit, **values: object
) -> Callable[..., str]:
    def link(place: Place) -> str:
        if place.kind == "file":
            return context.api.file_url(place.commit, place.path, place.line or 1)
        return quote(place.url, safe="/:#?=&%")

    def write(*, has_detail: bool, is_sent: bool = False, is_elsewhere: bool = False) -> str:
        most = _MOST_ITEMS
        while True:
            text = render(
                template,
                audit=audit,
                shown=audit.items[:most],
                repository=context.info,
                has_detail=has_detail,
                is_sent=is_sent,
                is_elsewhere=is_elsewhere,
                link=link,
                kinds=KINDS,
                by_remedy=by_remedy,
                **values,
            )
            if len(text.encode()) < MAX_BODY_BYTES - 200 or not most:
                return text
            most //= 2

    return write


def _forks(context: RepoContext, flip: Flip) -> list[Fork] | None:
    """None if they could not be listed."""
    try:
        return context.api.exposure.forks(flip.closed_at or flip.earliest)
    except ForgeError:
        return None


def _time(when: datetime) -> str:
    return f"{when.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _duration(span: timedelta | None) -> str:
    """Rounded up, since it is shown as an upper bound."""
    if span is None:
        return ""
    seconds = max(span.total_seconds(), 1)
    unit, length = next(
        (unit, length)
        for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60), ("second", 1))
        if seconds >= 2 * length or length == 1
    )
    return counted(int(-(-seconds // length)), unit)
