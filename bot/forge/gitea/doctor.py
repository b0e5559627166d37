"""Diagnose the bot's token, webhook and rights on Gitea, for `onrecord doctor`."""

from contextlib import suppress
from fnmatch import fnmatchcase
from urllib.parse import quote

from bot.forge import http
from bot.forge.diagnosis import Diagnosis, Inspector, host_of, is_the_bots, subscription
from bot.forge.errors import NotFound, Refused
from bot.forge.gitea.client import API, Client
from bot.forge.shapes import LabelShape, Many, Shape
from bot.forge.values import CHECK_NAME, Repository
from bot.settings import Settings

SCOPES = ("write:issue", "write:repository", "read:user", "read:organization")
# As a webhook lists them. Creating one with `issues` and `pull_request` gives their parts too.
EVENTS = {
    *("create", "delete", "push", "release", "repository", "wiki"),
    *("issues", "issue_comment", "issue_label"),
    *("pull_request", "pull_request_comment", "pull_request_sync"),
}
_AS_OWNER = (
    "For this one command, set ONRECORD_TOKEN to a token of one of the organisation's owners, "
    "with the scopes write:organization, read:user and read:repository."
)
_MAKE_ADMIN = "Under Settings, Collaborators, make the bot's account an administrator."


class _Rights(Shape):
    admin: bool = False


class _Access(Shape):
    permissions: _Rights
    fork: bool = False


class _Hook(Shape):
    id: int
    active: bool
    events: Many[str]
    config: dict[str, str]

    @property
    def url(self) -> str:
        return self.config.get("url", "")


class _Branch(Shape):
    enable_status_check: bool
    status_check_contexts: Many[str]


def inspect(settings: Settings) -> Inspector:
    assert settings.forge_url and settings.token
    token = settings.token.get_secret_value().strip()
    return GiteaInspector(Client(settings.forge_url, token, lambda call: None))


class GiteaInspector:
    def __init__(self, client: Client) -> None:
        self._client = client

    def permissions(self, repository: Repository | None) -> Diagnosis | None:
        if repository is None:
            return None
        # A token cannot read its own scopes. Gitea checks them before it finds these posts empty.
        probes = {"write:issue": "labels", "write:repository": "branches"}
        if lacking := [s for s, route in probes.items() if self._lacks_scope(repository, route)]:
            remedy = f"Make a token with the scopes {', '.join(SCOPES)}."
            return Diagnosis("error", f"The token lacks {' and '.join(lacking)}.", remedy)
        if self._access(repository).permissions.admin:
            return Diagnosis("ok", "The bot is an administrator, and its token may write.")
        message = "The bot is no administrator, so it cannot ask who may give a command."
        return Diagnosis("warning", message, _MAKE_ADMIN)

    def events(self, repository: Repository | None) -> Diagnosis | None:
        if repository is None or not (hooks := self._hooks(repository)[0]):
            return None
        sent = {event for hook in hooks for event in hook.events}
        return subscription(EVENTS - sent, _create(repository))

    def webhook(self, repository: Repository | None) -> Diagnosis | None:
        if repository is None:
            return None
        hooks, saw_all = self._hooks(repository)
        if hooks:
            return Diagnosis(
                "manual",
                f"One goes to {host_of(hooks[0].url)}. No API shows whether it arrives.",
                "Press Test Delivery in its settings, and expect 202. For a private address, "
                "add it to ALLOWED_HOST_LIST under [webhook] in app.ini, and restart Gitea.",
            )
        message = "The bot sees no active webhook that ends in /webhook"
        if saw_all:
            return Diagnosis("error", f"{message}.", _create(repository))
        remedy = _create(repository)
        if repository.owner_is_organisation:
            remedy = f"Only an owner's token shows the organisation's. If it has none: {remedy}"
        return Diagnosis("unknown", f"{message}, but may not list them all.", remedy)

    def install_url(self) -> None:
        return None

    def labels(self, repository: Repository) -> set[str]:
        owners = [_path(repository), *_organisation(repository)]
        return {each.name for o in owners for each in self._client.pages(LabelShape, f"{o}/labels")}

    def required_check(self, repository: Repository) -> Diagnosis:
        name = repository.default_branch
        branch = self._client.get(_Branch, f"{_path(repository)}/branches/{quote(name)}")
        patterns = branch.status_check_contexts if branch.enable_status_check else []
        if any(fnmatchcase(CHECK_NAME, pattern) for pattern in patterns):
            return Diagnosis("ok", f"Merging into {name} needs the check {CHECK_NAME}.")
        return Diagnosis(
            "warning",
            f"A pull request that fails the check can be merged into {name}.",
            f"Under Settings, Branches, protect it with the status check {CHECK_NAME}.",
        )

    def policy(self, repository: Repository, property: str | None) -> Diagnosis:
        return Diagnosis(
            "manual",
            "Only a setting of the whole server can refuse the change, and no API shows it.",
            "Look for [repository] FORCE_PRIVATE = true in app.ini.",
        )

    def revert(self, repository: Repository) -> Diagnosis:
        access = self._access(repository)
        if access.fork:
            message = "A fork's visibility follows its parent's, so the bot can only alert."
            return Diagnosis("warning", message, "Keep private records in another repository.")
        if not access.permissions.admin or self._lacks_scope(repository, "branches"):
            message = "The bot may not change visibility, so it can only alert."
            return Diagnosis("warning", message, f"{_MAKE_ADMIN} It needs write:repository.")
        return Diagnosis("ok", "The bot may make the repository private again.")

    def create_webhook(self, place: Repository | str, url: str, secret: str) -> None:
        if isinstance(place, Repository):
            if not self._access(place).permissions.admin:
                raise Refused(f"Only an administrator may create a webhook. {_MAKE_ADMIN}")
            return self._replace_hook(f"{_path(place)}/hooks", url, secret)
        try:
            return self._replace_hook(f"/orgs/{place}/hooks", url, secret)
        except NotFound:
            raise Refused(f"{place} is no organisation. Name a repository as OWNER/NAME.") from None
        except Refused as error:
            raise Refused(f"{error}. {_AS_OWNER}") from None

    def _replace_hook(self, path: str, url: str, secret: str) -> None:
        # Gitea's API cannot change a webhook's secret, so the old one makes way.
        old = [hook for hook in self._client.pages(_Hook, path) if hook.url == url]
        config = {"url": url, "content_type": "json", "secret": secret}
        fields = {"type": "gitea", "active": True, "events": sorted(EVENTS), "config": config}
        http.checked(self._client.send("POST", API + path, json=fields))
        for hook in old:
            http.checked(self._client.send("DELETE", f"{API}{path}/{hook.id}"))

    def close(self) -> None:
        self._client.close()

    def _access(self, repository: Repository) -> _Access:
        return self._client.get(_Access, _path(repository))

    def _lacks_scope(self, repository: Repository, route: str) -> bool:
        response = self._client.send("POST", f"{API}{_path(repository)}/{route}", json={})
        if response.status_code == 403 and "scope" in response.text:
            return True
        if response.status_code != 422:
            # An empty repository has no branches to post to.
            with suppress(NotFound):
                http.checked(response)
        return False

    def _hooks(self, repository: Repository) -> tuple[list[_Hook], bool]:
        """List the bot's webhooks, and say whether all that might apply could be listed."""
        hooks: list[_Hook] = []
        saw_all = True
        for owner in (_path(repository), *_organisation(repository)):
            try:
                hooks += self._client.pages(_Hook, f"{owner}/hooks")
            except Refused:
                saw_all = False
        return [hook for hook in hooks if hook.active and is_the_bots(hook.url)], saw_all


def _path(repository: Repository) -> str:
    return f"/repos/{repository.full_name}"


def _organisation(repository: Repository) -> list[str]:
    return [f"/orgs/{repository.owner.login}"] if repository.owner_is_organisation else []


def _create(repository: Repository) -> str:
    return f"Run: onrecord doctor {repository.full_name} --create-webhook https://HOST/webhook"
