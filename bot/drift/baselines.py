"""Tell which records a commit wrote or verified, from its memory files before and after."""

import re
from collections.abc import Iterable, Iterator

from bot.contract.evidence import path_pins, verification
from bot.contract.memory_file import read_memory_text
from bot.contract.records import Record
from bot.contract.text import normalise

_HEADING = re.compile(rb"\n#{2,4} ")


def written_and_verified(versions: Iterable[tuple[bytes, bytes]]) -> tuple[set[str], set[str]]:
    """Give the keys of the records that first cite a path here, and of those newly verified."""
    before: dict[str, Record] = {}
    after: dict[str, Record] = {}
    for old, new in versions:
        was, now = _differing_sections(old, new)
        before |= {record.key: record for record in _records(was)}
        after |= {record.key: record for record in _records(now)}
    written, verified = set(), set()
    for key, record in after.items():
        earlier = before.get(key)
        if earlier is None or (path_pins(record) and not path_pins(earlier)):
            written.add(key)
        elif verification(record) != verification(earlier):
            verified.add(key)
    return written, verified


def _records(data: bytes) -> Iterator[Record]:
    if data:
        yield from read_memory_text("", normalise(data.decode(errors="replace"))).records


def _differing_sections(old: bytes, new: bytes) -> tuple[bytes, bytes]:
    """Cut off the sections that both versions start and end with, which need no parsing."""
    same = _common_start(old, new)
    start = max(old.rfind(b"\n" + b"#" * level + b" ", 0, same) for level in (2, 3, 4)) + 1
    old, new = old[start:], new[start:]
    tail = _common_start(old[::-1], new[::-1])
    heading = _HEADING.search(old, len(old) - tail)
    cut = len(old) - heading.start() if heading else 0
    return old[: len(old) - cut], new[: len(new) - cut]


def _common_start(one: bytes, other: bytes) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one[low:middle] == other[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
