"""The `Publication audit` issue. The guard's first post there is its body."""

from functools import cached_property

from bot.contract.text import normalise
from bot.forge.values import Comment, Issue
from bot.jobs.comments import own_comments, upsert_comment
from bot.jobs.context import RepoContext
from bot.views.post_markers import marker_of, with_marker

TITLE = "Publication audit"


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

    def post(self, kind: str, text: str, *, may_start: bool = True, reopens: bool = False) -> None:
        """Create or update the one post of this kind."""
        context, body = self._context, with_marker(self._prefix + kind, text)
        with context.store.lock("guard-issue"):
            self.__dict__.pop("threads", None)
            is_new = not self.has(kind)
            if is_new and not may_start:
                return
            if not self.threads:
                context.api.create_issue(self._title, body)
                return
            issue, comments = self.threads[0]
            if marker_of(issue.body) != self._prefix + kind:
                # First, since a retry would not know that it was left undone.
                if is_new and reopens and not issue.is_open:
                    context.api.edit_issue(issue.number, is_open=True)
                upsert_comment(context, issue.number, comments, kind, text)
            elif normalise(issue.body).strip() != normalise(body).strip():
                context.api.edit_issue(issue.number, body=body)
