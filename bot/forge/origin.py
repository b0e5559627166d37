"""Tell which repository a checkout's `origin` names."""

import re
from dataclasses import dataclass
from pathlib import Path

from bot.errors import CannotRun
from bot.forge.values import FULL_NAME
from bot.git.run import GitFailed, git_line

_HOST = r"(?P<host>[a-z0-9][a-z0-9._-]*|\[[0-9a-f:]+\])"
_URL = re.compile(
    rf"(?P<scheme>https?|ssh|git|git\+ssh)://(?:[^/]*@)?{_HOST}(?P<port>:[0-9]+)?/(?P<path>.+)",
    re.IGNORECASE,
)
_SCP_LIKE = re.compile(rf"(?:[^/:]*@)?{_HOST}:(?!//)(?P<path>.+)", re.IGNORECASE)
_GITHUB_ALIASES = ("ssh.github.com", "www.github.com")


@dataclass(frozen=True)
class Origin:
    host: str
    full_name: str
    # An SSH host may be an alias, or another name than the forge's own.
    is_web: bool
    # Of a web address, with its colon.
    port: str = ""


def origin_of(root: Path) -> Origin:
    try:
        url = git_line(root, "remote", "get-url", "origin")
    except GitFailed:
        raise CannotRun(
            "There is no git remote named `origin` here. Add one, or give --repo OWNER/NAME."
        ) from None
    return read_origin(url)


def read_origin(url: str) -> Origin:
    match = _URL.fullmatch(url) or _SCP_LIKE.fullmatch(url)
    parts = match.groupdict("") if match else {"path": ""}
    name = "/".join(parts["path"].rstrip("/").removesuffix(".git").split("/")[-2:])
    if not FULL_NAME.fullmatch(name):
        # The address is not quoted, since it may hold a password.
        raise CannotRun("`origin` is not a repository on a forge. Give --repo OWNER/NAME.")
    host, is_web = parts["host"].lower(), parts.get("scheme", "").lower().startswith("http")
    host = "github.com" if host in _GITHUB_ALIASES else host
    return Origin(host, name, is_web, parts["port"] if is_web else "")
