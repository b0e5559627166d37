"""Cutting the versions of a Markdown file into sections, so that each section is read once.

A piece starts at a heading that starts a section, and so reads the same alone as in its file.
Whatever a version shares with the one before it is skipped at the speed of comparing bytes.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, count, islice

from bot.contract.headings import is_meant_as_record, read_heading
from bot.contract.ids import id_key
from bot.contract.markdown import outline
from bot.contract.text import Unreadable, normalise

_HEADING = re.compile(rb"\n {0,3}(#{1,6})(?:[ \t]|\xc2\xa0)([^\r\n]*)")
_FIRST_HEADING = re.compile(rb"(?:\xef\xbb\xbf)? {0,3}(#{1,6})(?:[ \t]|\xc2\xa0)([^\r\n]*)")
_MAY_STAY_OPEN = re.compile(rb"```|~~~|<[!?A-Za-z/]")
# The first piece takes in the front matter and the title, which are read in the file's light.
_HEAD_BYTES = 2**13


@dataclass(slots=True, eq=False)
class Piece:
    lines: int
    # Of the record that it starts with, if it does.
    record_key: str


@dataclass(eq=False)
class Version:
    data: bytes = b""
    pieces: list[Piece] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    # The index and offset of those that were not taken over from the version before.
    cut: list[tuple[int, int]] = field(default_factory=list)

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate(self.sizes, initial=0))

    @cached_property
    def indexes(self) -> dict[Piece, int]:
        return dict(zip(self.pieces, count()))

    def text(self, index: int, offset: int) -> bytes:
        return self.data[offset : offset + self.sizes[index]]


class Cutter:
    def __init__(self) -> None:
        self._known: dict[tuple[bool, bytes], Piece] = {}

    def cut(self, data: bytes, before: Version | None = None) -> Version:
        version, before = Version(data), before or Version()
        at = expected = 0
        is_aligned = bool(before.pieces)
        while at < len(data):
            if is_aligned:
                # The last piece that matches may run on further here, so it is cut afresh.
                end = max(expected, _matching_to(data, at, before, expected) - 1)
                version.pieces += before.pieces[expected:end]
                version.sizes += before.sizes[expected:end]
                at, expected = at + before.starts[end] - before.starts[expected], end
            text = data[at : _end_of_piece(data, at)]
            key = at == 0, hashlib.sha256(text).digest()
            is_new = key not in self._known
            if is_new:
                self._known[key] = Piece(text.count(b"\n"), _record_key(text))
            piece = self._known[key]
            version.cut.append((len(version.pieces), at))
            version.pieces.append(piece)
            version.sizes.append(len(text))
            at += len(text)
            index = None if is_new or at == len(data) else _index_in(before, piece, expected)
            is_aligned = index is not None
            expected = expected if index is None else index + 1
        return version


def _index_in(before: Version, piece: Piece, expected: int) -> int | None:
    near = before.pieces[expected : expected + 3]
    return expected + near.index(piece) if piece in near else before.indexes.get(piece)


def _matching_to(data: bytes, at: int, before: Version, first: int) -> int:
    """The index of the first piece from `first` on that `data` does not repeat from `at` on."""
    starts, earlier = before.starts, memoryview(before.data)
    shift, low, high = at - starts[first], first, len(before.pieces)
    while low < high:
        middle = (low + high + 1) // 2
        if data.startswith(earlier[starts[low] : starts[middle]], starts[low] + shift):
            low = middle
        else:
            high = middle - 1
    return low


def _end_of_piece(data: bytes, start: int) -> int:
    candidates = _section_starts(data, start)
    for tries, heading in enumerate(candidates):
        end = heading.start() + 1
        if not _MAY_STAY_OPEN.search(data, start, end) or _ends_in_heading(
            data[start : heading.end()]
        ):
            return end
        # Under a fence that never closes, trying each heading would take quadratic time.
        if tries > 8:
            next(islice(candidates, 2 ** (tries - 8), None), None)
    return len(data)


def _section_starts(data: bytes, start: int) -> Iterator[re.Match[bytes]]:
    own = _FIRST_HEADING.match(data, start)
    for heading in _HEADING.finditer(data, start):
        level = len(heading[1])
        if level == 1 and start == 0 and heading.start() < _HEAD_BYTES:
            continue
        if level > 2 and own and level > len(own[1]):
            is_within = is_meant_as_record(_title(own)) and not is_meant_as_record(_title(heading))
            if is_within:
                continue
        yield heading


def _ends_in_heading(text: bytes) -> bool:
    page = outline(normalise(text.decode(errors="replace")))
    return bool(page.headings) and page.headings[-1].line == len(page.lines)


def _title(heading: re.Match[bytes]) -> str:
    return normalise(heading[2].decode(errors="replace")).strip().strip("#").strip()


def _record_key(text: bytes) -> str:
    first = _FIRST_HEADING.match(text)
    try:
        heading = read_heading(_title(first), len(first[1])) if first else None
    except Unreadable:
        return ""
    return id_key(heading.id) if heading else ""
