"""Read and write issues on GitHub, with their labels and comments."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from typing import Any, Literal
from urllib.parse import quote

from bot.forge.errors import ForgeError, NotFound
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Node, RestComment
from bot.forge.http import body_of
from bot.forge.shapes import IssueShape, Shape, Text, Time, issue_changes, read, timestamp
from bot.forge.values import Comment, Issue, Label, User

# What GitHub gives a label that it creates because someone applied it.
DEFAULT_COLOUR = "ededed"

LAST_EDIT = "query($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt } } }"


class _Applied(Shape):
    name: str
    color: str = ""
    description: Text = ""


class _Labelled(Shape):
    labels: list[_Applied]


class _Edited(Node):
    last_edited_at: Time | None


class Issues:
    def __init__(self, repo: RepoClient) -> None:
        self._repo = repo
        self._node_ids: dict[int, str] = {}

    def issue(self, number: int) -> Issue:
        path = self._path(number)
        response = self._repo.api.send("GET", path)
        issue = body_of(IssueShape, response).value()
        # A redirect leads to this repository under a new name, or to where the issue was moved.
        was_redirected = not response.url.path.endswith(path)
        if was_redirected and not issue.url.startswith(f"{self._repo.describe().url}/"):
            raise NotFound(f"Issue {number} was transferred to another repository")
        return issue

    def issues(
        self,
        *,
        state: Literal["open", "all"],
        since: datetime | None = None,
        author: User | None = None,
    ) -> list[Issue]:
        # Oldest first, so that a new issue does not shift the pages.
        params = {"state": state, "sort": "created", "direction": "asc"}
        if since:
            params["since"] = timestamp(since)
        if author:
            params["creator"] = author.login
        listed = self._repo.api.each(IssueShape, f"{self._repo.path}/issues", **params)
        found = {each.number: each.value() for each in listed}
        return [
            issue
            for _, issue in sorted(found.items())
            if not issue.is_pull and (author is None or issue.author.id == author.id)
        ]

    def create_issue(self, title: str, body: str, labels: Collection[Label] = ()) -> Issue:
        fields = {"title": title, "body": body, "labels": [label.name for label in labels]}
        response = self._repo.api.write("POST", f"{self._repo.path}/issues", fields)
        self._colour_new_labels(labels, body_of(_Labelled, response).labels)
        return body_of(IssueShape, response).value()

    def edit_issue(
        self,
        number: int,
        *,
        title: str | None = None,
        body: str | None = None,
        is_open: bool | None = None,
    ) -> None:
        if changes := issue_changes(title, body, is_open):
            self._repo.api.write("PATCH", self._path(number), changes)

    def add_labels(self, number: int, labels: Collection[Label]) -> None:
        if labels:
            fields = {"labels": [label.name for label in labels]}
            response = self._repo.api.write("POST", self._path(number, "labels"), fields)
            self._colour_new_labels(labels, body_of(list[_Applied], response))

    def remove_label(self, number: int, name: str) -> None:
        try:
            self._repo.api.write("DELETE", self._path(number, "labels", quote(name, safe="")))
        except NotFound:
            self._repo.describe()

    def comments(self, number: int) -> list[Comment]:
        return [each.value() for each in self._comments(self._path(number, "comments"))]

    def recent_comments(self, since: datetime) -> list[tuple[int, Comment]]:
        listed = self._comments(self._path("comments"), since=timestamp(since))
        return [(each.number, each.value()) for each in listed]

    def was_edited(self, comment: Comment) -> bool:
        # REST's two times can differ with no edit, and be equal after one in the first second.
        api = self._repo.api
        node_id = self._node_ids.get(comment.id)
        if node_id is None:
            node_id = api.get(RestComment, self._path("comments", comment.id)).node_id
        node = api.graphql(LAST_EDIT, {"id": node_id}).whole().get("node")
        return read(_Edited, node).last_edited_at is not None

    def create_comment(self, number: int, body: str) -> Comment:
        response = self._repo.api.write("POST", self._path(number, "comments"), {"body": body})
        return body_of(RestComment, response).value()

    def edit_comment(self, comment_id: int, body: str) -> None:
        self._repo.api.write("PATCH", self._path("comments", comment_id), {"body": body})

    def delete_comment(self, comment_id: int) -> None:
        self._repo.api.write("DELETE", self._path("comments", comment_id))

    def _path(self, *parts: int | str) -> str:
        return "/".join((self._repo.path, "issues", *map(str, parts)))

    def _comments(self, path: str, **params: Any) -> list[RestComment]:
        found = {each.id: each for each in self._repo.api.each(RestComment, path, **params)}
        self._node_ids.update({each.id: each.node_id for each in found.values()})
        return sorted(found.values(), key=lambda each: each.id)

    def _colour_new_labels(self, labels: Collection[Label], applied: list[_Applied]) -> None:
        """Colour the labels that GitHub has just created, which saves asking for them first."""
        bare = {
            each.name for each in applied if each.color == DEFAULT_COLOUR and not each.description
        }
        for label in labels:
            if label.name in bare:
                path = f"{self._repo.path}/labels/{quote(label.name, safe='')}"
                look = {"color": label.colour.lstrip("#"), "description": label.description[:100]}
                # The label is on. Its look is tried again when it is next applied.
                with suppress(ForgeError):
                    self._repo.api.write("PATCH", path, look)
