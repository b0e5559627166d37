"""Read pull requests on Gitea, and work out their merge bases."""

from collections.abc import Callable, Mapping

from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.gitea.objects import Objects
from bot.forge.gitea.repo_client import RepoClient
from bot.forge.gitea.shapes import BRIEF, Commit, GiteaPull
from bot.forge.shapes import Many, ReviewShape, Shape, verdicts
from bot.forge.values import Comparison, PullRequest, PullSurvey, Review


class Compared(Shape):
    commits: Many[Commit]


class Pulls(Objects):
    def __init__(self, repo: RepoClient) -> None:
        super().__init__(repo)
        self._pulls: dict[int, GiteaPull] = {}

    def pull(self, number: int) -> PullRequest:
        answer = self._pulls[number] = self._repo.get(GiteaPull, f"/pulls/{number}")
        if answer.state == "open":
            if not answer.head.sha:
                raise Unavailable(f"Pull request {number} has no head commit yet")
            if answer.base.sha:
                self._known_tips[answer.base.ref] = answer.base.sha
        return answer.value()

    def open_pulls(self) -> list[PullRequest]:
        try:
            found = list(self._repo.pages(GiteaPull, "/pulls", state="open", sort="oldest"))
        except NotFound:
            if self._repo.refresh().holds_pulls:
                raise
            return []
        return [answer.value() for answer in found]

    def survey_pulls(self, is_wanted: Callable[[str], bool]) -> Mapping[int, PullSurvey]:
        return {}

    def reviews(self, number: int) -> list[Review]:
        return verdicts(self._repo.pages(ReviewShape, f"/pulls/{number}/reviews"))

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        commits = self._only_in(head, base)
        # Gitea's comparison names no merge base, and a pull request's own lags behind a push.
        # But it is among the parents that the head's own commits have outside themselves.
        own = frozenset(commit.sha for commit in commits)
        outside = {parent.sha for commit in commits for parent in commit.parents} - own
        if not commits:
            return Comparison(head, own)
        if not outside:
            raise Refused(f"{base} and {head} have no history in common")
        if base in outside:
            return Comparison(base, own)
        known = self._pulls.get(pull or 0)
        # `mergeable` is false until Gitea has looked at the latest push.
        is_current = known and known.mergeable and (known.base.sha, known.head.sha) == (base, head)
        if known and is_current and known.merge_base in outside:
            return Comparison(known.merge_base, own)
        return Comparison(self._newest(outside), own)

    def _only_in(self, head: str, base: str) -> list[Commit]:
        return self._repo.get(Compared, f"/compare/{base}...{head}", **BRIEF).commits

    def _newest(self, commits: set[str]) -> str:
        """Pick a commit that is no other's ancestor. Merging the base in makes several."""
        newest, *others = sorted(commits)
        for other in others:
            if not self._only_in(newest, other):
                newest = other
        return newest
