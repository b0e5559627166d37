"""Read pull requests on GitHub, one at a time or all the open ones in few calls."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Generic, TypeVar
from urllib.parse import quote

from bot.forge.errors import NotFound, Unavailable
from bot.forge.github.api import PAGE, in_batches
from bot.forge.github.checks import stamp_in, stamp_in_link
from bot.forge.github.graphql_pages import Connection
from bot.forge.github.objects import BLOBS_A_QUERY
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Node, Page, Sha
from bot.forge.http import body_of
from bot.forge.shapes import PullShape, ReviewShape, Shape, Text, read, verdicts
from bot.forge.values import CHECK_NAME, Comparison, PullRequest, PullSurvey, Review

# GitHub answers these when a comparison's diff is too large for it.
_DIFF_TOO_LARGE = (422, 500, 503, 504)
_MOST_HISTORY_PAGES = 50

T = TypeVar("T")

_RUNS = f'checkRuns(last: 5, filterBy: {{checkName: "{CHECK_NAME}"}})'
_SUITES = f"checkSuites(last: 20) {{ nodes {{ {_RUNS} {{ nodes {{ startedAt externalId }} }} }} }}"
_STATUS = f'status {{ context(name: "{CHECK_NAME}") {{ targetUrl }} }}'
_SURVEYED = """number headRefOid
files(first: 100) { totalCount nodes { path } }
comments(last: 100) { totalCount nodes { body } }"""


class _Commit(Sha):
    parents: list[Sha]


class _Comparison(Shape):
    merge_base_commit: Sha
    total_commits: int
    commits: list[Sha]


class Pulls:
    _repo: RepoClient

    def pull(self, number: int) -> PullRequest:
        return self._repo.api.get(PullShape, f"{self._repo.path}/pulls/{number}").value()

    def open_pulls(self) -> list[PullRequest]:
        listed = self._repo.api.each(
            PullShape, f"{self._repo.path}/pulls", state="open", sort="created", direction="asc"
        )
        try:
            return [each.value() for each in listed]
        except NotFound:
            self._repo.describe()
            if self._repo.has_pull_requests:
                raise
            return []

    def survey_pulls(self, is_wanted: Callable[[str], bool]) -> Mapping[int, PullSurvey]:
        return survey_pulls(self._repo, is_wanted)

    def reviews(self, number: int) -> list[Review]:
        return verdicts(
            self._repo.api.each(ReviewShape, f"{self._repo.path}/pulls/{number}/reviews")
        )

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        path = f"{self._repo.path}/compare/{quote(base)}...{quote(head)}"
        response = self._repo.api.send("GET", path)
        if response.status_code in _DIFF_TOO_LARGE:
            return self._compare_histories(base, head)
        found = body_of(_Comparison, response)
        commits = found.commits
        # Unless it is asked for pages, GitHub lists at most 250.
        if len(commits) < found.total_commits:
            commits = list(self._repo.api.each(Sha, path, within="commits"))
        return Comparison(found.merge_base_commit.sha, frozenset(each.sha for each in commits))

    def _compare_histories(self, base: str, head: str) -> Comparison:
        """Read both histories, newest first, until each line of the head's has met the base's."""
        of_base, of_head = (
            self._repo.api.each(_Commit, f"{self._repo.path}/commits", sha=tip)
            for tip in (base, head)
        )
        in_base: list[str] = []
        parents: dict[str, list[Sha]] = {}
        for _ in range(_MOST_HISTORY_PAGES):
            in_base += (commit.sha for commit in islice(of_base, PAGE))
            parents.update((commit.sha, commit.parents) for commit in islice(of_head, PAGE))
            shared, reached, waiting = set(in_base), {head}, [head]
            while waiting and (waiting[-1] in shared or waiting[-1] in parents):
                if (commit := waiting.pop()) not in shared:
                    new = {parent.sha for parent in parents[commit]} - reached
                    reached |= new
                    waiting += new
            merge_base = next((commit for commit in in_base if commit in reached), None)
            if merge_base and not waiting:
                return Comparison(merge_base, frozenset(reached - shared))
        raise Unavailable("GitHub would not compare two commits, and their histories do not meet")


class _Counted(Page[T], Generic[T]):
    total_count: int

    @property
    def is_whole(self) -> bool:
        return len(self.nodes) == self.total_count


class _File(Node):
    path: str


class _Comment(Node):
    body: Text


class _Run(Node):
    started_at: Text = ""
    external_id: Text = ""


class _Suite(Node):
    check_runs: Page[_Run] | None


class _StatusContext(Node):
    target_url: Text = ""


class _Status(Node):
    context: _StatusContext | None


class _CheckedCommit(Node):
    check_suites: Page[_Suite] | None = None
    status: _Status | None = None


class _Head(Node):
    commit: _CheckedCommit


class _Pull(Node):
    number: int
    head_ref_oid: str
    files: _Counted[_File] | None
    comments: _Counted[_Comment]
    commits: Page[_Head]

    @property
    def check_stamp(self) -> str:
        for head in self.commits.nodes:
            if head.commit.status and head.commit.status.context:
                return stamp_in_link(head.commit.status.context.target_url)
        lists = (head.commit.check_suites for head in self.commits.nodes)
        suites = (suite.check_runs for each in lists if each for suite in each.nodes)
        runs = [run for each in suites if each for run in each.nodes]
        # A workflow's job may have the same name.
        own = [run for run in runs if run.external_id.startswith(f"{CHECK_NAME}:")]
        own.sort(key=lambda run: run.started_at)
        return stamp_in(own[-1].external_id) if own else ""


class _Blob(Node):
    text: str | None = None
    is_truncated: bool = True


def survey_pulls(repo: RepoClient, is_wanted: Callable[[str], bool]) -> dict[int, PullSurvey]:
    # A workflow's token may read only the kind of check that it writes.
    check = _SUITES if repo.identity.writes_check_runs else _STATUS
    fields = f"{_SURVEYED} commits(last: 1) {{ nodes {{ commit {{ {check} }} }} }}"
    open_pulls = Connection("Repository", "pullRequests", fields, "states: [OPEN]", size=50)
    pulls = [read(_Pull, node) for node in open_pulls.of_repository(repo)]
    names = {
        pull.number: {
            file.path: f"{pull.head_ref_oid}:{file.path}"
            for file in pull.files.nodes
            if is_wanted(file.path)
        }
        for pull in pulls
        if pull.files and pull.files.is_whole
    }
    wanted = [name for each in names.values() for name in each.values()]
    texts: dict[str, str] = {}
    for start in range(0, len(wanted), BLOBS_A_QUERY):
        texts.update(in_batches(partial(_texts, repo), wanted[start : start + BLOBS_A_QUERY]))
    files = {
        number: {path: texts[name].encode(errors="replace") for path, name in each.items()}
        for number, each in names.items()
        if all(name in texts for name in each.values())
    }
    return {
        pull.number: PullSurvey(
            pull.check_stamp,
            files.get(pull.number),
            tuple(each.body for each in pull.comments.nodes) if pull.comments.is_whole else None,
        )
        for pull in pulls
    }


def _texts(repo: RepoClient, names: Sequence[str]) -> list[tuple[str, str]]:
    """Fetch files by `COMMIT:PATH`, leaving out those that are absent, binary or cut short."""
    aliases = {f"f{index}": name for index, name in enumerate(names)}
    fields = " ".join(
        f"{alias}: object(expression: ${alias}) {{ ... on Blob {{ text isTruncated }} }}"
        for alias in aliases
    )
    data = repo.query(fields, {alias: ("String", name) for alias, name in aliases.items()}).whole()
    blobs = ((name, read(_Blob, data.get(alias) or {})) for alias, name in aliases.items())
    return [(name, it.text) for name, it in blobs if it.text is not None and not it.is_truncated]
