"""Read pull requests on GitHub, and work out their merge bases."""

from collections.abc import Callable, Mapping
from itertools import islice
from urllib.parse import quote

from bot.forge.errors import NotFound, Unavailable
from bot.forge.github.api import PAGE
from bot.forge.github.pull_survey import survey_pulls
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Sha
from bot.forge.http import body_of
from bot.forge.shapes import PullShape, ReviewShape, Shape, verdicts
from bot.forge.values import Comparison, PullRequest, PullSurvey, Review

# GitHub answers these when a comparison's diff is too large for it.
_DIFF_TOO_LARGE = (422, 500, 503, 504)
_MOST_HISTORY_PAGES = 50


class _Commit(Sha):
    parents: list[Sha]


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

    def survey_pulls(self, is_wanted: Callable[[str], bool]) -> Mapping[int, PullSurvey]:
        return survey_pulls(self._repo, is_wanted)

    def reviews(self, number: int) -> list[Review]:
        return verdicts(
            self._repo.api.each(ReviewShape, f"{self._repo.path}/pulls/{number}/reviews")
        )

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        path = f"{self._repo.path}/compare/{quote(base)}...{quote(head)}"
        response = self._repo.api.send("GET", path)
        if response.status_code in _DIFF_TOO_LARGE:
            return self._compare_histories(base, head)
        found = body_of(_Comparison, response)
        return Comparison(found.merge_base_commit.sha, frozenset(c.sha for c in found.commits))

    def _compare_histories(self, base: str, head: str) -> Comparison:
        """Read both histories, newest first, until each line of the head's has met the base's."""
        of_base, of_head = (
            self._repo.api.each(_Commit, f"{self._repo.path}/commits", sha=tip)
            for tip in (base, head)
        )
        in_base: list[str] = []
        parents: dict[str, list[Sha]] = {}
        for _ in range(_MOST_HISTORY_PAGES):
            in_base += (commit.sha for commit in islice(of_base, PAGE))
            parents.update((commit.sha, commit.parents) for commit in islice(of_head, PAGE))
            shared, reached, waiting = set(in_base), {head}, [head]
            while waiting and (waiting[-1] in shared or waiting[-1] in parents):
                if (commit := waiting.pop()) not in shared:
                    new = {parent.sha for parent in parents[commit]} - reached
                    reached |= new
                    waiting += new
            merge_base = next((commit for commit in in_base if commit in reached), None)
            if merge_base and not waiting:
                return Comparison(merge_base, frozenset(reached - shared))
        raise Unavailable("GitHub would not compare two commits, and their histories do not meet")
