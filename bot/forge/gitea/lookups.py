"""Whether what a pin names exists. Gitea has no batch for this."""

import re
from collections.abc import Callable, Collection
from contextlib import suppress

from bot.forge.errors import ForgeError, NotFound, RateLimited
from bot.forge.gitea.answers import BRIEF, PullAnswer, Sha
from bot.forge.gitea.client import PAGE_SIZE
from bot.forge.gitea.routes import Routes
from bot.forge.shapes import IssueShape, Many, Shape
from bot.forge.values import Answer, Found, Lookup

NUMBER = re.compile(r"[0-9]{1,18}")
COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")
# Runs that wait for a runner are in no list that the bot may read. So many are allowed for.
WAITING_RUNS = 100


class Task(Shape):
    run_number: int


class Tasks(Shape):
    workflow_runs: Many[Task]


def look_up(routes: Routes, lookups: Collection[Lookup]) -> dict[Lookup, Answer]:
    answers = {lookup: _answer(routes, lookup) for lookup in dict.fromkeys(lookups)}
    if "missing" in answers.values():
        # Everything is a 404 in a repository that the bot has just lost.
        try:
            routes.confirm_name()
        except RateLimited:
            raise
        except ForgeError:
            return {key: "unchecked" if it == "missing" else it for key, it in answers.items()}
    return answers


def _answer(routes: Routes, lookup: Lookup) -> Answer:
    form, ask = KINDS[lookup.kind]
    if not form.fullmatch(lookup.name):
        return "missing"
    try:
        return ask(routes, lookup.name)
    except RateLimited:
        raise
    except ForgeError:
        return "unchecked"


def _number(routes: Routes, number: str) -> Answer:
    repository = routes.answer
    try:
        issue = routes.get(IssueShape, f"/issues/{number}")
    except NotFound:
        # What a switched-off part of the repository holds is hidden, not gone.
        return (
            "missing" if repository.holds_issues and repository.has_pull_requests else "unchecked"
        )
    if issue.pull_request and issue.pull_request.get("merged"):
        return Found(routes.get(PullAnswer, f"/pulls/{number}").merge_commit_sha, issue.value())
    return Found(issue=issue.value())


def _commit(routes: Routes, prefix: str) -> Answer:
    prefix = prefix.lower()
    try:
        commit = routes.get(Sha, f"/git/commits/{prefix}", **BRIEF).sha
    except NotFound:
        return "missing"
    # The route also takes a branch's or a tag's name, which would hide a commit of that prefix.
    return Found(commit) if commit.startswith(prefix) else "unchecked"


def _run(routes: Routes, name: str) -> Answer:
    with suppress(NotFound):
        routes.get(Shape, f"/actions/runs/{name}")
        return Found()
    # That route goes by id, but people copy the number from a run's page. Only an owner may list
    # the runs, so the latest jobs stand in for them.
    tasks = routes.get(Tasks, "/actions/tasks", page=1, limit=PAGE_SIZE).workflow_runs
    started = {task.run_number for task in tasks}
    if int(name) in started:
        return Found()
    return "missing" if int(name) > max(started, default=0) + WAITING_RUNS else "unchecked"


KINDS: dict[str, tuple[re.Pattern[str], Callable[[Routes, str], Answer]]] = {
    "number": (NUMBER, _number),
    "commit": (COMMIT, _commit),
    "run": (NUMBER, _run),
}
