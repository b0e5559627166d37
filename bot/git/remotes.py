"""Tell which repositories a checkout's remotes name."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.contract.paths import FULL_NAME
from bot.errors import CannotRun
from bot.git.run import GitFailed, git_line

_HOST = r"(?P<host>[a-z0-9][a-z0-9._-]*|\[[0-9a-f:]+\])"
_URL = re.compile(
    rf"(?P<scheme>https?|ssh|git|git\+ssh|ssh\+git)://(?:[^/]*@)?{_HOST}(?P<port>:[0-9]+)?/(?P<path>.+)",
    re.IGNORECASE,
)
_SCP_LIKE = re.compile(rf"(?:[^/:]*@)?{_HOST}:(?!//)(?P<path>.+)", re.IGNORECASE)
# As git has it, an address with no colon before its first slash is a path. So is `C:\repo`.
_LOCAL = re.compile(r"file://|[^:]*(?:/|$)|[a-z]:[/\\]", re.IGNORECASE)
_NAME_AT_END = re.compile(r"(?<=[/:])([^/:]+/[^/]+?)(?=(?:\.git)?/*$)")
_GITHUB_ALIASES = ("ssh.github.com", "www.github.com")


@dataclass(frozen=True)
class ForgeAddress:
    """This is where a remote's repository is on a forge. It holds no password."""

    host: str
    full_name: str
    # The server's root, with any port and path. It is empty for SSH, whose host may be an alias.
    web_root: str = ""


def is_local(url: str) -> bool:
    return bool(_LOCAL.match(url))


def name_in(url: str) -> str:
    """Give the `OWNER/NAME` in which a URL or a path ends, or nothing."""
    match = _NAME_AT_END.search(url)
    return match[1] if match else ""


def with_name(url: str, full_name: str) -> str:
    """Give the address of another repository on the same server."""
    return _NAME_AT_END.sub(lambda _: full_name, url.rstrip("/"), count=1)


def forge_address(url: str) -> ForgeAddress | None:
    match = None if is_local(url) else _URL.fullmatch(url) or _SCP_LIKE.fullmatch(url)
    if not (match and FULL_NAME.fullmatch(name := name_in(f"/{match['path']}"))):
        return None
    parts = match.groupdict("")
    host, scheme = parts["host"].lower(), parts.get("scheme", "").lower()
    host = "github.com" if host in _GITHUB_ALIASES else host
    if not scheme.startswith("http"):
        return ForgeAddress(host, name)
    folders = parts["path"].rpartition(name)[0]
    return ForgeAddress(host, name, f"{scheme}://{host}{parts['port']}/{folders}".rstrip("/"))


def origin_url(root: Path) -> str:
    with suppress(GitFailed):
        return git_line(root, "remote", "get-url", "origin")
    return ""


def origin_of(root: Path) -> ForgeAddress:
    if not (url := origin_url(root)):
        raise CannotRun(
            "There is no git remote named `origin` here. Add one, or give --repo OWNER/NAME."
        )
    if not (address := forge_address(url)):
        # The address is not quoted, since it may hold a password.
        raise CannotRun("`origin` is not a repository on a forge. Give --repo OWNER/NAME.")
    return address


def push_urls(root: Path) -> list[str]:
    """List where `git push` would send this branch, or every remote if git would have to ask."""
    remotes = git_line(root, "remote").split()
    rows = git_line(root, "config", "--null", "--list").split("\0")
    config = {key: value for key, _, value in (row.partition("\n") for row in rows)}
    branch = git_line(root, "branch", "--show-current")
    keys = (f"branch.{branch}.pushremote", "remote.pushdefault", f"branch.{branch}.remote")
    # A branch whose remote is `.` follows another local one, and is pushed by naming a remote.
    chosen = [config[key] for key in keys if config.get(key, ".") != "."][:1]
    urls = []
    for name in chosen or (["origin"] if "origin" in remotes else remotes):
        if name in remotes:
            urls += git_line(root, "remote", "get-url", "--push", "--all", "--", name).split("\n")
        else:
            urls.append(git_line(root, "ls-remote", "--get-url", "--", name))
    return urls
