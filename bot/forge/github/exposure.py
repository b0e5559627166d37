"""Read what a GitHub repository would show if it went public."""

import base64
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from datetime import datetime
from itertools import takewhile

from bot.forge import http
from bot.forge.errors import NotFound, Refused
from bot.forge.exposure import Attachment, ForgeText, Fork, Forks, GitRemote, Unread
from bot.forge.github.api import Api
from bot.forge.github.graphql_pages import Connection
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Node, Oid
from bot.forge.github.texts import TextReader
from bot.forge.protocol import Call
from bot.forge.shapes import Shape, Time, read
from bot.forge.values import Focus

FORCE_PUSHES = Connection(
    "PullRequest",
    "timelineItems",
    "... on HeadRefForcePushedEvent { createdAt beforeCommit { oid } }",
    "itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]",
)
PULLS = Connection("Repository", "pullRequests", f"id updatedAt {FORCE_PUSHES.first_page}", size=50)


class _Activity(Shape):
    before: str
    timestamp: Time


class _ForcePush(Node):
    created_at: Time
    # Null once GitHub has collected the commit.
    before_commit: Oid | None


class _Fork(Shape):
    html_url: str
    created_at: Time


class _EventPayload(Shape):
    forkee: _Fork | None = None


class _RepoEvent(Shape):
    created_at: Time
    payload: _EventPayload


class GitHubExposure:
    shows_revisions = True
    may_hide_pushes = False
    not_readable = (
        "Actions logs and artifacts",
        "the output of checks",
        "images and videos attached to texts",
        "earlier titles of discussions",
        "projects and packages",
        "draft releases, and the wiki, issues, pull requests or discussions while switched off",
        "unreachable commits that no API names",
    )

    def __init__(self, repo: RepoClient) -> None:
        self._repo = repo

    def code_remote(self) -> GitRemote:
        return self._remote(".git")

    def wiki_remote(self) -> GitRemote | None:
        if not self._repo.info().has_wiki:
            return None
        try:
            self._probe(".wiki.git")
        except NotFound:
            # Git says the same of what the token may not read, and the code needs the same right.
            self._probe(".git")
            return None
        return self._remote(".wiki.git")

    def dropped_commits(self, since: datetime | None) -> Iterator[str | Unread]:
        since = since.replace(microsecond=0) if since else None
        self._repo.info()
        sources = {
            "force-pushed commits": self._activity("force_push", since),
            "commits of deleted branches": self._activity("branch_deletion", since),
            # A fork's pushes are in no activity of this repository.
            "force-pushed commits of pull requests": self._pull_force_pushes(since),
        }
        seen: set[str] = set()
        for what, commits in sources.items():
            try:
                for commit in commits:
                    if commit.strip("0") and commit not in seen:
                        seen.add(commit)
                        yield commit
            except Refused as error:
                yield Unread(what, str(error))

    def came_without_a_push(self, commit: str) -> bool:
        return False

    def texts(self, since: datetime | None, focus: Focus = "") -> Iterator[ForgeText | Unread]:
        return iter(TextReader(self._repo, since, focus))

    @contextmanager
    def download(self, attachment: Attachment) -> Iterator[Iterator[bytes]]:
        api = self._repo.api

        def stream(stack: ExitStack, token: str, statuses: list[int]) -> Iterator[bytes]:
            def observe(call: Call) -> None:
                statuses.append(call.status)
                api.client.observe(replace(call, installation=api.installation))

            api.client.limits.admit(api.installation)
            # Release assets are on the API's host, and attached files on the site's.
            on_site = http.same_origin(attachment.url, api.client.web_url)
            return stack.enter_context(
                http.download(
                    api.client.http,
                    attachment.url,
                    origin=api.client.web_url if on_site else api.client.api_url,
                    authorization=f"Bearer {token}",
                    accept="application/octet-stream",
                    observe=observe,
                )
            )

        with ExitStack() as stack:
            token, statuses = api.token(), list[int]()
            try:
                chunks = stream(stack, token, statuses)
            except Refused:
                if statuses != [401] or not api.renew(token):
                    raise
                chunks = stream(stack, api.token(), [])
            is_page = attachment.name.lower().endswith((".htm", ".html"))
            yield chunks if is_page or attachment.size is not None else _no_web_page(chunks)

    def forks(self, since: datetime) -> Forks:
        api, path = self._repo.api, self._repo.path
        since = since.replace(microsecond=0)
        newest_first = api.each(_Fork, f"{path}/forks", sort="newest")
        forks = list(takewhile(lambda fork: fork.created_at >= since, newest_first))
        # Going private detaches the public forks. The events still name them, if late.
        events = api.each(_RepoEvent, f"{path}/events")
        recent = takewhile(lambda event: event.created_at >= since, events)
        forks += [event.payload.forkee for event in recent if event.payload.forkee]
        found = {fork.html_url: Fork(fork.html_url, fork.created_at) for fork in forks}
        return Forks(sorted(found.values(), key=lambda fork: fork.created_at), may_be_late=True)

    def open_to_anonymous(self) -> tuple[str, ...]:
        return ()

    def _remote(self, suffix: str) -> GitRemote:
        api = self._repo.api
        url = f"{api.client.web_url}/{self._repo.info().full_name}{suffix}"
        return GitRemote(url, _basic(api.token()))

    def _probe(self, suffix: str) -> None:
        """Ask for a repository's refs as git would. No API tells whether a wiki has a page."""
        _refs(self._repo.api, self._repo.info().full_name + suffix)

    def _activity(self, kind: str, since: datetime | None) -> Iterator[str]:
        path = f"{self._repo.path}/activity"
        for each in self._repo.api.each(_Activity, path, activity_type=kind, direction="desc"):
            if since and each.timestamp < since:
                return
            yield each.before

    def _pull_force_pushes(self, since: datetime | None) -> Iterator[str]:
        for pull in PULLS.updated_since(self._repo, since):
            for node in FORCE_PUSHES.of_node(self._repo.api, pull):
                push = read(_ForcePush, node)
                if push.before_commit and (since is None or push.created_at >= since):
                    yield push.before_commit.oid


def wiki_refs(api: Api, full_name: str) -> str:
    """Give a wiki's refs as git lists them, or nothing if it has no page. This costs no call."""
    try:
        return _refs(api, f"{full_name}.wiki.git")
    except NotFound:
        return ""


def _refs(api: Api, path: str) -> str:
    url = f"{api.client.web_url}/{path}/info/refs?service=git-upload-pack"
    listing = http.checked(api.send("GET", url, scheme=_basic)).text
    # The server's capabilities follow a NUL, and may name the session.
    return re.sub("\0.*", "", listing)


def _no_web_page(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Refuse a web page, so that a sign-in page cannot pass for a harmless file."""
    first = next(chunks, b"")
    if first[:200].lstrip().lower().startswith(b"<!doctype html"):
        raise Refused("A web page arrived in place of the attachment")
    yield first
    yield from chunks


def _basic(token: str) -> str:
    return "Basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()
