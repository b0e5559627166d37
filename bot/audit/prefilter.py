"""Rule out quickly, from its bytes, a file that can hold nothing private.

It must pass whatever the readers would find, which tests/audit/test_prefilter.py checks.
"""

import codecs
import re
import threading
from functools import cache

import hyperscan

from bot.contract.values import KINDS, STATUSES

UTF16 = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

# Between two words there may be signs, HTML tags, entities and the escapes of a string.
_GAP = r"(?:[^a-z0-9]|<[^>]*>|&#?\w+;|\\[nrt]|\\u[0-9a-f]{4})*"
# This is the first byte of any separator in a heading, as itself, an entity or an escape.
_SEPARATOR = r"[-|\xc2\xe2&\\]"
_KIND = f"(?:{'|'.join(KINDS).replace('-', '[ _-]+')})"
_STATUS = f"(?:{'|'.join(STATUSES)})"
_SIGNS = {
    "tag": r"onrecord:private-items\[",
    "dot": r"\xc2\xb7|&middot;|&#183;|&#xb7;|\\u00b7",
    "kind before": rf"(?:^|[^a-z]|\\t){_KIND}{_GAP}{_SEPARATOR}",
    "kind after": rf"{_SEPARATOR}{_GAP}{_KIND}(?:[^a-z]|$)",
    "status before": rf"{_STATUS}{_GAP}{_SEPARATOR}",
    "status after": rf"{_SEPARATOR}{_GAP}{_STATUS}(?:[^a-z]|$)",
    "own key": rf"(?:evidence[ _-]date|rights[ _-]assumed){_GAP}:",
    "other key": "uncertainty|recorded_at",
    "private": rf"visibility{_GAP}:{_GAP}private",
    "visibility section": rf"visibility{_GAP}(?:\n|\r|\\n)",
    "private anywhere": "private",
    "next steps": rf"next{_GAP}steps",
    "invisible": r"\xe2\x80\x8b|\xef\xbb\xbf",
}
_NAMES = list(_SIGNS)
_OF_A_HANDOFF = {"visibility section", "private anywhere", "next steps"}
_OF_A_HEADING = ("kind before", "kind after", "status before", "status after")
# A text is passed on if it has all the signs of one of these sets.
_SUFFICIENT = (
    {"tag"},
    {"own key"},
    {"kind before", "status after"},
    {"private", "other key"},
    *({word, other} for word in _OF_A_HEADING for other in ("dot", "private")),
    _OF_A_HANDOFF,
)
_PACKED = re.compile(rb"PK\x03\x04|\x1f\x8b\x08|BZh\d1AY&SY|\xfd7zXZ\0")
_BUNDLE = (b"# v2 git bundle\n", b"# v3 git bundle\n")
_of_thread = threading.local()


def may_hold_private(data: bytes) -> bool:
    signs = _signs_in(data)
    return bool(signs) and any(enough <= signs for enough in _SUFFICIENT)


def may_hold_handoff(data: bytes) -> bool:
    return _signs_in(data) >= _OF_A_HANDOFF


def is_archive(data: bytes) -> bool:
    return is_tar(data) or _PACKED.match(data) is not None


def is_tar(data: bytes) -> bool:
    return data[257:263] in (b"ustar\0", b"ustar ")


def is_git_bundle(data: bytes) -> bool:
    return data.startswith(_BUNDLE)


def is_worth_reading(data: bytes) -> bool:
    return may_hold_private(data) or is_archive(data) or data.startswith(UTF16 + _BUNDLE)


def _signs_in(data: bytes) -> set[str]:
    if not hasattr(_of_thread, "scratch"):
        _of_thread.scratch = hyperscan.Scratch(_database())
    signs: set[str] = set()
    _database().scan(data, lambda number, *_: signs.add(_NAMES[number]), scratch=_of_thread.scratch)
    if "invisible" in signs:
        return _signs_in(data.replace(b"\xe2\x80\x8b", b"").replace(b"\xef\xbb\xbf", b""))
    return signs


@cache
def _database() -> hyperscan.Database:
    database = hyperscan.Database()
    database.compile(
        expressions=[pattern.encode() for pattern in _SIGNS.values()],
        ids=list(range(len(_SIGNS))),
        flags=hyperscan.HS_FLAG_CASELESS | hyperscan.HS_FLAG_SINGLEMATCH,
    )
    return database
