"""Make one job's calls to one GitHub repository, also if it has been renamed."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from bot.forge.errors import NotFound, RepositoryGone
from bot.forge.github.api import Api, GraphAnswer
from bot.forge.github.auth import App
from bot.forge.github.identity import BotAccount
from bot.forge.github.shapes import RepositoryShape
from bot.forge.values import RepoKey, Repository


class RepoClient:
    def __init__(
        self, root: Api, identity: BotAccount, key: RepoKey, last_known_name: str | None
    ) -> None:
        self.key = key
        self.identity = identity
        self.by_id = f"/repositories/{key.id}"
        # As this job last saw it. While they are switched off, their routes answer 404.
        self.has_pull_requests = True
        self._root = root
        self._last_known_name = last_known_name
        self._described: Repository | None = None

    @cached_property
    def api(self) -> Api:
        if not isinstance(self._root.credentials, App):
            return self._root
        # A repository's own webhook, unlike the App's, names no installation.
        installation = self.key.installation or self.identity.installation_of(self.key.id)
        return self._root.as_installation(installation)

    @property
    def path(self) -> str:
        """Give the path by id until this job has seen the name, since an old name may be reused."""
        return f"/repos/{self._described.full_name}" if self._described else self.by_id

    @property
    def name(self) -> str:
        if self._described is None and self._last_known_name:
            return self._last_known_name
        return self.info().full_name

    def describe(self) -> Repository:
        """Ask for the repository now. Call this before believing a 404 about a part of it."""
        try:
            found = self.api.get(RepositoryShape, self.by_id)
        except NotFound as error:
            if not (named := self._by_last_name()):
                raise RepositoryGone(str(error)) from None
            found = named
        if found.visibility == "public" and not self._is_served(found):
            raise RepositoryGone("The repository is public, but the bot has no rights in it")
        self.has_pull_requests = found.has_pull_requests
        self._described = found.value(self.api.installation)
        return self._described

    def _by_last_name(self) -> RepositoryShape | None:
        """Ask by the last known name, since the route by id is not documented."""
        if not self._last_known_name:
            return None
        try:
            found = self.api.get(RepositoryShape, f"/repos/{self._last_known_name}")
        except NotFound:
            return None
        return found if found.id == self.key.id else None

    def info(self) -> Repository:
        """Describe the repository as this job last saw it."""
        return self._described or self.describe()

    def query(
        self, fields: str, variables: Mapping[str, tuple[str, Any]] | None = None
    ) -> GraphAnswer:
        """Ask GraphQL for the repository's fields. `variables` gives each one's type and value."""
        variables = variables or {}
        declared = "".join(f", ${name}: {kind}" for name, (kind, _) in variables.items())
        document = (
            f"query($owner: String!, $name: String!{declared}) {{"
            f" repository(owner: $owner, name: $name) {{ databaseId {fields} }} }}"
        )
        values = {name: value for name, (_, value) in variables.items()}
        for is_last_try in (False, True):
            owner, _, name = self.name.partition("/")
            answer = self.api.graphql(document, {"owner": owner, "name": name, **values})
            found = (answer.data or {}).get("repository")
            if isinstance(found, dict) and found.get("databaseId") == self.key.id:
                return GraphAnswer(data=found, errors=answer.errors)
            answer.whole(allow_missing=True)
            if not is_last_try:
                self.describe()
        raise NotFound("GraphQL does not know the repository by its name")

    def _is_served(self, found: RepositoryShape) -> bool:
        """Tell whether the bot has rights in a public repository, which any token can read."""
        if not isinstance(self._root.credentials, App):
            # GitHub reports no rights for a workflow's token, whatever it may do.
            return found.permissions.push or self.identity.is_integration
        # A job that asks a second time wants to know whether something has changed.
        if self._described:
            self.identity.forget_installation(self.key.id)
        if self.identity.installation_of(self.key.id, found.full_name) == self.api.installation:
            return True
        # What was remembered may be from before a transfer or a new installation.
        self.identity.forget_installation(self.key.id)
        return self.identity.installation_of(self.key.id, found.full_name) == self.api.installation
