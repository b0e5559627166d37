"""Read and write issues on Gitea, with their labels and comments."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import datetime
from typing import Literal

from bot.forge.errors import Refused, Unavailable
from bot.forge.gitea.feed import Feed
from bot.forge.gitea.repo_client import RepoClient
from bot.forge.gitea.shapes import GiteaComment
from bot.forge.shapes import CommentShape, IssueShape, LabelShape, Many, issue_changes, timestamp
from bot.forge.values import Comment, Issue, Label, User


class Issues:
    def __init__(self, repo: RepoClient) -> None:
        self._repo = repo
        # Removing a label takes its id, which reading the issue has usually told.
        self._known_labels: dict[int, list[LabelShape]] = {}

    def issue(self, number: int) -> Issue:
        answer = self._repo.get(IssueShape, f"/issues/{number}")
        self._known_labels[number] = answer.labels
        return answer.value()

    def issues(
        self,
        *,
        state: Literal["open", "all"],
        since: datetime | None = None,
        author: User | None = None,
    ) -> list[Issue]:
        query = changed_since(since) | ({"created_by": author.login} if author else {})
        found = self._repo.pages(IssueShape, "/issues", type="issues", state=state, **query)
        issues = [answer.value() for answer in found if not author or answer.user.id == author.id]
        return sorted(issues, key=lambda issue: issue.number)

    def create_issue(self, title: str, body: str, labels: Collection[Label] = ()) -> Issue:
        issue = {"title": title, "body": body, "labels": self._label_ids(labels)}
        return self._repo.call(IssueShape, "POST", "/issues", json=issue).value()

    def edit_issue(
        self,
        number: int,
        *,
        title: str | None = None,
        body: str | None = None,
        is_open: bool | None = None,
    ) -> None:
        if changes := issue_changes(title, body, is_open):
            self._repo.write("PATCH", f"/issues/{number}", **changes)

    def add_labels(self, number: int, labels: Collection[Label]) -> None:
        if not labels:
            return
        # By name first, which also finds the organisation's. An unknown name is silently skipped.
        shown = self._add(number, [label.name for label in labels])
        if lacking := [label for label in labels if label.name not in shown]:
            self._add(number, self._label_ids(lacking))

    def remove_label(self, number: int, name: str) -> None:
        # A remembered id is refused if its label has been deleted since.
        with suppress(Refused):
            if self._remove(number, name, self._known_labels.pop(number, [])):
                return
        self._remove(number, name, self._repo.get(Many[LabelShape], f"/issues/{number}/labels"))

    def comments(self, number: int) -> list[Comment]:
        try:
            # This list is never paged.
            found = self._repo.get(Many[CommentShape], f"/issues/{number}/comments")
        except Unavailable:
            # Gitea answers 500 here for an issue that does not exist. Reading that raises NotFound.
            self.issue(number)
            raise
        return [answer.value() for answer in found]

    def recent_comments(self, since: datetime) -> list[tuple[int, Comment]]:
        found = self._repo.pages(GiteaComment, "/issues/comments", **changed_since(since))
        return [(answer.number, answer.value()) for answer in found]

    def was_edited(self, comment: Comment) -> bool:
        if comment.updated_at != comment.created_at:
            return True
        return Feed(self._repo).replaced_start(comment) is not None

    def create_comment(self, number: int, body: str) -> Comment:
        route = f"/issues/{number}/comments"
        return self._repo.call(CommentShape, "POST", route, json={"body": body}).value()

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._repo.write("PATCH", f"/issues/comments/{comment_id}", body=body)

    def delete_comment(self, comment_id: int) -> None:
        self._repo.write("DELETE", f"/issues/comments/{comment_id}")

    def _add(self, number: int, labels: list[str] | list[int]) -> set[str]:
        route = f"/issues/{number}/labels"
        shown = self._repo.call(Many[LabelShape], "POST", route, json={"labels": labels})
        self._known_labels[number] = shown
        return {label.name for label in shown}

    def _remove(self, number: int, name: str, shown: Iterable[LabelShape]) -> bool:
        ids = [label.id for label in shown if label.name == name]
        for label_id in ids:
            self._repo.write("DELETE", f"/issues/{number}/labels/{label_id}")
        return bool(ids)

    def _label_ids(self, labels: Collection[Label]) -> list[int]:
        if not labels:
            return []
        with self._repo.cache.creating_labels:
            ids = {label.name: label.id for label in self._repo.pages(LabelShape, "/labels")}
            for label in labels:
                if label.name not in ids:
                    ids[label.name] = self._create_label(label)
        return [ids[label.name] for label in labels]

    def _create_label(self, label: Label) -> int:
        fields = {"name": label.name, "color": label.colour, "description": label.description}
        return self._repo.call(LabelShape, "POST", "/labels", json=fields).id


def changed_since(since: datetime | None) -> dict[str, str]:
    return {"since": timestamp(since)} if since else {}
