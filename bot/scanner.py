"""Finding credentials in text. Nothing here uses the network."""

import os
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from bot.contract.secrets import Secret

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

# What the scanner's own rules let through. Each starts with a literal, which keeps it quick.
_EXTRA_PATTERNS = {
    "aws-access-key-id": re.compile(r"(?P<value>A(?<!\wA)[KS]IA[A-Z2-7]{16})(?<!EXAMPLE)\b"),
    "github-token": re.compile(r"(?P<value>gh(?<!\wgh)[pousr]_[\w.-]{30,})", re.ASCII),
    "password": re.compile(
        r"[Pp](?i:ass(?:word|wd|phrase))[\"'`*]{0,2} {0,3}(?P<sign>[=:])\*{0,2} {0,3}"
        r"(?P<quote>[\"'`]?)(?P<value>[^\s\"'`]{6,})"
    ),
}
# Where a password is kept, or a stand-in for one.
_NOT_A_PASSWORD = re.compile(
    r"[$<{%\[(/~:]|.*(?:[(\[]|://|\.{3}|…|\*{3}|xxx|redacted|example|changeme|your[_-])"
    r"|[a-z_]+(?:[./][a-z_]+)+\W*$|(?-i:[A-Z]+(?:_[A-Z]+)+)\W*$"
    r"|(?:argon2(?:id|i|d)?|pbkdf2|sha-?\d+|base64|\d+\+?-?char[a-z]*|[a-z_]+_password)\W*$",
    re.IGNORECASE,
)
_COMPILING = "Compiling the secret scanner's rules. This takes some seconds, once on each machine."
_loading = threading.Lock()


def scan(text: str) -> list[Secret]:
    """By line, each value once."""
    if not text.strip():
        return []
    scanner = _load(_say_on_stderr)
    found = [
        Secret(hit.location["line"], hit.rule_id.rpartition(".")[2], hit.secret)
        for hit in scanner.scan(text)
        if hit.visible
    ]
    by_line = defaultdict(list)
    for secret in found:
        by_line[secret.line].append(secret.value)
    for extra in _scan_extra(text):
        if not any(value in extra.value or extra.value in value for value in by_line[extra.line]):
            by_line[extra.line].append(extra.value)
            found.append(extra)
    return sorted({(s.line, s.value): s for s in found}.values(), key=lambda secret: secret.line)


def scan_without_compiling(text: str) -> list[Secret]:
    """Scan for a caller with a deadline. Until the rules are compiled, only the commonest count."""
    return scan(text) if _is_cached() else list(_scan_extra(text))


def load_meanwhile() -> None:
    """Loading does not hold the interpreter, so the caller can parse until its first scan."""
    pool = ThreadPoolExecutor(1)
    pool.submit(scan, "ready")
    pool.shutdown(wait=False)


def compile_rules(announce: Callable[[str], object]) -> None:
    """Fills the cache on disk if it is empty, so that no later scan waits for that."""
    if not _is_cached():
        _load(announce)


def _load(announce: Callable[[str], object]) -> "Scanner":
    with _loading:
        if not _scanner.cache_info().currsize and not _is_cached():
            announce(_COMPILING)
        return _scanner()


def _say_on_stderr(message: str) -> None:
    print(f"onrecord: {message}", file=sys.stderr, flush=True)


@cache
def _scanner() -> "Scanner":
    # Loading its rules takes longer than all else that a small command does.
    from kingfisher_sdk import Rules, Scanner

    return Scanner(Rules(cache_dir=_cache_folder()))


def _cache_folder() -> Path | None:
    """The scanner cannot say beforehand whether it will compile, so each version gets a folder."""
    from kingfisher_sdk import __version__

    try:
        caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    except RuntimeError:  # This user has no home.
        return None
    return caches / "onrecord" / f"scanner-{__version__}"


def _is_cached() -> bool:
    folder = _cache_folder()
    try:
        return folder is not None and any(folder.glob("*.vscdb"))
    except OSError:
        return False


def _scan_extra(text: str) -> Iterator[Secret]:
    for kind, pattern in _EXTRA_PATTERNS.items():
        line, counted_to = 1, 0
        for match in pattern.finditer(text):
            line += text.count("\n", counted_to, match.start())
            counted_to = match.start()
            if _is_password(match) if kind == "password" else len(set(match["value"])) > 8:
                yield Secret(line, kind, match["value"])


def _is_password(match: re.Match[str]) -> bool:
    value = match["value"].rstrip(".,;)")
    if _NOT_A_PASSWORD.match(value[:200]):
        return False
    # "Password: rotated monthly" is prose. After `=`, or with digits, it is a value.
    is_assigned = match["sign"] == "=" and (match["quote"] in ("'", '"') or len(value) >= 10)
    return is_assigned or (any(map(str.isdigit, value)) and any(map(str.isalpha, value)))
