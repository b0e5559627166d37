"""Call one Gitea repository's routes. They take its name, which may change or pass to another."""

import time
from collections.abc import Iterator
from threading import Lock
from typing import Any, TypeVar

import httpx

from bot.forge import http
from bot.forge.errors import NotFound, RepositoryGone, Unavailable
from bot.forge.gitea.client import API, Client
from bot.forge.gitea.shapes import RepositoryShape
from bot.forge.shapes import Shape
from bot.forge.values import RepoKey, Repository

_JUST_SEEN_SECONDS = 2

T = TypeVar("T")


class RepoCache:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.names: dict[int, str] = {}
        # Gitea lets two labels have one name, so two jobs must not both create it.
        self.creating_labels = Lock()
        self._is_organisation: dict[int, bool] = {}
        self._public: dict[int, tuple[RepositoryShape, float]] = {}

    def by_id(self, repository_id: int) -> RepositoryShape:
        try:
            answer = self.client.get(RepositoryShape, f"/repositories/{repository_id}")
        except NotFound as error:
            self.names.pop(repository_id, None)
            raise RepositoryGone(str(error)) from None
        return self.served(answer)

    def served(self, answer: RepositoryShape) -> RepositoryShape:
        # A public repository stays readable after the bot was removed from it.
        if not answer.permissions.push:
            raise RepositoryGone(f"The token cannot write to repository {answer.id}")
        self.names[answer.id] = answer.full_name
        if answer.visibility == "public":
            self._public[answer.id] = answer, time.monotonic()
        else:
            self._public.pop(answer.id, None)
        return answer

    def just_seen_public(self, repository_id: int) -> RepositoryShape | None:
        answer, at = self._public.pop(repository_id, (None, 0.0))
        return answer if time.monotonic() - at < _JUST_SEEN_SECONDS else None

    def value(self, answer: RepositoryShape) -> Repository:
        owner = answer.owner
        if owner.id not in self._is_organisation:
            self._is_organisation[owner.id] = self._ask_if_organisation(answer)
        return answer.value(self._is_organisation[owner.id])

    def _ask_if_organisation(self, answer: RepositoryShape) -> bool:
        # A repository's `owner` looks the same for a person and for an organisation.
        try:
            self.client.get(Shape, f"/orgs/{answer.owner.login}")
        except NotFound:
            return False
        return True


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
