"""Diagnose an App's or a token's permissions and webhook, for `onrecord doctor`."""

from contextlib import suppress

from pydantic import Field

from bot.forge import http
from bot.forge.diagnosis import Diagnosis, host_of, is_the_bots, subscription
from bot.forge.errors import NotFound, Refused
from bot.forge.github import manifest
from bot.forge.github.api import Api
from bot.forge.github.identity import BotAccount
from bot.forge.shapes import Many, Shape, Text
from bot.forge.values import Repository

_LEVELS = ("read", "write", "admin")
_APPS_ONLY = {"check_run", "check_suite", "merge_group"}
_GRANT = "Add it in the App's settings, under Permissions & events. Then accept it where installed."
_POLLS = "It has no webhook, so only the poll and the sweep notice changes."
_SAME_SECRET = "Give the webhook and ONRECORD_WEBHOOK_SECRET the same secret."


class _Granted(Shape):
    permissions: dict[str, str]
    events: Many[str]

    def holds(self, name: str, level: str) -> bool:
        return self.permissions.get(name) in _LEVELS[_LEVELS.index(level) :]


class _HookConfig(Shape):
    url: Text = ""
    secret: Text = ""


class _Delivery(Shape):
    status_code: int


class _LastResponse(Shape):
    code: int | None = None
    status: Text = ""


class _Hook(Shape):
    active: bool
    events: Many[str]
    config: _HookConfig
    # An organisation's webhook has none.
    last_response: _LastResponse = _LastResponse()


class _Access(Shape):
    permissions: dict[str, bool] = Field(default_factory=dict)


class AppGrants:
    def __init__(self, root: Api) -> None:
        self._root = root

    def permissions(self, repository: Repository | None) -> Diagnosis:
        granted = self._granted(repository)
        needed = [need for need in manifest.needs() if need.name not in manifest.OPTIONAL]
        if lacking := [need for need in needed if not granted.holds(need.name, need.level)]:
            named = ", ".join(f"{need.title} ({need.level})" for need in lacking)
            return Diagnosis("error", f"The App lacks {named}.", _GRANT)
        return Diagnosis("ok", "The App has every permission that it needs.")

    def events(self, repository: Repository | None) -> Diagnosis:
        return subscription(
            manifest.events() - set(self._granted(repository).events),
            "Subscribe to them in the App's settings, under Permissions & events.",
        )

    def webhook(self, repository: Repository | None) -> Diagnosis:
        config = _HookConfig()
        with suppress(NotFound):
            config = self._root.get(_HookConfig, "/app/hook/config")
        if not config.url:
            remedy = "In the App's settings, set https://HOST/webhook and ONRECORD_WEBHOOK_SECRET."
            return Diagnosis("warning", _POLLS, remedy)
        latest = next(self._root.each(_Delivery, "/app/hook/deliveries"), None)
        return _delivering(config, latest.status_code if latest else None)

    def for_reverting(self, repository: Repository) -> Diagnosis | None:
        """Diagnose a permission that a revert needs and the App lacks, or return None."""
        if self._granted(repository).holds(manifest.ADMINISTRATION, "write"):
            return None
        return Diagnosis("warning", "It lacks Administration (write), so it only alerts.", _GRANT)

    def for_properties(self, repository: Repository) -> Diagnosis | None:
        if self._granted(repository).holds(manifest.PROPERTIES, "write"):
            return None
        message = "guard.property is set, but the App lacks Custom properties (write) to keep it."
        return Diagnosis("error", message, _GRANT)

    def _granted(self, repository: Repository | None) -> _Granted:
        """Read the grants. An installation keeps its old ones until its owner accepts new ones."""
        path = f"/repos/{repository.full_name}/installation" if repository else "/app"
        return self._root.get(_Granted, path)


class TokenGrants:
    def __init__(self, root: Api) -> None:
        self._root = root
        self._identity = BotAccount(root)

    def permissions(self, repository: Repository | None) -> Diagnosis | None:
        if repository is None:
            return None
        if not (self._identity.is_integration or self._has(repository, "push")):
            message = "The token's account may not write to the repository."
            return Diagnosis("error", message, "Give that account the role Write or Admin.")
        scopes = self._scopes(repository)
        if scopes is None:
            return Diagnosis(
                "manual",
                "GitHub does not show what this kind of token may do.",
                "It must write issues, pull requests and commit statuses (a workflow's: checks), "
                "and read contents, actions and discussions.",
            )
        if "repo" in scopes or ("public_repo" in scopes and repository.visibility == "public"):
            return Diagnosis("ok", "The token may write to the repository.")
        return Diagnosis("error", "The token lacks the scope repo.", "Add it to the token.")

    def events(self, repository: Repository | None) -> Diagnosis | None:
        if repository is None or not (hooks := self._hooks(repository)[0]):
            return None
        sent = {event for hook in hooks for event in hook.events}
        missing = set() if "*" in sent else manifest.events() - _APPS_ONLY - sent
        return subscription(missing, "Tick them in the webhook's settings.")

    def webhook(self, repository: Repository | None) -> Diagnosis | None:
        if repository is None:
            return None
        hooks, saw_all = self._hooks(repository)
        if hooks:
            last = hooks[0].last_response
            is_untried = last.code is None and last.status in ("", "unused")
            return _delivering(hooks[0].config, None if is_untried else last.code or 0)
        remedy = "Under Settings, Webhooks, add https://HOST/webhook with ONRECORD_WEBHOOK_SECRET."
        if saw_all:
            return Diagnosis("warning", _POLLS, remedy)
        return Diagnosis("unknown", "The bot sees no webhook, but may not list them all.", remedy)

    def for_reverting(self, repository: Repository) -> Diagnosis | None:
        if not self._has(repository, "admin"):
            remedy = "Run the bot as an App, or on the token of an account with the role Admin."
            return Diagnosis("warning", "The token is no admin's, so it only alerts.", remedy)
        if "repo" in (self._scopes(repository) or ()):
            return None
        return Diagnosis(
            "manual",
            "The account is an admin, but GitHub does not show that its token may act as one.",
            "It needs Administration (write), or the scope repo.",
        )

    def for_properties(self, repository: Repository) -> Diagnosis | None:
        return None

    def _has(self, repository: Repository, right: str) -> bool:
        found = self._root.get(_Access, f"/repos/{repository.full_name}")
        return found.permissions.get(right, False)

    def _scopes(self, repository: Repository) -> set[str] | None:
        """Read the token's scopes, or return None. Only a classic token has any."""
        headers = http.checked(self._root.send("GET", f"/repos/{repository.full_name}")).headers
        listed = headers.get("x-oauth-scopes")
        return None if listed is None else {scope.strip() for scope in listed.split(",")}

    def _hooks(self, repository: Repository) -> tuple[list[_Hook], bool]:
        """List the bot's webhooks, and say whether all that might apply could be listed."""
        owners = [f"/repos/{repository.full_name}"]
        owners += [f"/orgs/{repository.owner.login}"] * repository.owner_is_organisation
        hooks: list[_Hook] = []
        saw_all = True
        for owner in owners:
            try:
                hooks += self._root.each(_Hook, f"{owner}/hooks")
            except Refused:
                saw_all = False
        return [hook for hook in hooks if hook.active and is_the_bots(hook.config.url)], saw_all


def _delivering(config: _HookConfig, status: int | None) -> Diagnosis:
    """Diagnose a webhook by the answer to its latest delivery.

    `status` is 0 if no answer came, and None if nothing has been delivered.
    """
    host = host_of(config.url)
    if not config.secret or status == 401:
        return Diagnosis("error", f"{host} does not accept the webhook's signature.", _SAME_SECRET)
    if status is None:
        message = f"It goes to {host}, and GitHub shows no recent delivery."
        return Diagnosis("unknown", message, "Edit an issue, and run this again.")
    if 200 <= status < 300:
        return Diagnosis("ok", f"{host} took the latest delivery.")
    return Diagnosis(
        "error",
        f"The latest delivery to {host} got {f'the answer {status}' if status else 'no answer'}.",
        "See that the bot runs, that GitHub can reach it, and that the URL ends in /webhook.",
    )
