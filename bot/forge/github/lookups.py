"""Ask GitHub whether the objects that pins name exist."""

import re
from collections.abc import Collection
from typing import Any

from bot.forge.errors import ForgeError, NotFound, RateLimited
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import ACTOR, Actor, Identified, Named, Node, Oid, Page
from bot.forge.shapes import Time, read
from bot.forge.values import Issue, Lookup, LookupResult, ResolvedObject

LOOKUPS_A_QUERY = 100
LARGEST_NUMBER = 2**31 - 1
NAMES = {"number": "[0-9]{1,10}", "commit": "[0-9a-fA-F]{4,40}", "run": "[0-9]{1,19}"}

THREAD = f"""number title body url closed createdAt updatedAt author {ACTOR}
comments {{ totalCount }} labels(first: 100) {{ nodes {{ name }} }}"""
FIELDS = {
    "number": "{name}: issueOrPullRequest(number: ${name}) {{ kind: __typename"
    " ... on Issue {{ {thread} }} ... on PullRequest {{ {thread} mergeCommit {{ oid }} }} }}",
    "commit": "{name}: object(expression: ${name}) {{ kind: __typename oid }}",
}


class _Count(Node):
    total_count: int


class _Object(Oid):
    kind: str


class _Thread(Node):
    kind: str
    number: int
    title: str
    body: str
    url: str
    closed: bool
    created_at: Time
    updated_at: Time
    author: Actor
    comments: _Count
    labels: Page[Named] | None
    merge_commit: Oid | None = None

    def value(self) -> ResolvedObject:
        issue = Issue(
            number=self.number,
            author=self.author.value(),
            labels=frozenset(each.name for each in self.labels.nodes)
            if self.labels
            else frozenset(),
            is_open=not self.closed,
            is_pull=self.kind == "PullRequest",
            comment_count=self.comments.total_count,
            created_at=self.created_at,
            updated_at=self.updated_at,
            url=self.url,
            title=self.title,
            body=self.body,
        )
        return ResolvedObject(self.merge_commit.oid if self.merge_commit else None, issue)


def look_up(repo: RepoClient, lookups: Collection[Lookup]) -> dict[Lookup, LookupResult]:
    answers: dict[Lookup, LookupResult] = {
        lookup: "unchecked" if _could_exist(lookup) else "missing" for lookup in lookups
    }
    asked = [lookup for lookup, answer in answers.items() if answer == "unchecked"]
    objects = [lookup for lookup in asked if lookup.kind != "run"]
    batches = [objects[at : at + LOOKUPS_A_QUERY] for at in range(0, len(objects), LOOKUPS_A_QUERY)]
    batches += [[lookup] for lookup in asked if lookup.kind == "run"]
    for batch in batches:
        try:
            if batch[0].kind == "run":
                answers[batch[0]] = _run(repo, batch[0])
            else:
                answers |= _objects(repo, batch)
        except RateLimited:
            raise
        except ForgeError:
            continue
    return answers


def _could_exist(lookup: Lookup) -> bool:
    if not re.fullmatch(NAMES[lookup.kind], lookup.name):
        return False
    return lookup.kind != "number" or 0 < int(lookup.name) <= LARGEST_NUMBER


def _objects(repo: RepoClient, lookups: list[Lookup]) -> dict[Lookup, LookupResult]:
    names = {f"p{index}": lookup for index, lookup in enumerate(lookups)}
    fields = [FIELDS[each.kind].format(name=name, thread=THREAD) for name, each in names.items()]
    variables = {
        name: ("Int!", int(each.name)) if each.kind == "number" else ("String", each.name.lower())
        for name, each in names.items()
    }
    answer = repo.query(" ".join(fields), variables)
    # A path starts with `repository`, then the alias. An error without one may concern any.
    failed = {
        problem.path[1] if len(problem.path) > 1 else None
        for problem in answer.errors
        if problem.type != "NOT_FOUND" or len(problem.path) != 2
    }
    data = answer.data or {}
    return {
        lookup: _answer(lookup, data[name])
        for name, lookup in names.items()
        if name in data and not failed & {name, None}
    }


def _answer(lookup: Lookup, node: Any) -> LookupResult:
    if node is None:
        return "missing"
    if lookup.kind == "number":
        return read(_Thread, node).value()
    found = read(_Object, node)
    # An expression also names a branch or a tag that merely looks like a commit id.
    if not found.oid.startswith(lookup.name.lower()):
        return "unchecked"
    return ResolvedObject(commit=found.oid) if found.kind == "Commit" else "missing"


def _run(repo: RepoClient, lookup: Lookup) -> LookupResult:
    try:
        repo.api.get(Identified, f"{repo.path}/actions/runs/{lookup.name}")
    except NotFound:
        repo.describe()
        return "missing"
    return ResolvedObject()
