"""What the guard says. Where outsiders can read it, it points at nothing private."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from urllib.parse import quote

import structlog

from bot.contract.text import counted
from bot.forge.errors import ForgeError, Refused, RepositoryGone
from bot.forge.exposure import Fork
from bot.forge.values import MAX_BODY_BYTES, Comment
from bot.jobs.context import Visit
from bot.jobs.guard.audit_issue import AuditIssue
from bot.jobs.guard.auditor import audit_in_full
from bot.jobs.guard.state import Flip, Openness, Standing
from bot.jobs.job import Postponed
from bot.publication.finds import Place
from bot.publication.verdict import Audit
from bot.publication.wording import KINDS, by_remedy
from bot.views.templates import render

log = structlog.get_logger()

_MOST_ITEMS = 100


def offer(visit: Visit, audit: Audit) -> None:
    with Standing.changing(visit.notes) as standing:
        standing.offered = audit.fingerprint


def report_audit(visit: Visit, kind: str, audit: Audit, asked: Comment) -> None:
    if not visit.is_public and visit.repo.describe().visibility == "public":
        raise Postponed("The repository has just gone public.", 2)
    is_open = visit.is_public or bool(visit.repo.exposure.open_to_anonymous())
    text = _writer(visit, "audit_reply.md", audit, asked=asked)
    offer(visit, audit)
    is_sent = is_open and bool(audit.items) and _send_detail(visit, kind, text)
    AuditIssue(visit).post(kind, text(has_detail=not is_open, is_sent=is_sent))


def report_flip(visit: Visit, flip: Flip, audit: Audit) -> None:
    parts = visit.repo.exposure.open_to_anonymous()
    seconds = flip.ended_at - flip.noticed_at if flip.ended_at else None
    longest = flip.ended_at - flip.closed_at if flip.ended_at and flip.closed_at else None
    text = _writer(
        visit,
        "flip_report.md",
        audit,
        flip=flip,
        parts=parts,
        forks=_forks(visit, flip),
        time=_time,
        after=_duration(seconds),
        longest=_duration(longest),
    )
    offer(visit, audit)
    is_open = visit.is_public or bool(parts)
    _post(visit, f"flip:{flip.id}", text, is_open=is_open, may_start=not flip.is_left_alone)


def report_public_access(visit: Visit) -> None:
    openness = Openness.of(visit.notes)
    if openness.parts:
        log.error("OPEN TO ANYONE with private items", repository=visit.key.id)
    text = _writer(visit, "public_access.md", audit_in_full(visit), parts=openness.parts)
    _post(visit, f"open:{openness.id}", text, is_open=True, may_start=bool(openness.parts))
    with Openness.changing(visit.notes) as stored:
        stored.is_reported = stored.parts == openness.parts


def _post(
    visit: Visit, kind: str, text: Callable[..., str], *, is_open: bool, may_start: bool
) -> None:
    # Once the danger is over, an alert that was sent is only brought up to date.
    is_sent = _send_detail(visit, kind, text, may_start=is_open and may_start)
    try:
        body = text(has_detail=not is_open, is_sent=is_sent)
        AuditIssue(visit).post(kind, body, may_start=may_start, reopens=True)
    except RepositoryGone:
        raise
    except Refused as error:
        # It is archived, or its issues are switched off.
        log.error("report not posted", repository=visit.key.id, error=str(error))
        _send_detail(visit, kind, text, may_start=may_start)


def _send_detail(
    visit: Visit, kind: str, text: Callable[..., str], *, may_start: bool = True
) -> bool:
    if not (name := visit.bot.settings.report_repo):
        return False
    try:
        found = visit.bot.forge.find(name)
        there = Visit(visit.bot, found.key)
        if found.visibility != "private" or there.repo.exposure.open_to_anonymous():
            log.error("ONRECORD_REPORT_REPO is not private, so it gets no report")
            return False
        body = text(has_detail=True, is_elsewhere=True)
        issue = AuditIssue(there, subject=visit)
        issue.post(kind, body, may_start=may_start, reopens=True)
    except ForgeError as error:
        # Its failure must not hold up the report in the repository itself.
        log.error("ONRECORD_REPORT_REPO got no report", error=str(error))
        return False
    return may_start


def _writer(visit: Visit, template: str, audit: Audit, **values: object) -> Callable[..., str]:
    def link(place: Place) -> str:
        if place.kind == "file":
            return visit.repo.file_url(place.commit, place.path, place.line or 1)
        return quote(place.url, safe="/:#?=&%")

    def write(*, has_detail: bool, is_sent: bool = False, is_elsewhere: bool = False) -> str:
        most = _MOST_ITEMS
        while True:
            text = render(
                template,
                audit=audit,
                shown=audit.items[:most],
                repository=visit.repository,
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


def _forks(visit: Visit, flip: Flip) -> list[Fork] | None:
    """None if they could not be listed."""
    try:
        return visit.repo.exposure.forks(flip.closed_at or flip.earliest)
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
