"""Try a Gitea token before set-up stores it, and say in plain words what is wrong."""

from contextlib import closing

import httpx

from bot.contract.text import listed
from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.forge.errors import ForgeError, Unavailable, Untrusted
from bot.forge.gitea.client import API, Client
from bot.forge.gitea.doctor import SCOPES
from bot.settings import Settings
from bot.tls import CA_VARIABLE

PATIENCE_SECONDS = 10
# No API lists a token's scopes, but Gitea checks them before it looks for the repository.
# None can be named `-`, so these calls change nothing.
_PROBES = {
    "write:issue": ("POST", "/repos/-/-/labels"),
    "write:repository": ("POST", "/repos/-/-/branches"),
    "read:user": ("GET", "/user"),
    "read:organization": ("GET", "/orgs/-"),
}
_NEW_TOKEN = (
    'Make a new one with access to "All (public, private, and limited)" and the scopes '
    f"{listed(list(SCOPES))}."
)


def try_token(settings: Settings) -> tuple[str, int]:
    """Give the token's login and how many repositories it can write to, or raise `CannotRun`."""
    assert settings.forge_url and settings.token
    client = Client(settings.forge_url, settings.token.get_secret_value(), lambda call: None)
    with closing(client), closing(connect(settings)) as forge:
        _check_sign_in(client)
        if lacking := [scope for scope in SCOPES if _lacks_scope(_ask(client, *_PROBES[scope]))]:
            raise CannotRun(f"The token lacks {listed(lacking)}. {_NEW_TOKEN}")
        try:
            if _is_public_only(client):
                raise CannotRun(f"The token is for public repositories only. {_NEW_TOKEN}")
            return forge.me().login, len(forge.repositories())
        except ForgeError as error:
            raise CannotRun(f"Gitea took the token, and then failed: {error}.") from None


def _check_sign_in(client: Client) -> None:
    answer, url = _ask(client, "GET", "/user"), client.root
    if answer.status_code == 401:
        raise CannotRun(
            f"{url} does not know this token. Paste it as Gitea showed it, or make a new one."
        )
    if answer.next_request:
        target = str(answer.next_request.url.copy_with(query=None)).removesuffix(f"{API}/user")
        raise CannotRun(f"{url} redirects to {target}. If that is Gitea, give that address.")
    if answer.is_server_error:
        raise CannotRun(f"{url} answered with the error {answer.status_code}. Is Gitea running?")
    if "json" not in answer.headers.get("content-type", "") or answer.status_code == 404:
        raise CannotRun(f"{url} answered, but not as Gitea does. Give its home page's address.")
    if not (answer.is_success or _lacks_scope(answer)):
        raise CannotRun(
            "Gitea refuses the token's account. Sign in as it once, to see whether it is blocked "
            "or must change its password."
        )


def _lacks_scope(answer: httpx.Response) -> bool:
    return answer.status_code == 403 and "required scope" in answer.text


def _is_public_only(client: Client) -> bool:
    # The refusal of a scope that the bot does not ask for lists those that the token has.
    if "public-only" in _ask(client, "GET", "/notifications/new").text:
        return True
    # A token with every scope is refused nothing there. This list shows it what it cannot open.
    own = client.pages(dict[str, object], "/user/repos")
    private = next((each["full_name"] for each in own if each.get("private")), None)
    return private is not None and _ask(client, "GET", f"/repos/{private}").status_code == 403


def _ask(client: Client, method: str, path: str) -> httpx.Response:
    url = client.root
    try:
        return client.send(method, API + path, timeout=PATIENCE_SECONDS)
    except Untrusted:
        raise CannotRun(
            f"This machine does not trust the certificate of {url}. Name its authority's PEM file "
            f"in {CA_VARIABLE}, and start the bot again."
        ) from None
    except Unavailable as error:
        if isinstance(error.__context__, httpx.TimeoutException):
            raise CannotRun(
                f"No Gitea answered at {url} within {PATIENCE_SECONDS} seconds. Is a firewall or "
                "a proxy in the way?"
            ) from None
        scheme = " If it has no certificate, start with http://." * url.startswith("https:")
        raise CannotRun(
            f"No Gitea answered at {url}. Check the name and the port, and that it runs.{scheme}"
        ) from None
