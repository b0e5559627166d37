"""Read and write the `onrecord` check on a commit, which on Gitea is a commit status."""

from bot.forge.gitea.repo_client import RepoClient
from bot.forge.shapes import Shape, Text
from bot.forge.values import CHECK_NAME, CheckResult

# `warning` blocks a merge on Forgejo and on every Gitea but 1.25. The title counts the warnings.
STATES = {"success": "success", "neutral": "success", "failure": "failure"}


class Status(Shape):
    context: str
    status: str
    description: Text = ""
    target_url: Text = ""


def set_status(repo: RepoClient, commit: str, result: CheckResult, again: bool) -> None:
    wanted = Status(
        context=CHECK_NAME,
        status=STATES[result.conclusion],
        description=result.title.strip(),
        target_url=result.url or "",
    )
    if again or _latest_status(repo, commit) != wanted:
        fields = wanted.model_dump(exclude={"status"})
        repo.write("POST", f"/statuses/{commit}", state=wanted.status, **fields)


def _latest_status(repo: RepoClient, commit: str) -> Status | None:
    newest_first = repo.pages(Status, f"/commits/{commit}/statuses", sort="leastindex")
    return next((status for status in newest_first if status.context == CHECK_NAME), None)
