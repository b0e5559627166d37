"""Read what a workflow needs of all open pull requests, in two queries for every 50."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Generic, TypeVar

from bot.forge.github.api import in_batches
from bot.forge.github.checks import stamp_in
from bot.forge.github.graphql_pages import Connection
from bot.forge.github.objects import BLOBS_A_QUERY
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Node, Page
from bot.forge.shapes import Text, read
from bot.forge.values import CHECK_NAME, PullSurvey

T = TypeVar("T")

_RUNS = f'checkRuns(last: 5, filterBy: {{checkName: "{CHECK_NAME}"}})'
OPEN_PULLS = Connection(
    "Repository",
    "pullRequests",
    f"""number headRefOid
    files(first: 100) {{ totalCount nodes {{ path }} }}
    comments(last: 100) {{ totalCount nodes {{ body }} }}
    commits(last: 1) {{ nodes {{ commit {{
      checkSuites(last: 20) {{ nodes {{ {_RUNS} {{ nodes {{ startedAt externalId }} }} }} }}
    }} }} }}""",
    "states: [OPEN]",
    size=50,
)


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


class _Commit(Node):
    check_suites: Page[_Suite] | None


class _Head(Node):
    commit: _Commit


class _Pull(Node):
    number: int
    head_ref_oid: str
    files: _Counted[_File] | None
    comments: _Counted[_Comment]
    commits: Page[_Head]

    @property
    def check_stamp(self) -> str:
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
    pulls = [read(_Pull, node) for node in OPEN_PULLS.of_repository(repo)]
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
