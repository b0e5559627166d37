"""One GitHub repository, as the jobs see it."""

from collections.abc import Collection, Mapping
from datetime import datetime
from urllib.parse import quote

from bot.forge import http
from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.exposure import Exposure
from bot.forge.github import checks, objects
from bot.forge.github.api import body_of
from bot.forge.github.exposure import GitHubExposure
from bot.forge.github.issues import Issues
from bot.forge.github.lookups import look_up
from bot.forge.github.shapes import Identified, Sha
from bot.forge.github.wire import says
from bot.forge.shapes import PullShape, Shape
from bot.forge.values import (
    Answer,
    CheckResult,
    Comparison,
    Lookup,
    Permission,
    PullRequest,
    RepoKey,
    Repository,
    TreeEntry,
    User,
    Visibility,
)


class _Changed(Shape):
    visibility: Visibility


class _Property(Shape):
    property_name: str
    value: str | list[str] | None


class _Rights(Shape):
    # GitHub folds the other roles into these: maintain is write, and triage is read.
    permission: Permission
    user: Identified | None = None


class _Comparison(Shape):
    merge_base_commit: Sha
    commits: list[Sha]


class GitHubRepo(Issues):
    @property
    def key(self) -> RepoKey:
        return self._session.key

    @property
    def exposure(self) -> Exposure:
        return GitHubExposure(self._session)

    @property
    def has_check_runs(self) -> bool:
        return self._session.identity.is_integration

    def describe(self) -> Repository:
        return self._session.describe()

    def set_visibility(self, visibility: Visibility) -> None:
        session = self._session
        change = {"visibility": visibility}
        response = session.api.send("PATCH", session.path, json=change)
        if response.status_code == 404 and session.path == session.by_id:
            session.describe()
            response = session.api.send("PATCH", session.path, json=change)
        call = http.call_name(response.request)
        if says(response, "in progress"):
            raise Unavailable(f"{call} must wait: an earlier change is still in progress")
        if says(response, f"already {visibility}"):
            return
        if body_of(_Changed, response).visibility != visibility:
            raise Unavailable(f"{call} was accepted, but the repository is not {visibility} yet")

    def set_property(self, name: str, value: str) -> None:
        repository = self._session.seen()
        if not repository.owner_is_organisation:
            raise Refused("Only an organisation's repositories have custom properties")
        api = self._session.api
        wanted = _Property(property_name=name, value=value)
        if wanted not in api.get(list[_Property], f"{self._session.path}/properties/values"):
            owner, _, short_name = repository.full_name.partition("/")
            fields = {"repository_names": [short_name], "properties": [wanted.model_dump()]}
            api.write("PATCH", f"/orgs/{owner}/properties/values", fields)

    def permission(self, user: User) -> Permission:
        path = f"{self._session.path}/collaborators/{quote(user.login, safe='')}/permission"
        try:
            rights = self._session.api.get(_Rights, path)
        except NotFound:
            self._session.describe()
            return "none"
        # A login that was given up may be someone else's by now.
        return "none" if rights.user and rights.user.id != user.id else rights.permission

    def branch_tip(self, branch: str) -> str | None:
        return objects.branch_tip(self._session, branch)

    def commit_before(self, branch: str, when: datetime) -> str | None:
        return objects.commit_before(self._session, branch, when)

    def tree(self, commit: str) -> Mapping[str, TreeEntry]:
        return objects.tree(self._session, commit)

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        return objects.blobs(self._session, ids)

    def file_url(self, commit: str, path: str, line: int) -> str:
        root = f"{self._session.api.wire.web_url}/{self._session.name}"
        # Without `plain`, Markdown is shown rendered, with no lines to point at.
        return f"{root}/blob/{commit}/{quote(path)}?plain=1#L{line}"

    def pull(self, number: int) -> PullRequest:
        return self._session.api.get(PullShape, f"{self._session.path}/pulls/{number}").value()

    def open_pulls(self) -> list[PullRequest]:
        listed = self._session.api.each(
            PullShape, f"{self._session.path}/pulls", state="open", sort="created", direction="asc"
        )
        try:
            return [each.value() for each in listed]
        except NotFound:
            self._session.describe()
            if self._session.has_pull_requests:
                raise
            return []

    def compare(self, base: str, head: str, pull: int | None = None) -> Comparison:
        path = f"{self._session.path}/compare/{quote(base)}...{quote(head)}"
        found = self._session.api.get(_Comparison, path)
        return Comparison(found.merge_base_commit.sha, frozenset(c.sha for c in found.commits))

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        write = checks.set_check_run if self.has_check_runs else checks.set_status
        write(self._session, commit, result, again)

    def look_up(self, lookups: Collection[Lookup]) -> Mapping[Lookup, Answer]:
        return look_up(self._session, lookups)
