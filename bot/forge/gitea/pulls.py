"""Pull requests, their merge bases, and the commit status that stands in for a check."""

from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.gitea.answers import BRIEF, Commit, PullAnswer
from bot.forge.gitea.code import Code
from bot.forge.gitea.routes import Routes
from bot.forge.shapes import Many, Shape, Text
from bot.forge.values import CHECK_NAME, CheckResult, Comparison, PullRequest

STATES = {"success": "success", "neutral": "warning", "failure": "failure"}


class Compared(Shape):
    commits: Many[Commit]


class Status(Shape):
    context: str
    status: str
    description: Text = ""
    target_url: Text = ""


class Pulls(Code):
    def __init__(self, routes: Routes) -> None:
        super().__init__(routes)
        self._pulls: dict[int, PullAnswer] = {}

    def pull(self, number: int) -> PullRequest:
        answer = self._pulls[number] = self._routes.get(PullAnswer, f"/pulls/{number}")
        if answer.state == "open":
            if not answer.head.sha:
                raise Unavailable(f"Pull request {number} has no head commit yet")
            if answer.base.sha:
                self._told_tips[answer.base.ref] = answer.base.sha
        return answer.value()

    def open_pulls(self) -> list[PullRequest]:
        try:
            found = list(self._routes.pages(PullAnswer, "/pulls", state="open", sort="oldest"))
        except NotFound:
            if self._routes.refresh().holds_pulls:
                raise
            return []
        return [answer.value() for answer in found]

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        # Gitea's comparison names no merge base, and a pull request's own lags behind a push.
        # But it is among the parents that the head's own commits have outside themselves.
        commits = self._only_in(head, base)
        own = frozenset(commit.sha for commit in commits)
        outside = {parent.sha for commit in commits for parent in commit.parents} - own
        if not commits:
            return Comparison(head, own)
        if not outside:
            raise Refused(f"{base} and {head} have no history in common")
        if base in outside:
            return Comparison(base, own)
        told = self._pulls.get(pull or 0)
        # `mergeable` is false until Gitea has looked at the latest push.
        is_current = told and told.mergeable and (told.base.sha, told.head.sha) == (base, head)
        if told and is_current and told.merge_base in outside:
            return Comparison(told.merge_base, own)
        return Comparison(self._newest(outside), own)

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        wanted = Status(
            context=CHECK_NAME,
            status=STATES[result.conclusion],
            description=result.title.strip(),
            target_url=result.url or "",
        )
        if again or self._status(commit) != wanted:
            fields = wanted.model_dump(exclude={"status"})
            self._routes.write("POST", f"/statuses/{commit}", state=wanted.status, **fields)

    def _status(self, commit: str) -> Status | None:
        """The latest, wherever it stands among the other checks'."""
        route = f"/commits/{commit}/statuses"
        newest_first = self._routes.pages(Status, route, sort="leastindex")
        return next((status for status in newest_first if status.context == CHECK_NAME), None)

    def _only_in(self, head: str, base: str) -> list[Commit]:
        return self._routes.get(Compared, f"/compare/{base}...{head}", **BRIEF).commits

    def _newest(self, commits: set[str]) -> str:
        """One that is no other's ancestor. There are several once the base was merged in."""
        newest, *others = sorted(commits)
        for other in others:
            if not self._only_in(newest, other):
                newest = other
        return newest
