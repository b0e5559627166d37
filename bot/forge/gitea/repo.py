"""Assemble one Gitea repository for the jobs, with its settings, rights and commit statuses."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import structlog

from bot.forge import http
from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.exposure import Exposure
from bot.forge.gitea.client import API
from bot.forge.gitea.exposure import GiteaExposure
from bot.forge.gitea.issues import Issues
from bot.forge.gitea.lookups import look_up
from bot.forge.gitea.objects import Pulls
from bot.forge.gitea.repo_client import RepoCache, RepoClient
from bot.forge.gitea.shapes import RepositoryShape
from bot.forge.shapes import Author, Many, Shape, Text, UserShape
from bot.forge.values import (
    CHECK_NAME,
    CheckResult,
    Lookup,
    LookupResult,
    Permission,
    RepoKey,
    Repository,
    RepoStatus,
    User,
    Visibility,
)

PERMISSIONS: dict[str, Permission] = {
    "owner": "admin",
    "admin": "admin",
    "write": "write",
    "read": "read",
}

# `warning` blocks a merge on Forgejo and on every Gitea but 1.25. The title counts the warnings.
STATES = {"success": "success", "neutral": "success", "failure": "failure"}


class Granted(Shape):
    permission: str
    user: Author


class Team(Shape):
    permission: str
    units_map: dict[str, str] | None = None


class GiteaRepo(Issues, Pulls):
    has_check_runs = False

    def __init__(self, cache: RepoCache, key: RepoKey, last_name: str | None) -> None:
        repo = RepoClient(cache, key)
        Issues.__init__(self, repo)
        Pulls.__init__(self, repo)
        self.key = key
        self._cache = cache
        self._last_name = last_name

    @property
    def exposure(self) -> Exposure:
        return GiteaExposure(self._repo)

    def describe(self) -> Repository:
        return self._cache.value(self._repo.refresh())

    def status(self, body_of: int = 0, comments_of: int = 0) -> RepoStatus:
        # The poll has just read it, which leaves a call over for an issue.
        polled = self._cache.just_seen_public(self.key.id) if body_of or comments_of else None
        info = self._repo.refresh(polled)
        status = RepoStatus(info.visibility, self.branch_tip(info.default_branch))
        with suppress(NotFound):
            status = replace(status, body=self.issue(body_of).body) if body_of else status
        with suppress(NotFound):
            comments = self.comments(comments_of) if comments_of else ()
            status = replace(status, comments=tuple(comment.body for comment in comments))
        return status

    def set_visibility(self, visibility: Visibility) -> None:
        # `internal` is a state of the owner, so all that a repository can do is to be private.
        private = visibility != "public"
        # The poll that saw the flip has just learnt the name, so it is newer than the caller's.
        name = self._cache.names.get(self.key.id, self._last_name)
        # Only closing is urgent enough to go by a name that was not confirmed first.
        if private and name and self._close_by_name(name):
            return
        self._repo.refresh()
        self._expect(
            self._repo.call(RepositoryShape, "PATCH", "", json={"private": private}), private
        )

    def set_property(self, name: str, value: str) -> None:
        raise Refused("Gitea has no custom properties")

    def permission(self, user: User) -> Permission:
        if user.id <= 0:
            return "none"
        try:
            granted = self._repo.get(Granted, f"/collaborators/{user.login}/permission")
        except NotFound:
            self._repo.confirm_name()
            return "none"
        # A login that was given up may be somebody else's by now.
        if granted.user.id != user.id:
            return "none"
        permission = PERMISSIONS.get(granted.permission, "none")
        is_team_writer = permission in ("none", "read") and self._may_write_by_team(user)
        return "write" if is_team_writer else permission

    def _may_write_by_team(self, user: User) -> bool:
        """Tell whether a user is in one of the repository's teams, while one of those may write.

        Since Gitea 1.24 a team's right to write is in its units, which `/permission` leaves out.
        Only a team's own members may ask who is in it, so the assignees stand in for them.
        """
        if not self.is_member(user):
            return False
        return any(
            team.permission not in ("owner", "admin")
            and (team.units_map or {}).get("repo.code") == "write"
            for team in self._repo.get(Many[Team], "/teams")
        )

    def is_member(self, user: User) -> bool:
        return user.id in self._assignees

    @cached_property
    def _assignees(self) -> set[int]:
        # This list is never paged.
        return {user.id for user in self._repo.get(Many[UserShape], "/assignees")}

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        set_status(self._repo, commit, result, again)

    def look_up(self, lookups: Collection[Lookup]) -> Mapping[Lookup, LookupResult]:
        return look_up(self._repo, lookups)

    def _close_by_name(self, name: str) -> bool:
        """Make the repository of this name private. Return False if the name is out of date."""
        response = self._repo.client.send("PATCH", f"{API}/repos/{name}", json={"private": True})
        if response.is_redirect or response.status_code == 404:
            return False
        if response.status_code == 403 and self._repo.refresh().full_name != name:
            return False
        if response.status_code == 422:
            raise Unavailable(f"{http.call_name(response.request)} answered 422")
        changed = http.body_of(RepositoryShape, response)
        if changed.id != self.key.id:
            self._cache.names.pop(self.key.id, None)
            self._last_name = None
            _log_wrong_repository(self.key, changed)
            self.set_visibility("private")
        self._expect(changed, private=True)
        return True

    def _expect(self, changed: RepositoryShape, private: bool) -> None:
        if changed.id != self.key.id:
            raise Unavailable(
                f"Repository {changed.id} has taken the name of repository {self.key.id},"
                " and its visibility was set too. Check whether it should be private"
            )
        # A fork follows its parent, whatever was asked for, and Gitea still answers 200.
        if changed.private != private:
            raise Refused(f"Gitea left the visibility of repository {changed.id} as it was")


def _log_wrong_repository(meant: RepoKey, changed: RepositoryShape) -> None:
    # Whether it was public before cannot be told, so it is left private for a person to judge.
    structlog.get_logger().error(
        "made another repository private, which had taken this one's name",
        repository=meant.id,
        other_repository=changed.id,
    )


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
