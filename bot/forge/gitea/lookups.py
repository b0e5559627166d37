"""Ask Gitea whether the objects that pins name exist. It has no batch call for this."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress

from bot.forge.errors import ForgeError, NotFound, RateLimited
from bot.forge.gitea.client import PAGE_SIZE
from bot.forge.gitea.repo_client import RepoClient
from bot.forge.gitea.shapes import BRIEF, GiteaPull, Sha
from bot.forge.shapes import IssueShape, Many, Shape
from bot.forge.values import Lookup, LookupResult, ResolvedObject

NUMBER = re.compile(r"[0-9]{1,18}")
COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")
# Runs that wait for a runner are in no list that the bot may read. So many are allowed for.
WAITING_RUNS = 100


class Task(Shape):
    run_number: int


class Tasks(Shape):
    workflow_runs: Many[Task]


def look_up(repo: RepoClient, lookups: Collection[Lookup]) -> dict[Lookup, LookupResult]:
    answers = {lookup: _answer(repo, lookup) for lookup in dict.fromkeys(lookups)}
    if "missing" in answers.values():
        # Everything is a 404 in a repository that the bot has just lost.
        try:
            repo.confirm_name()
        except RateLimited:
            raise
        except ForgeError:
            return {key: "unchecked" if it == "missing" else it for key, it in answers.items()}
    return answers


def _answer(repo: RepoClient, lookup: Lookup) -> LookupResult:
    form, ask = KINDS[lookup.kind]
    if not form.fullmatch(lookup.name):
        return "missing"
    try:
        return ask(repo, lookup.name)
    except RateLimited:
        raise
    except ForgeError:
        return "unchecked"


def _number(repo: RepoClient, number: str) -> LookupResult:
    repository = repo.info
    try:
        issue = repo.get(IssueShape, f"/issues/{number}")
    except NotFound:
        # What a switched-off part of the repository holds is hidden, not gone.
        return (
            "missing" if repository.holds_issues and repository.has_pull_requests else "unchecked"
        )
    if issue.pull_request and issue.pull_request.get("merged"):
        return ResolvedObject(
            repo.get(GiteaPull, f"/pulls/{number}").merge_commit_sha, issue.value()
        )
    return ResolvedObject(issue=issue.value())


def _commit(repo: RepoClient, prefix: str) -> LookupResult:
    prefix = prefix.lower()
    try:
        commit = repo.get(Sha, f"/git/commits/{prefix}", **BRIEF).sha
    except NotFound:
        return "missing"
    # The route also takes a branch's or a tag's name, which would hide a commit of that prefix.
    return ResolvedObject(commit) if commit.startswith(prefix) else "unchecked"


def _run(repo: RepoClient, name: str) -> LookupResult:
    with suppress(NotFound):
        repo.get(Shape, f"/actions/runs/{name}")
        return ResolvedObject()
    # That route goes by id, but people copy the number from a run's page. Only an owner may list
    # the runs, so the latest jobs stand in for them.
    tasks = repo.get(Tasks, "/actions/tasks", page=1, limit=PAGE_SIZE).workflow_runs
    started = {task.run_number for task in tasks}
    if int(name) in started:
        return ResolvedObject()
    return "missing" if int(name) > max(started, default=0) + WAITING_RUNS else "unchecked"


KINDS: dict[str, tuple[re.Pattern[str], Callable[[RepoClient, str], LookupResult]]] = {
    "number": (NUMBER, _number),
    "commit": (COMMIT, _commit),
    "run": (NUMBER, _run),
}
