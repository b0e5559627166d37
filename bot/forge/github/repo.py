"""Assemble one GitHub repository for the jobs, and read its settings and rights."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Annotated
from urllib.parse import quote

from pydantic import BeforeValidator

from bot.forge import http
from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.exposure import Exposure
from bot.forge.github import checks, objects
from bot.forge.github.client import error_mentions
from bot.forge.github.exposure import GitHubExposure
from bot.forge.github.issues import Issues
from bot.forge.github.lookups import look_up
from bot.forge.github.pulls import Pulls
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Identified, Node, Oid, Page
from bot.forge.http import body_of
from bot.forge.shapes import Shape, read
from bot.forge.values import (
    Branch,
    CheckResult,
    Lookup,
    LookupResult,
    Permission,
    RepoKey,
    Repository,
    RepoStatus,
    TreeEntry,
    User,
    Visibility,
)

_REPOSITORY = "visibility defaultBranchRef { target { oid } }"
_ISSUES = {"handoff": "body", "audit": "comments(last: 100) { nodes { body } }"}

# An organisation's restriction or policy, a fork and an archived repository are refused for good.
_LASTING_REFUSALS = ("by this user", "restrict", "policy", "ruleset", "fork", "archived")


class _Ref(Node):
    target: Oid


class _Text(Node):
    body: str


class _Thread(Node):
    comments: Page[_Text]


class _Status(Node):
    visibility: Annotated[Visibility, BeforeValidator(lambda name: str(name).lower())]
    default_branch_ref: _Ref | None
    handoff: _Text | None = None
    audit: _Thread | None = None


def read_status(repo: RepoClient, body_of: int, comments_of: int) -> RepoStatus:
    numbers = {name: n for name, n in zip(_ISSUES, (body_of, comments_of), strict=True) if n}
    issues = (f"{name}: issue(number: ${name}) {{ {_ISSUES[name]} }}" for name in numbers)
    variables = {name: ("Int!", number) for name, number in numbers.items()}
    answer = repo.query(" ".join([_REPOSITORY, *issues]), variables)
    found = read(_Status, answer.whole(allow_missing=True))
    return RepoStatus(
        found.visibility,
        found.default_branch_ref.target.oid if found.default_branch_ref else None,
        found.handoff.body if found.handoff else None,
        tuple(each.body for each in found.audit.comments.nodes) if found.audit else (),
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


class GitHubRepo(Issues, Pulls):
    @property
    def key(self) -> RepoKey:
        return self._repo.key

    @property
    def exposure(self) -> Exposure:
        return GitHubExposure(self._repo)

    @property
    def has_check_runs(self) -> bool:
        return self._repo.identity.writes_check_runs

    def describe(self) -> Repository:
        return self._repo.describe()

    def status(self, body_of: int = 0, comments_of: int = 0) -> RepoStatus:
        return read_status(self._repo, body_of, comments_of)

    def set_visibility(self, visibility: Visibility) -> None:
        repo = self._repo
        change = {"visibility": visibility}
        response = repo.api.send("PATCH", repo.path, json=change)
        if response.status_code == 404 and repo.path == repo.by_id:
            repo.describe()
            response = repo.api.send("PATCH", repo.path, json=change)
        call = http.call_name(response.request)
        if error_mentions(response, f"already {visibility}"):
            return
        is_lasting = any(error_mentions(response, phrase) for phrase in _LASTING_REFUSALS)
        if response.status_code == 422 and not is_lasting:
            raise Unavailable(f"{call} answered 422, as it does while a change is in progress")
        if body_of(_Changed, response).visibility != visibility:
            raise Unavailable(f"{call} was accepted, but the repository is not {visibility} yet")

    def set_property(self, name: str, value: str) -> None:
        repository = self._repo.info()
        if not repository.owner_is_organisation:
            raise Refused("Only an organisation's repositories have custom properties")
        api = self._repo.api
        wanted = _Property(property_name=name, value=value)
        if wanted not in api.get(list[_Property], f"{self._repo.path}/properties/values"):
            owner, _, short_name = repository.full_name.partition("/")
            fields = {"repository_names": [short_name], "properties": [wanted.model_dump()]}
            api.write("PATCH", f"/orgs/{owner}/properties/values", fields)

    def permission(self, user: User) -> Permission:
        path = f"{self._repo.path}/collaborators/{quote(user.login, safe='')}/permission"
        try:
            rights = self._repo.api.get(_Rights, path)
        except NotFound:
            self._repo.describe()
            return "none"
        # A login that was given up may be someone else's by now.
        return "none" if rights.user and rights.user.id != user.id else rights.permission

    def is_member(self, user: User) -> bool:
        path = f"{self._repo.path}/assignees/{quote(user.login, safe='')}"
        response = self._repo.api.send("GET", path)
        if response.status_code == 404:
            self._repo.describe()
            return False
        return http.checked(response).is_success

    def branch_tip(self, branch: str) -> str | None:
        return objects.branch_tip(self._repo, branch)

    def commit_before(self, branch: str, when: datetime) -> str | None:
        return objects.commit_before(self._repo, branch, when)

    def tree(self, commit: str) -> Mapping[str, TreeEntry]:
        return objects.tree(self._repo, commit)

    def blobs(self, ids: Collection[str]) -> Mapping[str, bytes]:
        return objects.blobs(self._repo, ids)

    def file_url(self, at: str | Branch, path: str, line: int) -> str:
        name, ref = (at.repository, at.name) if isinstance(at, Branch) else (self._repo.name, at)
        root = f"{self._repo.api.client.web_url}/{quote(name)}"
        # Without `plain`, Markdown is shown rendered, with no lines to point at.
        return f"{root}/blob/{quote(ref)}/{quote(path)}?plain=1#L{line}"

    def set_check(self, commit: str, result: CheckResult, *, again: bool = False) -> None:
        write = checks.set_check_run if self.has_check_runs else checks.set_status
        write(self._repo, commit, result, again)

    def look_up(self, lookups: Collection[Lookup]) -> Mapping[Lookup, LookupResult]:
        return look_up(self._repo, lookups)
