"""Calls to one repository. Gitea's routes take its name, which may change or pass to another."""

from collections.abc import Iterator
from typing import Any, TypeVar

import httpx

from bot.forge import http
from bot.forge.errors import Unavailable
from bot.forge.gitea.answers import RepositoryAnswer
from bot.forge.gitea.client import API
from bot.forge.gitea.directory import Directory
from bot.forge.shapes import read
from bot.forge.values import RepoKey

T = TypeVar("T")


class Routes:
    def __init__(self, directory: Directory, key: RepoKey) -> None:
        self.directory = directory
        self.client = directory.client
        self.key = key
        self._answer: RepositoryAnswer | None = None

    @property
    def answer(self) -> RepositoryAnswer:
        """Asked by id once in each job, so that its calls all go to the right repository."""
        return self._answer or self.refresh()

    def refresh(self) -> RepositoryAnswer:
        self._answer = self.directory.by_id(self.key.id)
        return self._answer

    def confirm_name(self) -> None:
        """After a 404: raises unless the repository is still there under the name that was used."""
        if self.answer.full_name != self.refresh().full_name:
            raise Unavailable(f"Repository {self.key.id} was renamed during the job")

    @property
    def path(self) -> str:
        return f"/repos/{self.answer.full_name}"

    @property
    def web_path(self) -> str:
        return f"/{self.answer.full_name}"

    def send(self, method: str, route: str, **options: Any) -> httpx.Response:
        response = self.client.send(method, API + self.path + route, **options)
        if response.is_redirect:
            # Renamed meanwhile. A redirected write was not carried out, so it can be sent again.
            self.refresh()
            response = self.client.send(method, API + self.path + route, **options)
        return response

    def call(self, shape: type[T], method: str, route: str, **options: Any) -> T:
        return read(shape, http.json_of(http.checked(self.send(method, route, **options))))

    def get(self, shape: type[T], route: str, **query: Any) -> T:
        return self.call(shape, "GET", route, params=query)

    def write(self, method: str, route: str, **fields: Any) -> None:
        http.checked(self.send(method, route, json=fields or None))

    def pages(self, shape: type[T], route: str, key: str = "", **query: Any) -> Iterator[T]:
        return self.client.pages(shape, self.path + route, key, **query)
