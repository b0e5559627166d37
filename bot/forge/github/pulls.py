"""Pull requests on GitHub, and their merge bases."""

from urllib.parse import quote

from bot.forge.errors import NotFound
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Sha
from bot.forge.shapes import PullShape, Shape
from bot.forge.values import Comparison, PullRequest


class _Comparison(Shape):
    merge_base_commit: Sha
    commits: list[Sha]


class Pulls:
    _repo: RepoClient

    def pull(self, number: int) -> PullRequest:
        return self._repo.api.get(PullShape, f"{self._repo.path}/pulls/{number}").value()

    def open_pulls(self) -> list[PullRequest]:
        listed = self._repo.api.each(
            PullShape, f"{self._repo.path}/pulls", state="open", sort="created", direction="asc"
        )
        try:
            return [each.value() for each in listed]
        except NotFound:
            self._repo.describe()
            if self._repo.has_pull_requests:
                raise
            return []

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        path = f"{self._repo.path}/compare/{quote(base)}...{quote(head)}"
        found = self._repo.api.get(_Comparison, path)
        return Comparison(found.merge_base_commit.sha, frozenset(c.sha for c in found.commits))
