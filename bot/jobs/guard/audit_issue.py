"""The `Publication audit` issue. The guard's first post there is its body."""

from functools import cached_property

from bot.contract.text import normalise
from bot.forge.values import Comment, Issue
from bot.jobs.comments import keep_comment, own_comments
from bot.jobs.context import Visit
from bot.views.markers import marked, marker_of

TITLE = "Publication audit"


class AuditIssue:
    """`subject` is another repository, if this one takes its alerts."""

    def __init__(self, visit: Visit, subject: Visit | None = None) -> None:
        self._visit = visit
        self._prefix = f"alert-{subject.key.id}:" if subject else "audit:"
        self._title = f"{TITLE}: {subject.repository.full_name}" if subject else TITLE

    def is_it(self, issue: Issue) -> bool:
        is_marked = (marker_of(issue.body) or "").startswith(self._prefix)
        return is_marked and self._visit.wrote(issue.author, issue.body)

    @cached_property
    def threads(self) -> list[tuple[Issue, list[Comment]]]:
        """One at most, unless two bots without a common database have each opened it."""
        visit = self._visit
        if not visit.repository.has_issues:
            return []
        issues = filter(self.is_it, visit.repo.issues(state="all", author=visit.bot.forge.me()))
        return [(it, visit.repo.comments(it.number) if it.comment_count else []) for it in issues]

    def has(self, kind: str) -> bool:
        return any(
            marker_of(issue.body) == self._prefix + kind
            or own_comments(self._visit, comments, kind)
            for issue, comments in self.threads
        )

    def post(self, kind: str, text: str, *, may_start: bool = True, reopens: bool = False) -> None:
        """Leaves one post of this kind, saying this."""
        visit, body = self._visit, marked(self._prefix + kind, text)
        with visit.notes.lock("guard-issue"):
            self.__dict__.pop("threads", None)
            is_new = not self.has(kind)
            if is_new and not may_start:
                return
            if not self.threads:
                visit.repo.create_issue(self._title, body)
                return
            issue, comments = self.threads[0]
            if marker_of(issue.body) != self._prefix + kind:
                # First, since a retry would not know that it was left undone.
                if is_new and reopens and not issue.is_open:
                    visit.repo.edit_issue(issue.number, is_open=True)
                keep_comment(visit, issue.number, comments, kind, text)
            elif normalise(issue.body).strip() != normalise(body).strip():
                visit.repo.edit_issue(issue.number, body=body)
