"""Look up the bot's own login and its installations, and remember them across jobs."""

import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote

from bot.forge.errors import NotFound, Refused, RepositoryGone
from bot.forge.github.api import Api
from bot.forge.github.auth import App
from bot.forge.github.client import error_mentions
from bot.forge.github.shapes import ActorNode, Identified
from bot.forge.http import body_of
from bot.forge.shapes import Shape, Time, UserShape, read
from bot.forge.values import User

WORKFLOW_LOGIN = "github-actions[bot]"
# Asking in every job would add a call to each. A removal's webhook ends the wait early.
INSTALLATION_CACHE_SECONDS = 600


class _AppShape(Shape):
    slug: str


class _Installation(Shape):
    id: int
    suspended_at: Time | None = None


class BotAccount:
    def __init__(self, root: Api, commit_status: bool = False) -> None:
        self._root, self._commit_status = root, commit_status
        self._app = root.credentials if isinstance(root.credentials, App) else None
        self.known_user: User | None = None
        self._asking_for_user = threading.Lock()
        # By repository id: its installation, and when GitHub said so.
        self._installed: dict[int, tuple[int, float]] = {}

    @property
    def is_integration(self) -> bool:
        """Tell whether the bot is an App or a workflow, as opposed to a person's token."""
        return self._app is not None or self.user().is_bot

    @property
    def writes_check_runs(self) -> bool:
        return self._app is not None or (not self._commit_status and self.is_integration)

    def user(self) -> User:
        with self._asking_for_user:
            if self.known_user is None:
                self.known_user = self._app_user(self._app) if self._app else self._token_user()
            return self.known_user

    def installations(self) -> Iterator[int]:
        listed = self._root.each(_Installation, "/app/installations")
        return (each.id for each in listed if each.suspended_at is None)

    def installation_of(self, repository: int, present_name: str | None = None) -> int:
        known = self._installed.get(repository)
        if known is None or time.monotonic() - known[1] > INSTALLATION_CACHE_SECONDS:
            path = f"/repos/{present_name}" if present_name else f"/repositories/{repository}"
            try:
                found = self._root.get(Identified, f"{path}/installation")
            except NotFound as error:
                raise RepositoryGone(str(error)) from None
            known = self._installed[repository] = (found.id, time.monotonic())
        return known[0]

    def forget_installation(self, repository: int) -> None:
        self._installed.pop(repository, None)

    def _app_user(self, app: App) -> User:
        path = "/users/" + quote(f"{self._root.get(_AppShape, '/app').slug}[bot]")
        # The App's JWT is not taken for a user, and a private Enterprise Server needs a token.
        for installations in (app.installations_in_use, self.installations):
            for installation in installations():
                with suppress(RepositoryGone):
                    return self._root.as_installation(installation).get(UserShape, path).value()
        return body_of(UserShape, self._root.client.send("GET", path, None)).value()

    def _token_user(self) -> User:
        response = self._root.send("GET", "/user")
        if not error_mentions(response, "not accessible by integration"):
            return body_of(UserShape, response).value()
        # A workflow may run on another App's token, and only GraphQL tells whose it is.
        try:
            viewer = self._root.graphql("query { viewer { login databaseId } }", {}).whole()
        except Refused:
            return self._root.get(UserShape, "/users/" + quote(WORKFLOW_LOGIN)).value()
        actor = read(ActorNode, viewer.get("viewer"))
        return actor.model_copy(update={"kind": "Bot"}).value()
