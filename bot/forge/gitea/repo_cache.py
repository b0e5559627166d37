"""Cache for all jobs each Gitea repository's latest name, and its owner's kind."""

import time
from threading import Lock

from bot.forge.errors import NotFound, RepositoryGone
from bot.forge.gitea.client import Client
from bot.forge.gitea.shapes import RepositoryShape
from bot.forge.shapes import Shape
from bot.forge.values import Repository

_JUST_SEEN_SECONDS = 2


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
