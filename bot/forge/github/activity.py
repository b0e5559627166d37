"""Tell in one GraphQL query for many repositories whether anything has happened in each."""

import json
import re
from collections.abc import Collection, Sequence
from dataclasses import astuple
from datetime import datetime
from functools import partial
from itertools import groupby

from bot.contract.text import content_hash
from bot.forge.errors import RateLimited, Refused, Unavailable
from bot.forge.github.api import Api, TooCostly, in_batches
from bot.forge.github.exposure import wiki_refs
from bot.forge.values import Activity, RepoKey, Repository

REPOSITORIES_A_QUERY = 50

_LATEST = (
    "(first: 1, orderBy: {field: UPDATED_AT, direction: DESC}) { totalCount nodes { updatedAt } }"
)
_CHECKED = f"""databaseId pushedAt defaultBranchRef {{ target {{ oid }} }}
issues{_LATEST} pullRequests{_LATEST}"""
_AUDITED = """commitComments(last: 20) { totalCount nodes { updatedAt } }
releases(first: 10, orderBy: {field: CREATED_AT, direction: DESC}) {
  totalCount nodes { updatedAt releaseAssets(last: 1) { totalCount nodes { updatedAt } } }
}
labels(first: 100) { totalCount nodes { name description } }
milestones(last: 20) { totalCount nodes { title description } }"""
_TIME = re.compile(r'"(?:pushedAt|updatedAt)": "([\d:TZ+-]+)"')


def read_activity(
    api: Api, repositories: Collection[Repository], audited: Collection[RepoKey]
) -> dict[RepoKey, Activity]:
    def fields_of(repository: Repository) -> str:
        if repository.key not in audited:
            return _CHECKED
        return f"{_CHECKED} {_AUDITED}" + f" discussions{_LATEST}" * repository.has_discussions

    found: dict[RepoKey, Activity] = {}
    for fields, group in groupby(sorted(repositories, key=fields_of), fields_of):
        alike = list(group)
        for start in range(0, len(alike), REPOSITORIES_A_QUERY):
            batch = alike[start : start + REPOSITORIES_A_QUERY]
            try:
                for repository, answer in in_batches(partial(_ask, api, fields), batch):
                    has_wiki = repository.has_wiki and repository.key in audited
                    wiki = wiki_refs(api, repository.full_name) if has_wiki else ""
                    times = map(datetime.fromisoformat, _TIME.findall(answer))
                    stamp = content_hash(str(astuple(repository)), answer, wiki)
                    found[repository.key] = Activity(stamp, max(times, default=None))
            except RateLimited:
                raise
            except (Unavailable, Refused):
                continue
    return found


def _ask(api: Api, fields: str, batch: Sequence[Repository]) -> list[tuple[Repository, str]]:
    """Pair each repository with its fields as JSON, leaving out those of which a part failed."""
    variables: dict[str, str] = {}
    for index, repository in enumerate(batch):
        variables[f"o{index}"], _, variables[f"n{index}"] = repository.full_name.partition("/")
    declared = ", ".join(f"${name}: String!" for name in variables)
    asked = " ".join(
        f"r{index}: repository(owner: $o{index}, name: $n{index}) {{ ...activity }}"
        for index in range(len(batch))
    )
    query = f"query({declared}) {{ {asked} }} fragment activity on Repository {{ {fields} }}"
    answer = api.graphql(query, variables)
    for problem in answer.errors:
        if not problem.path or isinstance(problem.error(), TooCostly):
            raise problem.error()
    failed = {problem.path[0] for problem in answer.errors}
    nodes = {name: node for name, node in (answer.data or {}).items() if name not in failed}
    return [
        (repository, json.dumps(node))
        for index, repository in enumerate(batch)
        if isinstance(node := nodes.get(f"r{index}"), dict)
        and node.get("databaseId") == repository.key.id
    ]
