"""Read every text that going public would show, with its edit history."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import unquote

from bot.forge.errors import NotFound, Refused
from bot.forge.exposure import Attachment, ForgeText, Revision, TextKind, Unread
from bot.forge.github.api import in_batches
from bot.forge.github.graphql_pages import Connection
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import ACTOR, Actor, Named, Node, Page, RestComment
from bot.forge.shapes import (
    Author,
    Described,
    Shape,
    Text,
    Time,
    described_texts,
    own_description,
    read,
    timestamp,
)
from bot.forge.values import Focus

NODES_A_QUERY = 100
FOCUSED: dict[Focus, tuple[str, ...]] = {
    "code": (),
    "issue": ("issues",),
    "pull": ("pull requests and reviews",),
    "comment": ("comments",),
    "review_comment": ("review comments",),
}

WRITTEN = f"id url body createdAt updatedAt lastEditedAt author {ACTOR}"
THREAD = f"{WRITTEN} number title labels(first: 100) {{ nodes {{ name }} }}"
EDITS = Connection("Comment", "userContentEdits", "editedAt diff")
HISTORIES = (
    f"query($ids: [ID!]!) {{ nodes(ids: $ids) {{ id ... on Comment {{ {EDITS.first_page} }} }} }}"
)
ISSUE_TITLES = Connection(
    "Issue",
    "timelineItems",
    "... on RenamedTitleEvent { previousTitle }",
    "itemTypes: [RENAMED_TITLE_EVENT]",
)
PULL_TITLES = replace(ISSUE_TITLES, owner="PullRequest")
REVIEWS = Connection(
    "PullRequest",
    "reviews",
    f"{WRITTEN} key: fullDatabaseId",
    # A pending review is shown to its author alone.
    "states: [APPROVED, CHANGES_REQUESTED, COMMENTED, DISMISSED]",
    size=30,
)
REPLIES = Connection("DiscussionComment", "replies", f"{WRITTEN} key: databaseId", size=10)
ANSWERS = Connection("Discussion", "comments", f"{REPLIES.selection} {REPLIES.first_page}", size=20)
ISSUES = Connection("Repository", "issues", f"{THREAD} {ISSUE_TITLES.first_page}", size=50)
PULLS = Connection(
    "Repository", "pullRequests", f"{THREAD} {PULL_TITLES.first_page} {REVIEWS.first_page}", size=25
)
DISCUSSIONS = Connection("Repository", "discussions", f"{THREAD} {ANSWERS.first_page}", size=10)


class _Written(Node):
    id: str
    url: str
    body: Text
    created_at: Time
    updated_at: Time
    last_edited_at: Time | None
    author: Actor
    key: int | None = None
    number: int = 0
    title: Text = ""
    labels: Page[Named] | None = None


class _Renamed(Node):
    previous_title: str


class _Edit(Node):
    edited_at: Time
    # The whole body as it was after this edit. Null once someone deleted the revision.
    diff: str | None


class _Asset(Shape):
    id: int
    url: str
    name: str
    state: str
    size: int
    created_at: Time
    updated_at: Time


class _Release(Shape):
    id: int
    html_url: str
    author: Author
    name: Text = ""
    body: Text = ""
    draft: bool
    created_at: Time
    published_at: Time | None = None
    updated_at: Time | None = None
    assets: list[_Asset]


@dataclass(frozen=True, slots=True)
class _TextNode:
    text: ForgeText
    # Set if it may have earlier revisions.
    node_id: str | None = None


class TextReader:
    def __init__(self, repo: RepoClient, since: datetime | None, focus: Focus) -> None:
        self._repo = repo
        self._focus = focus
        # GitHub's times are whole seconds.
        self._since = since.replace(microsecond=0) if since else None

    def __iter__(self) -> Iterator[ForgeText | Unread]:
        repository = self._repo.info()
        since = {"since": timestamp(self._since)} if self._since else {}
        parts: dict[str, Callable[[], Iterator[_TextNode]]] = {
            "issues": self._issues,
            "pull requests and reviews": self._pulls,
            "comments": partial(self._comments, "comment", "comment", "issues/comments", since),
            "review comments": partial(self._review_comments, since),
            # GitHub can neither filter nor sort these two by change, so they are listed whole.
            "commit comments": partial(
                self._comments, "commit_comment", "commit_comment", "comments", {}
            ),
            "releases": self._releases,
        }
        yield from own_description(repository)
        if repository.has_issues or self._repo.has_pull_requests:
            parts["milestones"] = partial(self._described, "milestone", state="all")
            parts["labels"] = partial(self._described, "label")
        if repository.has_discussions:
            parts["discussions"] = self._discussions
        if self._focus:
            parts = {what: parts[what] for what in FOCUSED[self._focus]}
        for what, reader in parts.items():
            try:
                found = reader()
                while batch := list(islice(found, NODES_A_QUERY)):
                    yield from self._completed(batch, what)
            except Refused as error:
                yield Unread(what, str(error))

    def _issues(self) -> Iterator[_TextNode]:
        for node in ISSUES.updated_since(self._repo, self._since):
            yield self._thread("issue", node, ISSUE_TITLES)

    def _pulls(self) -> Iterator[_TextNode]:
        for node in PULLS.updated_since(self._repo, self._since):
            pull = self._thread("pull", node, PULL_TITLES)
            yield pull
            for review in REVIEWS.of_node(self._repo.api, node):
                yield _from_node("review", "review", review, pull.text.number)

    def _discussions(self) -> Iterator[_TextNode]:
        api = self._repo.api
        for node in DISCUSSIONS.updated_since(self._repo, self._since):
            discussion = _from_node("discussion", "discussion", node)
            yield discussion
            for answer in ANSWERS.of_node(api, node):
                for each in (answer, *REPLIES.of_node(api, answer)):
                    number = discussion.text.number
                    yield _from_node("discussion", "discussion_comment", each, number)

    def _thread(self, kind: TextKind, node: Mapping[str, Any], titles: Connection) -> _TextNode:
        found = _from_node(kind, kind, node)
        renamings = titles.of_node(self._repo.api, node)
        earlier = tuple(read(_Renamed, each).previous_title for each in renamings)
        return replace(found, text=replace(found.text, earlier_titles=earlier))

    def _comments(
        self, kind: TextKind, prefix: str, route: str, params: Mapping[str, str]
    ) -> Iterator[_TextNode]:
        for each in self._repo.api.each(RestComment, f"{self._repo.path}/{route}", **params):
            if self._is_recent(each.updated_at):
                text = ForgeText(
                    kind=kind,
                    id=f"{prefix}/{each.id}",
                    number=each.number,
                    url=each.html_url,
                    author=each.user.value(),
                    created_at=each.created_at,
                    updated_at=each.updated_at,
                    body=each.body,
                )
                # Equal times do not rule out an edit within the first second.
                yield _TextNode(text, each.node_id)

    def _review_comments(self, params: Mapping[str, str]) -> Iterator[_TextNode]:
        try:
            yield from self._comments("review", "review_comment", "pulls/comments", params)
        except NotFound:
            if self._repo.has_pull_requests:
                raise

    def _releases(self) -> Iterator[_TextNode]:
        for release in self._repo.api.each(_Release, f"{self._repo.path}/releases"):
            # `created_at` is the date of the tag's commit, not of the release.
            published = release.published_at or release.created_at
            changed = max(release.updated_at or published, published)
            changed = max([changed, *(asset.updated_at for asset in release.assets)])
            # Only writers see a draft. An older server does not say when notes were edited.
            if release.draft or (release.updated_at and not self._is_recent(changed)):
                continue
            assets = tuple(
                # An asset's content never changes: replacing it gives a new id.
                Attachment(f"asset/{each.id}", each.url, each.name, each.size, each.created_at)
                for each in release.assets
                # What a failed upload leaves behind is empty, and cannot be downloaded.
                if each.state != "starter"
            )
            yield _TextNode(
                ForgeText(
                    kind="release",
                    id=f"release/{release.id}",
                    number=0,
                    url=release.html_url,
                    author=release.author.value(),
                    created_at=published,
                    updated_at=changed,
                    body=release.body,
                    title=release.name,
                    attachments=assets,
                )
            )

    def _described(self, kind: TextKind, **query: str) -> Iterator[_TextNode]:
        items = self._repo.api.each(Described, f"{self._repo.path}/{kind}s", **query)
        return map(_TextNode, described_texts(self._repo.info(), kind, items))

    def _is_recent(self, when: datetime) -> bool:
        return self._since is None or when >= self._since

    def _completed(self, batch: list[_TextNode], what: str) -> Iterator[ForgeText | Unread]:
        histories: dict[str, list[Revision]] = {}
        try:
            histories = self._histories([each.node_id for each in batch if each.node_id])
        except Refused as error:
            yield Unread(f"the edit history of {what}", str(error))
        for found in batch:
            revisions = histories.get(found.node_id or "", [])
            if revisions and revisions[-1].body == found.text.body:
                revisions = revisions[:-1]
            text = replace(found.text, earlier_bodies=tuple(revisions))
            yield replace(text, attachments=text.attachments + self._linked_files(text))

    def _histories(self, node_ids: list[str]) -> dict[str, list[Revision]]:
        if not node_ids:
            return {}
        api = self._repo.api

        def ask(ids: Sequence[str]) -> list[Any]:
            # One that is missing was deleted since it was listed.
            data = api.graphql(HISTORIES, {"ids": ids}).whole(allow_missing=True)
            return read(list[Any], data.get("nodes"))

        histories = {}
        for node_id, node in zip(node_ids, in_batches(ask, node_ids), strict=False):
            edits = [read(_Edit, each) for each in EDITS.of_node(api, node)] if node else []
            # They come newest first, and only that order tells two edits of one second apart.
            edits.reverse()
            histories[node_id] = [
                Revision(edit.edited_at, edit.diff)
                for edit in sorted(edits, key=lambda edit: edit.edited_at)
                if edit.diff is not None
            ]
        return histories

    def _linked_files(self, text: ForgeText) -> tuple[Attachment, ...]:
        """Find attached files by their addresses in a text, since no API lists them."""
        root = re.escape(self._repo.api.client.web_url)
        # The older form of address keeps the name that the repository had then.
        places = r"user-attachments|[\w.-]+/[\w.-]+"
        link = re.compile(rf"{root}/(?:{places})/files/(\d+)/([^\s()<>\[\]\"'`?#]*\w)", re.I)
        files = {
            match[1]: Attachment(f"file/{match[1]}", match[0], unquote(match[2]))
            for body in (*(each.body for each in text.earlier_bodies), text.body)
            for match in link.finditer(body)
        }
        return tuple(files.values())


def _from_node(kind: TextKind, prefix: str, node: Mapping[str, Any], number: int = 0) -> _TextNode:
    written = read(_Written, node)
    text = ForgeText(
        kind=kind,
        id=f"{prefix}/{written.key or written.number or written.id}",
        number=number or written.number,
        url=written.url,
        author=written.author.value(),
        created_at=written.created_at,
        updated_at=written.updated_at,
        body=written.body,
        title=written.title,
        labels=frozenset(each.name for each in (written.labels.nodes if written.labels else ())),
    )
    return _TextNode(text, written.id if written.last_edited_at else None)
