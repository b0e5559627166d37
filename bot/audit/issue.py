"""Write the `Publication audit` issue. Where outsiders can read it, it names nothing private."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from urllib.parse import quote

import structlog

from bot.audit import cached_verdict
from bot.audit.cached_verdict import CachedVerdict
from bot.audit.detections import Place
from bot.audit.verdict import KINDS, Audit, by_remedy, fingerprint_of
from bot.context.posts import OwnIssue, own_comments, upsert_comment
from bot.context.repo import RepoContext
from bot.contract.text import normalise
from bot.forge.errors import ForgeError, Refused
from bot.forge.values import MAX_BODY_BYTES, Comment, Issue
from bot.views.posts import fitted, marker_of
from bot.views.templates import render

TITLE = "Publication audit"
_STATUS_MARKER = "<!-- onrecord:status -->"
_STATUS = re.compile(rf"{_STATUS_MARKER}\n.*\n\n")

log = structlog.get_logger()

_MOST_ITEMS = 100
_LAPSE = "lapse:"
_RECEIPT = re.compile(r"release:\d+:\w+:\d+")


class AuditIssue:
    """This finds and writes the audit issue, about `subject` if that is another repository.

    The bot's first post there is its body.
    """

    def __init__(self, context: RepoContext, subject: RepoContext | None = None) -> None:
        self._context = context
        self._issue = OwnIssue(
            context,
            f"alert-{subject.key.id}:" if subject else "audit:",
            f"{TITLE}: {subject.info.full_name}" if subject else TITLE,
        )
        self.is_audit_issue = self._issue.is_it

    @cached_property
    def threads(self) -> list[tuple[Issue, list[Comment]]]:
        """List the audit issues with their comments. Only two bots racing can make a second."""
        comments = self._context.api.comments
        return [(it, comments(it.number) if it.comment_count else []) for it in self._issue.find()]

    def has(self, kind: str) -> bool:
        return any(
            marker_of(issue.body) == self._issue.marker + kind
            or own_comments(self._context, comments, kind)
            for issue, comments in self.threads
        )

    def post(self, kind: str, text: str, *, may_start: bool = True, reopens: bool = False) -> int:
        """Create or update the one post of this kind, and return the issue's number, or 0."""
        context = self._context
        with context.store.lock("guard-issue"):
            self.__dict__.pop("threads", None)
            is_new = not self.has(kind)
            if is_new and not may_start:
                return 0
            if not self.threads:
                return self._issue.create(text, kind).number
            issue, comments = self.threads[0]
            # This comes first, since a retry would not know that it was left undone.
            if reopens and not issue.is_open and (is_new or context.is_public):
                context.api.edit_issue(issue.number, is_open=True)
            if marker_of(issue.body) != self._issue.marker + kind:
                upsert_comment(context, issue.number, comments, kind, text)
            else:
                report = replace(issue, body=_STATUS.sub("", normalise(issue.body)))
                self._issue.update(report, text, kind)
            return issue.number

    def show_status(self, status: str, *, closes: bool) -> None:
        """Put this line above the issue's first report, or remove the line if it is empty."""
        with self._context.store.lock("guard-issue"):
            for issue, _ in self.threads[:1]:
                marker, _, report = normalise(issue.body).partition("\n")
                line = f"{_STATUS_MARKER}\n> {status}\n\n" if status else ""
                body = f"{marker}\n{line}{_STATUS.sub('', report)}"
                if body.strip() != normalise(issue.body).strip():
                    is_open = False if closes and issue.is_open else None
                    self._context.api.edit_issue(issue.number, body=body, is_open=is_open)


def post_report(
    context: RepoContext,
    kind: str,
    template: str,
    audit: Audit | None,
    *,
    is_alarm: bool,
    may_start: bool = True,
    **values: object,
) -> bool:
    """Post a report in the audit issue, and return whether it reached any issue.

    An alarm reopens the issue, and goes to the report repository if outsiders can read this one.
    """
    # The repository is read again, since the audit may have taken long.
    is_public = context.describe_again().visibility == "public"
    parts = context.api.exposure.open_to_anonymous()
    is_open = is_public or bool(parts)
    text = _writer(context, template, audit, parts=parts, **values)
    # Once the danger is over, an alert that was sent is only brought up to date.
    is_sent = _send_detail(context, kind, text, may_start=is_open and may_start and is_alarm)
    try:
        body = text(has_detail=not is_open, is_sent=is_sent)
        number = AuditIssue(context).post(kind, body, may_start=may_start, reopens=is_alarm)
    except Refused as error:
        # It is archived, or its issues are switched off.
        log.error("report not posted", repository=context.key.id, error=str(error))
        return _send_detail(context, kind, text, may_start=may_start) or not may_start
    if number:
        cached_verdict.note_report(context.store, number, audit.fingerprint if audit else None)
    return True


def keep_issue_true(context: RepoContext, *, is_clear: bool) -> None:
    """Say above the audit issue's reports if they are out of date, and close it once clear."""
    cached = CachedVerdict.load(context.store)
    is_current = cached.was_offered or not (cached.verdict and cached.fingerprint)
    status = "clear" if is_clear else "" if is_current else "changed"
    if not cached.offered or status == cached.shown_status:
        return
    text = render("audit_status.md", status=status) if status else ""
    issue = AuditIssue(context)
    issue.show_status(text, closes=is_clear)
    if status and not context.is_public:
        _correct_last_comment(context, issue, cached, is_clear=is_clear)
    cached_verdict.note_status(context.store, status)


def _correct_last_comment(
    context: RepoContext, audit_issue: AuditIssue, cached: CachedVerdict, *, is_clear: bool
) -> None:
    """Follow a comment that says `clear` with one that takes it back, for as long as needed.

    A receipt is not edited, since that would weaken it as proof of the release.
    """
    for issue, comments in audit_issue.threads[:1]:
        for last in own_comments(context, comments)[-1:]:
            kind = marker_of(last.body) or ""
            says_clear = _RECEIPT.fullmatch(kind) or cached.offered == fingerprint_of(())
            if kind.startswith(_LAPSE):
                if is_clear:
                    context.api.delete_comment(last.id)
            elif says_clear and not is_clear:
                text = render("audit_status.md", status="lapsed")
                upsert_comment(context, issue.number, comments, f"{_LAPSE}{last.id}", text)


def _send_detail(
    context: RepoContext, kind: str, text: Callable[..., str], *, may_start: bool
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
        AuditIssue(there, subject=context).post(kind, body, may_start=may_start, reopens=True)
    except ForgeError as error:
        # Its failure must not hold up the report in the repository itself.
        log.error("ONRECORD_REPORT_REPO got no report", error=str(error))
        return False
    return may_start


def _writer(
    context: RepoContext, template: str, audit: Audit | None, **values: object
) -> Callable[..., str]:
    def link(place: Place) -> str:
        if place.kind == "file":
            return context.api.file_url(place.commit, place.path, place.line or 1)
        return quote(place.url, safe="/:#?=&%")

    def write(*, has_detail: bool, is_sent: bool = False, is_elsewhere: bool = False) -> str:
        def text(most: int) -> str:
            return render(
                template,
                audit=audit,
                shown=audit.listed[:most] if audit else [],
                repository=context.info,
                has_detail=has_detail,
                is_sent=is_sent,
                is_elsewhere=is_elsewhere,
                link=link,
                kinds=KINDS,
                by_remedy=by_remedy,
                **values,
            )

        # The marker and the status line need room too.
        return fitted(text, _MOST_ITEMS, MAX_BODY_BYTES - 500)

    return write
