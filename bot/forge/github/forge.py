"""Implement the calls to GitHub that concern the whole App, such as listing repositories."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, replace
from datetime import datetime
from functools import partial
from itertools import groupby, takewhile
from typing import Any

from bot.contract.text import content_hash
from bot.forge.errors import (
    ForgeError,
    NotFound,
    PartlyListed,
    RateLimited,
    Refused,
    RepositoryGone,
    Unavailable,
)
from bot.forge.github.api import Api, TooCostly, in_batches
from bot.forge.github.auth import App, Token
from bot.forge.github.client import Client
from bot.forge.github.events import read_event
from bot.forge.github.exposure import wiki_refs
from bot.forge.github.identity import BotAccount
from bot.forge.github.repo import GitHubRepo
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Identified, RepositoryShape
from bot.forge.protocol import Repo
from bot.forge.shapes import Shape, Time
from bot.forge.values import FULL_NAME, Activity, Event, RepoKey, Repository, User

# The bot's own answers to a body that would be just as bad the next time.
FINAL_ANSWERS = (400, 413)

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


class _Delivery(Shape):
    id: int
    guid: str
    delivered_at: Time
    status_code: int


class GitHubForge:
    def __init__(self, client: Client, credentials: App | Token, commit_status: bool) -> None:
        self._root = Api(client, credentials)
        self._app = credentials if isinstance(credentials, App) else None
        self._identity = BotAccount(self._root, commit_status)
        # As last heard, by id. A name is only ever a hint.
        self._names: dict[int, str] = {}

    def me(self) -> User:
        return self._identity.user()

    def repositories(self) -> list[Repository]:
        if self._app:
            return self._remember_names(self._in_every_installation())
        if self.me().is_bot:
            raise Refused("A workflow's token cannot list repositories. Name one")
        listed = self._root.each(RepositoryShape, "/user/repos")
        return self._remember_names([found.value(0) for found in listed if found.permissions.push])

    def public_among(self, repositories: Collection[Repository]) -> set[RepoKey]:
        keys = {repository.key for repository in repositories}
        public: set[RepoKey] = set()
        for installation in {key.installation for key in keys}:
            asked = {key for key in keys if key.installation == installation}
            now = self._read_again(installation, asked)
            ids = {found.key.id for found in now if found.visibility == "public"}
            public |= {key for key in asked if key.id in ids}
        return public

    def activity(
        self, repositories: Collection[Repository], audited: Collection[RepoKey]
    ) -> Mapping[RepoKey, Activity]:
        installation = next((each.key.installation for each in repositories), 0)
        return read_activity(self._root.as_installation(installation), repositories, audited)

    def find(self, full_name: str) -> Repository:
        if not FULL_NAME.fullmatch(full_name):
            raise NotFound("A repository is named as OWNER/NAME")
        path = f"/repos/{full_name}"
        installation = self._root.get(Identified, f"{path}/installation").id if self._app else 0
        found = self._root.as_installation(installation).get(RepositoryShape, path)
        return self._remember_names([found.value(installation)])[0]

    def _remember_names(self, repositories: list[Repository]) -> list[Repository]:
        self._names.update((each.key.id, each.full_name) for each in repositories)
        return repositories

    def open(self, key: RepoKey, full_name: str | None = None) -> Repo:
        name = full_name or self._names.get(key.id)
        return GitHubRepo(RepoClient(self._root, self._identity, key, name))

    def read_event(self, name: str, payload: Mapping[str, Any]) -> list[Event]:
        events = read_event(name, payload)
        named = payload.get("repository")
        if events and isinstance(named, dict) and FULL_NAME.fullmatch(str(named.get("full_name"))):
            self._names[events[0].repository.id] = named["full_name"]
        for event in events:
            if event.kind == "removed":
                self._identity.forget_installation(event.repository.id)
        if self._app:
            return [event for event in events if not self._is_own_echo(event, payload)]
        # An App's webhook may feed a bot that runs on a token, whose keys have no installation.
        return [replace(event, repository=RepoKey(event.repository.id)) for event in events]

    def _is_own_echo(self, event: Event, payload: Mapping[str, Any]) -> bool:
        """Tell the App's own labels, comments and edits, after which there is nothing to do.

        An issue that it opens may be a handoff, filed by a command with the App's credentials.
        """
        me = self._identity.known_user
        is_own = me is not None and event.sender is not None and event.sender.id == me.id
        return is_own and event.kind in ("issue", "content") and payload.get("action") != "opened"

    def redeliver_failed(self, since: datetime) -> int:
        if not self._app:
            return 0
        newest_first = self._root.each(_Delivery, "/app/hook/deliveries")
        recent = list(takewhile(lambda each: each.delivered_at >= since, newest_first))
        # Every attempt at one event is listed, under the same guid.
        settled = {
            each.guid
            for each in recent
            if 200 <= each.status_code < 300 or each.status_code in FINAL_ANSWERS
        }
        lost = {each.guid: each.id for each in reversed(recent) if each.guid not in settled}
        for delivery in lost.values():
            self._root.write("POST", f"/app/hook/deliveries/{delivery}/attempts")
        return len(lost)

    def close(self) -> None:
        self._root.client.close()

    def _in_every_installation(self) -> list[Repository]:
        listed: list[Repository] = []
        failures: dict[int, ForgeError] = {}
        for installation in self._identity.installations():
            try:
                listed += self._installed(installation)
            except ForgeError as error:
                failures[installation] = error
        if failures:
            raise PartlyListed(listed, failures) if listed else next(iter(failures.values()))
        return listed

    def _installed(self, installation: int) -> list[Repository]:
        listed = self._root.as_installation(installation).each(
            RepositoryShape, "/installation/repositories", within="repositories"
        )
        try:
            return [found.value(installation) for found in listed]
        except RepositoryGone:
            return []

    def _read_again(self, installation: int, keys: set[RepoKey]) -> list[Repository]:
        """Describe at least the public ones of these repositories, by a listing if there is one."""
        if self._app and installation and len(keys) > 1:
            return self._installed(installation)
        if not self._app and len(keys) > 1 and not self.me().is_bot:
            listed = self._root.each(RepositoryShape, "/user/repos", visibility="public")
            return [found.value(0) for found in listed]
        described = []
        for key in keys:
            with suppress(RepositoryGone):
                described.append(self.open(key).describe())
        return described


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
