"""Read branches, trees, blobs and pull requests on Gitea, and work out merge bases."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import datetime
from itertools import count
from typing import Annotated, Any, TypeVar
from urllib.parse import quote

from pydantic import BeforeValidator

from bot.forge import http
from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.gitea.repo_client import RepoClient
from bot.forge.gitea.shapes import BRIEF, Commit, DatedCommit, GiteaPull, ObjectId
from bot.forge.shapes import Many, ReviewShape, Shape, verdicts
from bot.forge.values import Branch, Comparison, PullRequest, PullSurvey, Review, TreeEntry
from bot.git.objects import blob_id

T = TypeVar("T")

TREE_PAGE_SIZE = 100_000  # The server lowers it to its own limit, 1,000 unless configured.
FILES_PER_CALL = 30  # The server drops the rest, unless it is configured otherwise.
SYMLINK_MODE = "120000"


class Tip(Shape):
    id: ObjectId


class GiteaBranch(Shape):
    commit: Tip


class _TreeItem(Shape):
    path: str
    mode: str
    type: str
    sha: ObjectId
    size: int


class TreePage(Shape):
    tree: Many[_TreeItem]
    total_count: int


class Blob(Shape):
    sha: str
    # Null or empty past the server's size limit, 10 MB unless configured.
    content: Annotated[bytes, BeforeValidator(lambda text: b64decode(str(text or "")))] = b""


class File(Blob):
    type: str


class Objects:
    def __init__(self, repo: RepoClient) -> None:
        self._repo = repo
        # A tip that another answer has just given. It is used once.
        self._known_tips: dict[str, str] = {}
        self._places: dict[str, tuple[str, str]] = {}

    def branch_tip(self, branch: str) -> str | None:
        if branch in self._known_tips:
            return self._known_tips.pop(branch)
        try:
            return self._repo.get(GiteaBranch, f"/branches/{quote(branch, safe='')}").commit.id
        except NotFound:
            self._repo.confirm_name()
            return None

    def commit_before(self, branch: str, when: datetime) -> str | None:
        # Forgejo, and Gitea before 1.25, ignore `until` and start at the tip.
        query: dict[str, Any] = {"sha": branch, "until": when.isoformat(), **BRIEF}
        commits = self._repo.pages(DatedCommit, "/commits", **query)
        return next((each.sha for each in commits if each.commit.committer.date <= when), None)

    def tree(self, commit: str) -> Mapping[str, TreeEntry]:
        files = {
            entry.path: TreeEntry(entry.sha, entry.size, entry.mode == SYMLINK_MODE)
            for entry in self._listing(commit)
            if entry.type == "blob"
        }
        self._places.update((file.blob, (commit, path)) for path, file in files.items())
        return files

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        wanted = dict.fromkeys(ids)
        batched = {blob.sha: blob.content for blob in self._in_batches(wanted)}
        return {blob: self._whole(blob, batched.get(blob)) for blob in wanted}

    def file_url(self, at: str | Branch, path: str, line: int) -> str:
        info = self._repo.info
        root = f"{info.html_url}/src/commit/{at}"
        if isinstance(at, Branch):
            server = info.html_url.rsplit("/", 2)[0]
            root = f"{server}/{quote(at.repository)}/src/branch/{quote(at.name)}"
        # Rendered Markdown has no line anchors.
        return f"{root}/{quote(path)}?display=source#L{line}"

    def _listing(self, commit: str) -> list[_TreeItem]:
        entries: list[_TreeItem] = []
        for number in count(1):
            query = {"recursive": True, "per_page": TREE_PAGE_SIZE, "page": number}
            page = self._object(TreePage, f"/git/trees/{commit}", **query)
            entries += page.tree
            if len(entries) >= page.total_count:
                break
            if not page.tree:
                raise Unavailable(f"The tree of {commit} ended early")
        return entries

    def _files(self, commit: str, paths: list[str]) -> list[File]:
        """Fetch those of these files that exist and fit in the answer."""
        options: dict[str, Any] = {"params": {"ref": commit}, "json": {"files": paths}}
        try:
            found = self._repo.call(Many[File | None], "POST", "/file-contents", **options)
        except Refused:
            return []  # The route is new in Gitea 1.24.
        return [file for file in found if file and file.type == "file"]

    def _in_batches(self, ids: Collection[str]) -> Iterator[Blob]:
        """Fetch the blobs whose path is known, since Gitea has a batch for files but not blobs."""
        paths: dict[str, list[str]] = defaultdict(list)
        for commit, path in (self._places[blob] for blob in ids if blob in self._places):
            paths[commit].append(path)
        for commit, files in paths.items():
            if len(files) == 1:
                continue
            for start in range(0, len(files), FILES_PER_CALL):
                if not (found := self._files(commit, files[start : start + FILES_PER_CALL])):
                    return
                yield from found

    def _whole(self, blob: str, content: bytes | None) -> bytes:
        """Fetch a blob unless `content` hashes to its id, which proves that nothing was altered."""
        if content is None:
            content = self._object(Blob, f"/git/blobs/{blob}").content
        if blob_id(content, len(blob)) != blob:
            url = f"{self._repo.client.root}{self._repo.web_path}/raw/blob/{blob}"
            with self._repo.client.download(url) as chunks:
                content = b"".join(chunks)
            if blob_id(content, len(blob)) != blob:
                raise Unavailable(f"Blob {blob} did not arrive whole")
        return content

    def _object(self, shape: type[T], route: str, **query: Any) -> T:
        response = self._repo.send("GET", route, params=query)
        if response.status_code == 400:  # Gitea's answer for an object that it lacks.
            raise NotFound(f"{http.call_name(response.request)} answered 400")
        return http.body_of(shape, response)


class Compared(Shape):
    commits: Many[Commit]


class Pulls(Objects):
    def __init__(self, repo: RepoClient) -> None:
        super().__init__(repo)
        self._pulls: dict[int, GiteaPull] = {}

    def pull(self, number: int) -> PullRequest:
        answer = self._pulls[number] = self._repo.get(GiteaPull, f"/pulls/{number}")
        if answer.state == "open":
            if not answer.head.sha:
                raise Unavailable(f"Pull request {number} has no head commit yet")
            if answer.base.sha:
                self._known_tips[answer.base.ref] = answer.base.sha
        return answer.value()

    def open_pulls(self) -> list[PullRequest]:
        try:
            found = list(self._repo.pages(GiteaPull, "/pulls", state="open", sort="oldest"))
        except NotFound:
            if self._repo.refresh().holds_pulls:
                raise
            return []
        return [answer.value() for answer in found]

    def survey_pulls(self, is_wanted: Callable[[str], bool]) -> Mapping[int, PullSurvey]:
        return {}

    def reviews(self, number: int) -> list[Review]:
        return verdicts(self._repo.pages(ReviewShape, f"/pulls/{number}/reviews"))

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        commits = self._only_in(head, base)
        # Gitea's comparison names no merge base, and a pull request's own lags behind a push.
        # But it is among the parents that the head's own commits have outside themselves.
        own = frozenset(commit.sha for commit in commits)
        outside = {parent.sha for commit in commits for parent in commit.parents} - own
        if not commits:
            return Comparison(head, own)
        if not outside:
            raise Refused(f"{base} and {head} have no history in common")
        if base in outside:
            return Comparison(base, own)
        known = self._pulls.get(pull or 0)
        # `mergeable` is false until Gitea has looked at the latest push.
        is_current = known and known.mergeable and (known.base.sha, known.head.sha) == (base, head)
        if known and is_current and known.merge_base in outside:
            return Comparison(known.merge_base, own)
        return Comparison(self._newest(outside), own)

    def _only_in(self, head: str, base: str) -> list[Commit]:
        return self._repo.get(Compared, f"/compare/{base}...{head}", **BRIEF).commits

    def _newest(self, commits: set[str]) -> str:
        """Pick a commit that is no other's ancestor. Merging the base in makes several."""
        newest, *others = sorted(commits)
        for other in others:
            if not self._only_in(newest, other):
                newest = other
        return newest
