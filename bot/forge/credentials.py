"""Find the token for a person's own command, and check that it is for the checkout's forge."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import SecretStr

from bot.errors import CannotRun
from bot.git.remotes import ForgeAddress
from bot.settings import Settings, load_settings

_GITHUB = "github.com"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GH_TIMEOUT_SECONDS = 10


def user_settings(root: Path, origin: ForgeAddress | None) -> Settings:
    """Find a token and its forge: in the environment, else in `.env`, else where `gh` has one."""
    settings = load_settings(root, for_bot=False)
    # An SSH host may be another name for the forge, but only the user can vouch for that.
    is_vouched = settings.forge_url == (os.environ.get("ONRECORD_FORGE_URL") or "")
    if not settings.has_credentials:
        if settings.forge != "github":
            raise CannotRun("No token. Set ONRECORD_TOKEN to a token of your Gitea account.")
        settings = _with_gh_token(settings, origin)
    if origin:
        _refuse_other_host(settings, origin, is_vouched=is_vouched)
    return settings


def github_api_at(host: str) -> str:
    is_cloud = host == _GITHUB or host.endswith(".ghe.com")
    return f"https://api.{host}" if is_cloud else f"https://{host}/api/v3"


def _web_host(settings: Settings) -> str:
    host = urlsplit(settings.forge_url or "").hostname or _GITHUB
    return host.removeprefix("api.") if settings.forge == "github" else host


def _refuse_other_host(settings: Settings, origin: ForgeAddress, *, is_vouched: bool) -> None:
    """Refuse to take a repository of the same name on another forge for `origin`."""
    host = _web_host(settings)
    may_be_alias = is_vouched and not origin.web_root and origin.host != _GITHUB
    hosts = {host, origin.host.strip("[]")}
    is_unknown = settings.forge == "gitea" and not settings.forge_url
    if len(hosts) > 1 and not (may_be_alias or is_unknown or hosts <= set(_LOOPBACK)):
        raise CannotRun(
            f"`origin` is at {origin.host}, and the token is for {host}. Set ONRECORD_FORGE and "
            "ONRECORD_FORGE_URL for the token's forge, or give --repo OWNER/NAME."
        )


def _with_gh_token(settings: Settings, origin: ForgeAddress | None) -> Settings:
    url, host = settings.forge_url, _web_host(settings)
    variables: tuple[str, ...]
    # `gh` stores a login under the host with its port.
    port = "".join(re.findall(r":[0-9]+$", urlsplit(url or "").netloc))
    if not url and origin and origin.host != _GITHUB:
        # Only a login that `gh` has stored for that very host may go there.
        host, variables = urlsplit(origin.web_root).netloc or origin.host, ()
        url = github_api_at(host)
    elif host in (_GITHUB, *_LOOPBACK) or url == os.environ.get("GITHUB_API_URL"):
        variables = _TOKENS
    else:
        variables = _TOKENS if host.endswith(".ghe.com") else _SERVER_TOKENS
    token = next(filter(None, map(os.environ.get, variables)), None) or _stored_by_gh(host + port)
    if not token:
        on_gitea = " For Gitea, also set ONRECORD_FORGE and ONRECORD_FORGE_URL." * (host != _GITHUB)
        raise CannotRun(
            f"No token for {host}. Run `gh auth login`, or set ONRECORD_TOKEN.{on_gitea}"
        )
    return settings.model_copy(update={"forge_url": url, "token": SecretStr(token)})


def _stored_by_gh(host: str) -> str:
    # `gh` would answer with one of these variables for any host that it is asked about.
    hidden = (*_TOKENS, *_SERVER_TOKENS)
    with suppress(OSError, subprocess.SubprocessError):
        return subprocess.check_output(
            ["gh", "auth", "token", "--hostname", host],
            env={name: value for name, value in os.environ.items() if name not in hidden},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_GH_TIMEOUT_SECONDS,
            text=True,
        ).strip()
    return ""
