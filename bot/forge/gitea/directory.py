"""What all jobs share about a Gitea's repositories: their latest names, and their owners' kind."""

from threading import Lock

from bot.forge.errors import NotFound, RepositoryGone
from bot.forge.gitea.answers import RepositoryAnswer
from bot.forge.gitea.client import Client
from bot.forge.shapes import Shape
from bot.forge.values import Repository


class Directory:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.names: dict[int, str] = {}
        # Gitea lets two labels have one name, so two jobs must not both create it.
        self.creating_labels = Lock()
        self._is_organisation: dict[int, bool] = {}

    def by_id(self, repository_id: int) -> RepositoryAnswer:
        try:
            answer = self.client.get(RepositoryAnswer, f"/repositories/{repository_id}")
        except NotFound as error:
            self.names.pop(repository_id, None)
            raise RepositoryGone(str(error)) from None
        return self.served(answer)

    def served(self, answer: RepositoryAnswer) -> RepositoryAnswer:
        # A public repository stays readable after the bot was removed from it.
        if not answer.permissions.push:
            raise RepositoryGone(f"The token cannot write to repository {answer.id}")
        self.names[answer.id] = answer.full_name
        return answer

    def value(self, answer: RepositoryAnswer) -> Repository:
        owner = answer.owner
        if owner.id not in self._is_organisation:
            self._is_organisation[owner.id] = self._ask_if_organisation(answer)
        return answer.value(self._is_organisation[owner.id])

    def _ask_if_organisation(self, answer: RepositoryAnswer) -> bool:
        # A repository's `owner` looks the same for a person and for an organisation.
        try:
            self.client.get(Shape, f"/orgs/{answer.owner.login}")
        except NotFound:
            return False
        return True
