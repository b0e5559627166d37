"""Check and normalise the forge and webhook addresses that an owner types."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

import httpx

from bot.errors import CannotRun
from bot.forge.diagnosis import is_the_bots
from bot.forge.github.client import SERVER_ROOT
from bot.settings import GITHUB_API

# A host named `https` comes of a slash or a colon that is missing.
_HOST = re.compile(r"(?!https?$)(?:\w(?:[\w-]*\w)?(?:\.|$))+|[0-9a-f:.]*:[0-9a-f:.]*")


def web_address(typed: str, what: str) -> httpx.URL:
    try:
        url = httpx.URL(typed if "://" in typed else f"https://{typed}")
        is_web = url.scheme in ("http", "https") and (url.port or 0) < 2**16
        is_valid = is_web and _HOST.fullmatch(url.host)
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid or " " in typed or url.userinfo:
        raise CannotRun(f"{what} should look like https://HOST, with no user or password.")
    return url


def gitea_root(typed: str) -> str:
    url = web_address(typed, "Gitea's address").copy_with(query=None, fragment=None)
    # A stock Gitea has no certificate, and on this machine the token crosses no network.
    if "://" not in typed and is_loopback(url.host):
        url = url.copy_with(scheme="http")
    return str(url).rstrip("/").removesuffix("/api/v1")


def github_api_root(typed: str) -> str:
    url = web_address(typed or GITHUB_API, "The server's address")
    host = url.host.removeprefix("api.").removeprefix("www.")
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host}"
    return f"{url.scheme}://{url.netloc.decode()}{SERVER_ROOT}"


def forge_at(url: str) -> str:
    """Tell the forge by its address, since GitHub's API is always at one of two places."""
    parts = urlsplit(url)
    is_github = parts.netloc.startswith("api.") or parts.path.rstrip("/").endswith(SERVER_ROOT)
    return "github" if is_github else "gitea"


def webhook_url(typed: str) -> httpx.URL:
    """Check a webhook's address, and add `/webhook` to a bare host. A proxy may add a prefix."""
    url = web_address(typed, "The webhook's address")
    url = url.copy_with(path=url.path.rstrip("/") or "/webhook", fragment=None)
    if not is_the_bots(str(url)):
        raise CannotRun("The bot takes webhooks only at /webhook. End the address with that.")
    return url


def webhook_for_github(typed: str, api_url: str) -> str:
    url = webhook_url(typed)
    if not is_reachable(url.host, from_internet=not api_url.endswith(SERVER_ROOT)):
        raise CannotRun(
            f"GitHub cannot reach {url.host}. Give a public address, or leave the field empty."
        )
    return str(url)


def for_allowed_host_list(host: str) -> str:
    """Give the entry that lets Gitea send webhooks to this host, or nothing if it needs none."""
    if is_loopback(host):
        return "loopback"
    return "" if is_reachable(host, from_internet=True) else host


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_reachable(host: str, *, from_internet: bool) -> bool:
    """Guess from its name whether the forge can reach a host. Nothing is looked up."""
    try:
        address = ip_address(host)
    except ValueError:
        is_local = "." not in host or host.endswith((".local", ".internal", ".lan"))
        return host.rpartition(".")[2] != "localhost" and not (from_internet and is_local)
    is_own = address.is_loopback or address.is_unspecified
    return address.is_global if from_internet else not is_own
