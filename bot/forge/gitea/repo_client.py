"""Call one Gitea repository's routes. They take its name, which may change or pass to another."""

from collections.abc import Iterator
from typing import Any, TypeVar

import httpx

from bot.forge import http
from bot.forge.errors import Unavailable
from bot.forge.gitea.client import API
from bot.forge.gitea.repo_cache import RepoCache
from bot.forge.gitea.shapes import RepositoryShape
from bot.forge.values import RepoKey

T = TypeVar("T")


class RepoClient:
    def __init__(self, cache: RepoCache, key: RepoKey) -> None:
        self.cache = cache
        self.client = cache.client
        self.key = key
        self._info: RepositoryShape | None = None

    @property
    def info(self) -> RepositoryShape:
        """Describe the repository, asking by id once in each job so that the name is right."""
        return self._info or self.refresh()

    def refresh(self, just_read: RepositoryShape | None = None) -> RepositoryShape:
        self._info = just_read or self.cache.by_id(self.key.id)
        return self._info

    def confirm_name(self) -> None:
        """Raise unless the repository still has the name that was used. Call it after a 404."""
        if self.info.full_name != self.refresh().full_name:
            raise Unavailable(f"Repository {self.key.id} was renamed during the job")

    @property
    def path(self) -> str:
        return f"/repos/{self.info.full_name}"

    @property
    def web_path(self) -> str:
        return f"/{self.info.full_name}"

    def send(self, method: str, route: str, **options: Any) -> httpx.Response:
        response = self.client.send(method, API + self.path + route, **options)
        if response.is_redirect:
            # Renamed meanwhile. A redirected write was not carried out, so it can be sent again.
            self.refresh()
            response = self.client.send(method, API + self.path + route, **options)
        return response

    def call(self, shape: type[T], method: str, route: str, **options: Any) -> T:
        return http.body_of(shape, self.send(method, route, **options))

    def get(self, shape: type[T], route: str, **query: Any) -> T:
        return self.call(shape, "GET", route, params=query)

    def write(self, method: str, route: str, **fields: Any) -> None:
        http.checked(self.send(method, route, json=fields or None))

    def pages(self, shape: type[T], route: str, key: str = "", **query: Any) -> Iterator[T]:
        return self.client.pages(shape, self.path + route, key, **query)
