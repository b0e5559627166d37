"""Ask a remote's forge whether the repository is public, with or without a token."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx

from bot.errors import CannotRun
from bot.forge.credentials import github_api_at, user_settings
from bot.git.remotes import ForgeAddress, forge_address
from bot.settings import GITHUB_API, Settings, load_settings
from bot.tls import trusted_context

_GITEA_API = "/api/v1"


def ask_if_public(root: Path, address: ForgeAddress, seconds: float) -> bool | None:
    """Give the forge's answer, or None if no GitHub or Gitea answers there."""
    real = address if address.web_root else _without_alias(address, seconds)
    # A wiki is as visible as its repository, and the API does not know it by its own name.
    name = real.full_name.removesuffix(".wiki")
    part = "branches" if name == real.full_name else "wiki/pages"
    with (
        suppress(CannotRun),
        httpx.Client(verify=trusted_context(), timeout=seconds, follow_redirects=True) as client,
    ):
        for api, token in _ways_to_ask(root, real):
            headers = {"User-Agent": "onrecord"} | ({"Authorization": token} if token else {})
            with suppress(httpx.HTTPError, httpx.InvalidURL, ValueError, AttributeError):
                response = client.get(f"{api}/repos/{name}", headers=headers)
                if not (_is_at(api, real) or _has_ssh_host(response, real)):
                    continue
                answer = _answer_in(response)
                # Where Public Access is on, Gitea answers a stranger with 403.
                may_be_open = api.endswith(_GITEA_API) and response.status_code in (200, 403)
                if answer or (may_be_open and _has_public_access(client, api, f"{name}/{part}")):
                    return True
                if answer is not None:
                    return answer
    return None


def _has_public_access(client: httpx.Client, api: str, listing: str) -> bool:
    """Tell whether Gitea lets anyone read this part of a private repository."""
    response = client.get(f"{api}/repos/{listing}", params={"limit": 1})
    if response.is_client_error:
        return False
    response.raise_for_status()
    # A proxy may sign the request in, or answer with a sign-in page.
    return client.get(f"{api}/user").status_code == httpx.codes.UNAUTHORIZED


def _without_alias(address: ForgeAddress, seconds: float) -> ForgeAddress:
    """Look an SSH host up in the user's SSH config, where `work` may stand for github.com."""
    with suppress(OSError, subprocess.SubprocessError):
        config = subprocess.check_output(
            ["ssh", "-G", address.host],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            text=True,
        )
        host = dict(line.partition(" ")[::2] for line in config.splitlines()).get("hostname")
        if host:
            return forge_address(f"{host}:{address.full_name}") or address
    return address


def _ways_to_ask(root: Path, address: ForgeAddress) -> Iterator[tuple[str, str | None]]:
    """Yield API roots: the user's forge with their token, and then as a stranger."""
    with suppress(CannotRun):
        settings = user_settings(root, address)
        if settings.token:
            yield _api_of(settings), f"token {settings.token.get_secret_value().strip()}"
    named = []
    # A URL with `${PORT}` in it has no port that can be read.
    with suppress(CannotRun, ValueError):
        settings = load_settings(root, for_bot=False)
        if settings.forge_url and _is_at(settings.forge_url, address):
            named.append(_api_of(settings))
    server = address.web_root or f"https://{address.host}"
    github = github_api_at(address.host)
    is_cloud = github.startswith("https://api.")
    usual = [github] if is_cloud else [f"{server}{_GITEA_API}", f"{server}/api/v3"]
    yield from ((api, None) for api in dict.fromkeys([*named, *usual]))


def _api_of(settings: Settings) -> str:
    url = (settings.forge_url or "").rstrip("/")
    if settings.forge == "gitea":
        return url.removesuffix(_GITEA_API) + _GITEA_API
    return url or GITHUB_API


def _is_at(api: str, address: ForgeAddress) -> bool:
    parts = urlsplit(api)
    is_same_port = not address.web_root or parts.port == urlsplit(address.web_root).port
    return is_same_port and parts.hostname in (address.host.strip("[]"), f"api.{address.host}")


def _has_ssh_host(response: httpx.Response, address: ForgeAddress) -> bool:
    """Tell whether a forge on another host has this very repository, and not a namesake."""
    own = forge_address(str(response.json().get("ssh_url")))
    return not address.web_root and own is not None and own.host == address.host


def _answer_in(response: httpx.Response) -> bool | None:
    body = response.json()
    if response.status_code == httpx.codes.NOT_FOUND:
        # Any server says 404 of a route that it lacks. GitHub and Gitea point to their API's docs.
        is_forge = "documentation_url" in body or str(body.get("url")).endswith("/api/swagger")
        return False if is_forge else None
    # A sandbox's proxy may add credentials, so an answer of 200 does not show that it is public.
    if not (response.is_success and isinstance(body.get("private"), bool)):
        return None
    # On Gitea, a repository is no more visible than its owner.
    return not body["private"] and body.get("owner", {}).get("visibility", "public") == "public"
