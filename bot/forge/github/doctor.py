"""Diagnose a GitHub repository's settings and policies, for `onrecord doctor`."""

from typing import Any
from urllib.parse import quote

from pydantic import Field

from bot.forge.diagnosis import Diagnosis, Inspector
from bot.forge.errors import NotFound, Refused
from bot.forge.github.api import Api
from bot.forge.github.auth import App, credentials_from
from bot.forge.github.client import Client, error_mentions
from bot.forge.github.doctor_credentials import AppGrants, TokenGrants
from bot.forge.github.manifest import AppPage
from bot.forge.shapes import LabelShape, Many, Shape
from bot.forge.values import CHECK_NAME, Repository
from bot.settings import GITHUB_API, Settings

_POLICY = (
    "On Enterprise Cloud, set guard.property, and add a repository policy that forbids public "
    "visibility unless that property is clear."
)


class _Contexts(Shape):
    contexts: Many[str] = Field(default_factory=list)
    enforcement_level: str = ""


class _Protection(Shape):
    required_status_checks: _Contexts = _Contexts()


class _Branch(Shape):
    protection: _Protection = _Protection()


class _Context(Shape):
    context: str


class _Parameters(Shape):
    required_status_checks: Many[_Context] = Field(default_factory=list)
    public: bool | None = None


class _Rule(Shape):
    type: str
    parameters: _Parameters = _Parameters()


class _Organisation(Shape):
    # Shown only to those who may administer it.
    members_can_change_repo_visibility: bool | None = None


def inspect(settings: Settings) -> Inspector:
    client = Client(settings.forge_url or GITHUB_API, lambda call: None)
    return GitHubInspector(Api(client, credentials_from(settings, client)))


class GitHubInspector:
    def __init__(self, root: Api) -> None:
        self._root = root
        self._grants = AppGrants(root) if isinstance(root.credentials, App) else TokenGrants(root)

    def permissions(self, repository: Repository | None) -> Diagnosis | None:
        return self._grants.permissions(repository)

    def events(self, repository: Repository | None) -> Diagnosis | None:
        return self._grants.events(repository)

    def webhook(self, repository: Repository | None) -> Diagnosis | None:
        return self._grants.webhook(repository)

    def install_url(self) -> str | None:
        is_app = isinstance(self._root.credentials, App)
        return self._root.get(AppPage, "/app").install_url if is_app else None

    def labels(self, repository: Repository) -> set[str]:
        listed = self._api(repository).each(LabelShape, f"/repos/{repository.full_name}/labels")
        return {label.name for label in listed}

    def required_check(self, repository: Repository) -> Diagnosis:
        name = repository.default_branch
        path = f"/repos/{repository.full_name}/branches/{quote(name)}"
        classic = self._api(repository).get(_Branch, path).protection.required_status_checks
        is_required = (
            classic.enforcement_level != "off" and CHECK_NAME in classic.contexts
        ) or any(
            check.context == CHECK_NAME
            for rule in self._rules(repository)
            for check in rule.parameters.required_status_checks
        )
        if is_required:
            return Diagnosis("ok", f"Merging into {name} needs the check {CHECK_NAME}.")
        return Diagnosis(
            "warning",
            f"A pull request that fails the check can be merged into {name}.",
            f"Under Settings, Rules, require the status check {CHECK_NAME}. In a private "
            "repository that takes a paid plan.",
        )

    def policy(self, repository: Repository, property: str | None) -> Diagnosis:
        rules = [rule for rule in self._rules(repository) if rule.type == "repository_visibility"]
        allows_public = [rule.parameters.public for rule in rules]
        if property and (lack := self._grants.for_properties(repository)):
            return lack
        if False in allows_public:
            return Diagnosis("ok", "A policy forbids making it public, to all who may not bypass.")
        if None in allows_public:
            message = "A policy limits its visibility, but GitHub did not say to what."
            return Diagnosis("unknown", message, "Look at the organisation's repository policies.")
        if property and self._value_of(repository, property) == "clear":
            return Diagnosis(
                "manual",
                f"No policy applies while {property} is clear, so none can be seen from here.",
                "Look in the organisation's repository policies for one that applies otherwise.",
            )
        return Diagnosis("warning", "GitHub shows no policy that would refuse the change.", _POLICY)

    def revert(self, repository: Repository) -> Diagnosis:
        if lack := self._grants.for_reverting(repository):
            return lack
        is_allowed: bool | None = True
        if repository.owner_is_organisation:
            found = self._api(repository).get(_Organisation, f"/orgs/{repository.owner.login}")
            is_allowed = found.members_can_change_repo_visibility
        if is_allowed:
            return Diagnosis("ok", "The bot may make the repository private again.")
        remedy = (
            "In the organisation's Settings, Member privileges, members must be allowed to change "
            "repository visibility."
        )
        if is_allowed is None:
            message = "The bot has the permission, but cannot see whether the organisation agrees."
            return Diagnosis("manual", message, remedy)
        message = "Only the organisation's owners may change visibility, so a revert can fail."
        return Diagnosis("warning", message, remedy)

    def create_webhook(self, place: Repository | str, url: str, secret: str) -> None:
        raise Refused("--create-webhook is for Gitea. On GitHub it is set in the App's settings.")

    def close(self) -> None:
        self._root.client.close()

    def _api(self, repository: Repository) -> Api:
        return self._root.as_installation(repository.key.installation)

    def _rules(self, repository: Repository) -> list[_Rule]:
        """List the default branch's rules, which include the organisation's repository policies."""
        api = self._api(repository)
        path = f"/repos/{repository.full_name}/rules/branches/{quote(repository.default_branch)}"
        try:
            return list(api.each(_Rule, path))
        except Refused as error:
            # A free plan has no rules in a private repository, and says so by refusing.
            if isinstance(error, NotFound) or not error_mentions(
                api.send("GET", path), "upgrade to github"
            ):
                raise
            return []

    def _value_of(self, repository: Repository, property: str) -> object:
        path = f"/repos/{repository.full_name}/properties/values"
        listed = self._api(repository).get(list[dict[str, Any]], path)
        return {each.get("property_name"): each.get("value") for each in listed}.get(property)
