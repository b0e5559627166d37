"""Find and write the `Publication audit` issue. The bot's first post there is its body."""

import re
from functools import cached_property

from bot.contract.text import normalise
from bot.forge.values import Comment, Issue
from bot.jobs.comments import own_comments, upsert_comment
from bot.jobs.context import RepoContext
from bot.views.post_markers import marker_of, with_marker

TITLE = "Publication audit"
_STATUS_MARKER = "<!-- onrecord:status -->"
_STATUS = re.compile(rf"{_STATUS_MARKER}\n.*\n\n")


class AuditIssue:
    """This finds and writes the audit issue, about `subject` if that is another repository."""

    def __init__(self, context: RepoContext, subject: RepoContext | None = None) -> None:
        self._context = context
        self._prefix = f"alert-{subject.key.id}:" if subject else "audit:"
        self._title = f"{TITLE}: {subject.info.full_name}" if subject else TITLE

    def is_audit_issue(self, issue: Issue) -> bool:
        has_marker = (marker_of(issue.body) or "").startswith(self._prefix)
        return has_marker and self._context.is_own_post(issue.author, issue.body)

    @cached_property
    def threads(self) -> list[tuple[Issue, list[Comment]]]:
        """List the audit issues with their comments. Only two bots racing can make a second."""
        context = self._context
        if not context.info.has_issues:
            return []
        issues = filter(
            self.is_audit_issue, context.api.issues(state="all", author=context.bot.forge.me())
        )
        return [(it, context.api.comments(it.number) if it.comment_count else []) for it in issues]

    def has(self, kind: str) -> bool:
        return any(
            marker_of(issue.body) == self._prefix + kind
            or own_comments(self._context, comments, kind)
            for issue, comments in self.threads
        )

    def post(self, kind: str, text: str, *, may_start: bool = True, reopens: bool = False) -> int:
        """Create or update the one post of this kind, and return the issue's number, or 0."""
        context, body = self._context, with_marker(self._prefix + kind, text)
        with context.store.lock("guard-issue"):
            self.__dict__.pop("threads", None)
            is_new = not self.has(kind)
            if is_new and not may_start:
                return 0
            if not self.threads:
                return context.api.create_issue(self._title, body).number
            issue, comments = self.threads[0]
            # This comes first, since a retry would not know that it was left undone.
            if reopens and not issue.is_open and (is_new or context.is_public):
                context.api.edit_issue(issue.number, is_open=True)
            if marker_of(issue.body) != self._prefix + kind:
                upsert_comment(context, issue.number, comments, kind, text)
            elif _STATUS.sub("", normalise(issue.body)).strip() != normalise(body).strip():
                context.api.edit_issue(issue.number, body=body)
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
