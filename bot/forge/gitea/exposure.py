"""Read what a Gitea repository would show if it went public."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import chain

from bot.forge import http
from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.exposure import Attachment, ForgeText, Fork, Forks, GitRemote, Push, Unread
from bot.forge.gitea.feed import Feed
from bot.forge.gitea.repo_client import RepoClient
from bot.forge.gitea.shapes import BRIEF, DatedCommit
from bot.forge.gitea.texts import Texts, changed_issues, or_unread, timeline
from bot.forge.shapes import Shape, Time
from bot.forge.values import Focus

COMMIT_ID = re.compile(r"\b[0-9a-f]{40,64}\b")
_GIT_ERROR = re.compile(rb"[0-9a-f]{4}ERR ")
# Gitea takes no longer than this to make the first commit of a new repository.
_FIRST_COMMIT_WITHIN = timedelta(minutes=1)
ANONYMOUS_PROBES = {"code": "/branches", "issues": "/issues", "wiki": "/wiki/pages"}


class _Fork(Shape):
    html_url: str
    created_at: Time


class GiteaExposure:
    shows_revisions = False
    # The feed leaves out users who hide their activity or have a private profile.
    may_hide_pushes = True
    not_readable = (
        "the edit history of issues, pull requests and comments",
        "the logs and artifacts of Actions",
        "packages and project boards",
        "draft releases, and the issues, pull requests, releases or wiki while switched off",
        "unreachable commits that no webhook, activity feed or pull request has named",
    )

    def __init__(self, repo: RepoClient) -> None:
        self._repo = repo
        self._client = repo.client

    def code_remote(self) -> GitRemote:
        return self._remote(".git")

    def wiki_remote(self) -> GitRemote | None:
        if not self._repo.info.holds_wiki:
            return None
        # Git is asked, because the API answers 404 both for no page and for no permission.
        path = f"{self._repo.web_path}.wiki.git/info/refs"
        refs = self._client.send("GET", path, params={"service": "git-upload-pack"})
        # From Gitea 1.26 on, git fails for a wiki that has never had a page.
        has_failed = refs.status_code == 500 or _GIT_ERROR.search(refs.content)
        if has_failed and self._repo.send("GET", "/wiki/pages").status_code == 404:
            return None
        if b"# service=git-upload-pack" not in http.checked(refs).content or has_failed:
            raise Unavailable(f"GET {path} was not answered by git")
        return self._remote(".wiki.git") if b" refs/" in refs.content else None

    def dropped_commits(self, since: datetime | None) -> Iterator[str | Push | Unread]:
        seen: set[str | Push | Unread] = set()
        for found in chain(
            or_unread("the activity feed", Feed(self._repo).past_tips(since)),
            or_unread("the pushes to pull requests", self._past_pull_heads(since)),
        ):
            if found not in seen:
                seen.add(found)
                yield found

    def came_without_a_push(self, commit: str) -> bool:
        info = self._repo.info
        if info.mirror:
            return True
        try:
            found = self._repo.get(DatedCommit, f"/git/commits/{commit}", **BRIEF)
        except NotFound:
            return False
        age = found.commit.committer.date - info.created_at
        if (info.fork or info.original_url) and age <= timedelta():
            return True
        return not found.parents and timedelta() <= age <= _FIRST_COMMIT_WITHIN

    def texts(self, since: datetime | None, focus: Focus = "") -> Iterator[ForgeText | Unread]:
        return iter(Texts(self._repo, since))

    @contextmanager
    def download(self, attachment: Attachment) -> Iterator[Iterator[bytes]]:
        with self._client.download(attachment.url) as chunks:
            yield _of_size(chunks, attachment.size)

    def forks(self, since: datetime) -> Forks:
        # A fork turns private with its parent, and is then listed only to those who may read it.
        visible = list(self._repo.pages(_Fork, "/forks"))
        recent = (fork for fork in visible if fork.created_at >= since.replace(microsecond=0))
        hidden = max(0, self._repo.refresh().forks_count - len(visible))
        return Forks([Fork(fork.html_url, fork.created_at) for fork in recent], hidden)

    def open_to_anonymous(self) -> tuple[str, ...]:
        if self._repo.info.visibility == "public":
            return ()
        return tuple(part for part, route in ANONYMOUS_PROBES.items() if self._is_open(route))

    def _is_open(self, route: str) -> bool:
        response = self._repo.send("GET", route, anonymous=True, params={"limit": 1})
        try:
            content_type: str = http.checked(response).headers.get("content-type", "")
        except Refused:
            return False
        # A proxy's sign-in page is a 200 too.
        return content_type.startswith("application/json")

    def _past_pull_heads(self, since: datetime | None) -> Iterator[str]:
        """List the earlier heads of pull requests. A fork's pushes are not in this feed."""
        if self._repo.info.holds_pulls:
            for pull in changed_issues(self._repo, "pulls", since):
                for entry in timeline(self._repo, pull.number):
                    if entry.type == "pull_push":
                        yield from COMMIT_ID.findall(entry.body)

    def _remote(self, suffix: str) -> GitRemote:
        url = f"{self._client.root}{self._repo.web_path}{suffix}"
        return GitRemote(url, self._client.git_authorization)


def _of_size(chunks: Iterator[bytes], size: int | None) -> Iterator[bytes]:
    """Check a download's size, so that a sign-in page cannot pass for a harmless file."""
    received = 0
    for chunk in chunks:
        received += len(chunk)
        yield chunk
    if size is not None and received != size:
        raise Refused(f"An attachment of {size} bytes arrived as {received}")
