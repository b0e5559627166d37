"""Find and write the `Publication audit` issue. The bot's first post there is its body."""

import re
from dataclasses import replace
from functools import cached_property

from bot.contract.text import normalise
from bot.forge.values import Comment, Issue
from bot.jobs.comments import own_comments, upsert_comment
from bot.jobs.context import RepoContext
from bot.jobs.own_issue import OwnIssue
from bot.views.post_markers import marker_of

TITLE = "Publication audit"
_STATUS_MARKER = "<!-- onrecord:status -->"
_STATUS = re.compile(rf"{_STATUS_MARKER}\n.*\n\n")


class AuditIssue:
    """This finds and writes the audit issue, about `subject` if that is another repository."""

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
