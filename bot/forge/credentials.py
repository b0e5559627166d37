"""Choose the forge and the token of a person's own command, so that the two belong together.

Whoever wrote a checkout also wrote its `.env`, and perhaps its remote. So neither can name the host
for a token that comes from elsewhere.
"""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import SecretStr

from bot.errors import CannotRun
from bot.forge.origin import Origin
from bot.settings import Settings, from_environment

_GITHUB = "github.com"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TOKENS = ("GH_TOKEN", "GITHUB_TOKEN")
_SERVER_TOKENS = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GH_TIMEOUT_SECONDS = 10


def user_settings(root: Path, origin: Origin | None) -> Settings:
    """Find a token and its forge: in the environment, else in `.env`, else where `gh` has one."""
    settings, in_file = from_environment(_env_file=None), _dotenv(root)
    # An SSH host may be another name for the forge, but only the user can vouch for that.
    users_url = settings.forge_url
    if settings.has_credentials:
        if not settings.forge_url and in_file.get("forge_url"):
            raise CannotRun(
                "The token is from the environment and ONRECORD_FORGE_URL from `.env`, which may "
                "not choose where it goes. Set both in the same place."
            )
    elif "token" in in_file:
        own = settings.model_dump(exclude_unset=True)
        if "forge_url" in in_file and in_file["forge_url"] != own.get("forge_url"):
            own = {name: value for name, value in own.items() if not name.startswith("forge")}
        settings = from_environment(_env_file=None, **(own | in_file))
    elif settings.forge == "github":
        settings = _with_gh_token(settings, origin)
    else:
        raise CannotRun("No token. Set ONRECORD_TOKEN to a token of your Gitea account.")
    if origin:
        _refuse_other_host(
            settings, origin, is_vouched=bool(users_url and users_url == settings.forge_url)
        )
    return settings


def _dotenv(root: Path) -> dict[str, str]:
    """Read `.env` literally, since `${GH_TOKEN}` would hand it a token that is not its own."""
    try:
        values = dotenv_values(root / ".env", interpolate=False, encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CannotRun(".env is not UTF-8 text. Save it as UTF-8.") from None
    given = {name.upper(): value for name, value in values.items()}
    names = ("forge", "forge_url", "token")
    return {name: value for name in names if (value := given.get(f"ONRECORD_{name.upper()}"))}


def _web_host(settings: Settings) -> str:
    host = urlsplit(settings.forge_url or "").hostname or _GITHUB
    return host.removeprefix("api.") if settings.forge == "github" else host


def _refuse_other_host(settings: Settings, origin: Origin, *, is_vouched: bool) -> None:
    """Refuse to take a repository of the same name on another forge for `origin`."""
    host = _web_host(settings)
    may_be_alias = is_vouched and not origin.is_web and origin.host != _GITHUB
    hosts = {host, origin.host.strip("[]")}
    is_unknown = settings.forge == "gitea" and not settings.forge_url
    if len(hosts) > 1 and not (may_be_alias or is_unknown or hosts <= set(_LOOPBACK)):
        raise CannotRun(
            f"`origin` is at {origin.host}, and the token is for {host}. Set ONRECORD_FORGE and "
            "ONRECORD_FORGE_URL for the token's forge, or give --repo OWNER/NAME."
        )


def _with_gh_token(settings: Settings, origin: Origin | None) -> Settings:
    url, host = settings.forge_url, _web_host(settings)
    variables: tuple[str, ...]
    # `gh` stores a login under the host with its port.
    port = "".join(re.findall(r":[0-9]+$", urlsplit(url or "").netloc))
    if not url and origin and origin.host != _GITHUB:
        # Only a login that `gh` has stored for that very host may go there.
        host, variables = origin.host + origin.port, ()
        url = f"https://api.{host}" if host.endswith(".ghe.com") else f"https://{host}/api/v3"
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
