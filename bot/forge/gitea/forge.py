"""Implement the calls to Gitea that concern the whole token, such as listing repositories."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime
from functools import cached_property
from typing import Any

from bot.forge.errors import NotFound, TooOld
from bot.forge.gitea.client import Client
from bot.forge.gitea.events import read_event
from bot.forge.gitea.repo import GiteaRepo
from bot.forge.gitea.repo_client import RepoCache
from bot.forge.gitea.shapes import RepositoryShape
from bot.forge.protocol import Repo
from bot.forge.shapes import Shape, UserShape
from bot.forge.values import FULL_NAME, Activity, Event, RepoKey, Repository, User

# Before it, Gitea cannot compare two commits by their ids, so no pull request can be checked.
_OLDEST = (1, 23)


class _Server(Shape):
    version: str


class GiteaForge:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._cache = RepoCache(client)

    def me(self) -> User:
        return self._me

    def repositories(self) -> list[Repository]:
        return [self._cache.value(answer) for answer in self._search()]

    def public_among(self, repositories: Collection[Repository]) -> set[RepoKey]:
        if not repositories:
            return set()
        found = self._search(is_private=False)
        public = {answer.id for answer in found if answer.visibility == "public"}
        return {repository.key for repository in repositories if repository.key.id in public}

    def activity(
        self, repositories: Collection[Repository], audited: Collection[RepoKey]
    ) -> Mapping[RepoKey, Activity]:
        # Gitea has no batched query and no allowance, so every repository is swept.
        return {}

    def find(self, full_name: str) -> Repository:
        if not FULL_NAME.fullmatch(full_name):
            raise NotFound("A repository's name is written OWNER/NAME")
        answer = self._client.get(RepositoryShape, f"/repos/{full_name}", follow_redirects=True)
        return self._cache.value(self._cache.served(answer))

    def open(self, key: RepoKey, full_name: str | None = None) -> Repo:
        return GiteaRepo(self._cache, key, full_name)

    def read_event(self, name: str, payload: Mapping[str, Any]) -> list[Event]:
        return read_event(name, payload)

    def redeliver_failed(self, since: datetime) -> int:
        # Gitea's API neither lists deliveries nor repeats them. The sweep makes up for that.
        return 0

    def close(self) -> None:
        self._client.close()

    @cached_property
    def _me(self) -> User:
        user = self._client.get(UserShape, "/user").value()
        # Forgejo's own number comes first, as in `11.0.1+gitea-1.22.0`.
        found = re.match(r"v?(\d+)\.(\d+)", self._client.get(_Server, "/version").version)
        if found and (int(found[1]), int(found[2])) < _OLDEST:
            raise TooOld(f"Gitea {found[0]} is too old: onrecord needs 1.{_OLDEST[1]} or later")
        return user

    def _search(self, **query: bool) -> list[RepositoryShape]:
        # By the bot's id and not by each owner's: one search covers them all, and it follows a
        # transfer, of which no webhook tells.
        found = self._client.pages(
            RepositoryShape,
            "/repos/search",
            "data",
            uid=self._me.id,
            sort="id",
            order="asc",
            **query,
        )
        return [self._cache.served(answer) for answer in found if answer.permissions.push]
