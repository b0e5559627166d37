"""Find credentials in text. Nothing here uses the network."""

import re
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from bot import user_cache
from bot.contract.secrets import Secret

if TYPE_CHECKING:
    from kingfisher_sdk import Scanner

# What the scanner's own rules let through. Each starts with a literal, which keeps it quick.
_EXTRA_PATTERNS = {
    "aws-access-key-id": re.compile(r"(?P<value>A(?<!\wA)[KS]IA[A-Z2-7]{16})(?<!EXAMPLE)\b"),
    "github-token": re.compile(r"(?P<value>gh(?<!\wgh)[pousr]_[\w.-]{30,})", re.ASCII),
    "password": re.compile(
        r"[Pp](?i:ass(?:word|wd|phrase)|wd(?==))[\"'`*]{0,2} {0,3}(?P<sign>[=:])\*{0,2} {0,3}"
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
# The search starts at the sign, which is much quicker than starting at every possible name.
_ASSIGNED = re.compile(
    r"[=:][=>]?\*{0,2}[ \t]{0,8}[\"'`]?(?:Bearer |token )?(?P<value>[\w+/.~!#%^@*-]{16,}+={0,2})",
    re.ASCII,
)
_SECRET_NAME = re.compile(
    r"(?:secret|token|credentials?|authorization|(?<![a-z])(?:pass|pwd|pat|auth)|secret.key.base"
    r"|(?:api|secret|private|access|account|admin|app|auth|client|consumer|encryption|hmac|jwt"
    r"|licen[cs]e|master|role|service|session|signing|subscription|webhook).?key"
    r"|(?-i:[A-Z]_KEY))(?:[_-](?:value|prod|production|staging|dev|\d))?[\"'`*\] \t]{0,12}\Z",
    re.IGNORECASE,
)
_PUBLIC_NAME = re.compile(
    r"(?:public|publishable|anon|site|page|next|continuation|idempotency|cache|partition|sort"
    r"|primary|object|s3)[\w-]{0,20}\W*\Z",
    re.IGNORECASE,
)
_NOT_A_KEY = re.compile(
    r"0x[0-9a-f]{40}$|pk_|/|.*(?:\.{3}|\*{3}|xxx|example|your[_-]|abcdef|123456|\.[a-z]{2,4}$)",
    re.IGNORECASE,
)
# Editors of Markdown write a token's underscore as `\_`.
_ESCAPE = re.compile(r"\\(?=_[\w\\]{16})")
_RUN = re.compile(r"[a-z]+|[A-Z]+|[0-9]+")
_COMPILING = "Compiling the secret scanner's rules. This takes some seconds, once on each machine."
_loading = threading.Lock()


def scan(text: str) -> list[Secret]:
    """Find the secrets in a text, in the order of their lines and each value once."""
    if not text.strip():
        return []
    scanner, text = _load(_say_on_stderr), _ESCAPE.sub("", text)
    found = [
        Secret(hit.location["line"], hit.rule_id.rpartition(".")[2], hit.secret)
        for hit in scanner.scan(text)
        if hit.visible
    ]
    by_line = defaultdict(list)
    for secret in found:
        by_line[secret.line].append(secret.value)
    for extra in (*_scan_extra(text), *_scan_assigned(text)):
        if not any(value in extra.value or extra.value in value for value in by_line[extra.line]):
            by_line[extra.line].append(extra.value)
            found.append(extra)
    return sorted({(s.line, s.value): s for s in found}.values(), key=lambda secret: secret.line)


def scan_without_compiling(text: str) -> list[Secret]:
    """Scan for a caller with a deadline. Until the rules are compiled, only the commonest count."""
    return scan(text) if _is_cached() else list(_scan_extra(_ESCAPE.sub("", text)))


def load_meanwhile() -> None:
    """Load the scanner in another thread, so that the caller can parse until its first scan."""
    pool = ThreadPoolExecutor(1)
    pool.submit(scan, "ready")
    pool.shutdown(wait=False)


def is_ready() -> bool:
    """Tell whether a scan can start without waiting for the rules to compile."""
    return bool(_scanner.cache_info().currsize) or _is_cached()


def compile_rules(announce: Callable[[str], object]) -> None:
    """Fill the cache on disk if it is empty, so that no later scan waits for that."""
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
    """Locate the folder for the compiled rules of this version of the scanner.

    The scanner cannot say beforehand whether it will compile, so each version gets its own.
    """
    from kingfisher_sdk import __version__

    try:
        return user_cache() / f"scanner-{__version__}"
    except RuntimeError:  # This user has no home.
        return None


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


def _scan_assigned(text: str) -> Iterator[Secret]:
    """Find random values under names such as `client_secret`, `api_key` and `token`."""
    line, counted_to = 1, 0
    for match in _ASSIGNED.finditer(text):
        name, value = text[max(0, match.start() - 50) : match.start()], match["value"].rstrip(".*")
        is_named = _SECRET_NAME.search(name) and not _PUBLIC_NAME.search(name)
        if is_named and _is_random(value[:200]) and not _NOT_A_KEY.match(value[:200]):
            line += text.count("\n", counted_to, match.start())
            counted_to = match.start()
            yield Secret(line, "named-secret", value)


def _is_random(value: str) -> bool:
    """Tell a random value, which keeps changing between cases and digits, from a name."""
    longest = max(re.split(r"[_./-]", value), key=len)
    if len(longest) < 8 or len(set(value)) < 8:
        return False
    runs = _RUN.findall(value)
    changes = len(re.findall(r"(?=[0-9][A-Za-z]|[A-Za-z][0-9])", value))
    has_few_vowels = (
        len(longest) >= 20 and len(re.findall("(?i)[aeiou]", longest)) < len(longest) / 4
    )
    return changes >= 4 or sum(map(len, runs)) <= 2.1 * len(runs) or has_few_vowels


def _is_password(match: re.Match[str]) -> bool:
    value = match["value"].rstrip(".,;)")
    if _NOT_A_PASSWORD.match(value[:200]):
        return False
    # "Password: rotated monthly" is prose. After `=`, or with digits, it is a value.
    is_assigned = match["sign"] == "=" and (match["quote"] in ("'", '"') or len(value) >= 10)
    return is_assigned or (any(map(str.isdigit, value)) and any(map(str.isalpha, value)))
