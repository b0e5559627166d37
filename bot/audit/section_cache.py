"""Split the versions of a Markdown file into sections, so that each is read once.

A section starts at a heading, and so reads the same alone as in its file.
Whatever a version shares with the one before it is skipped at the speed of comparing bytes.
"""

import hashlib
import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from bot.contract.headings import is_meant_as_record, read_heading
from bot.contract.ids import id_key
from bot.contract.markdown import outline
from bot.contract.text import Unreadable, normalise

_HEADING = re.compile(rb"\n {0,3}(#{1,6})(?:[ \t]|\xc2\xa0)([^\r\n]*)")
_FIRST_HEADING = re.compile(rb"(?:\xef\xbb\xbf)? {0,3}(#{1,6})(?:[ \t]|\xc2\xa0)([^\r\n]*)")
_MAY_STAY_OPEN = re.compile(rb"```|~~~|<[!?A-Za-z/]")
# The first section takes in the front matter and the title, which are read in the file's light.
_HEAD_BYTES = 2**13


@dataclass(eq=False)
class CachedSection:
    first_line: bytes

    @cached_property
    def record_key(self) -> str:
        """Give the key of the record that starts this section, or nothing."""
        first = _FIRST_HEADING.match(self.first_line)
        try:
            heading = read_heading(_title(first), len(first[1])) if first else None
        except Unreadable:
            return ""
        return id_key(heading.id) if heading else ""


class SectionSpan(NamedTuple):
    section: CachedSection
    position: int
    start: int
    end: int


class FileVersion:
    """One version of a file is kept as arrays, so that reusing its sections is a cheap copy."""

    def __init__(self, data: bytes = b"") -> None:
        self.data = data
        self.numbers, self.sizes, self.lines = array("I"), array("I"), array("I")
        # The first section, and those that were not taken over from the version before.
        self.spans: list[SectionSpan] = []

    @cached_property
    def _packed(self) -> bytes:
        return self.numbers.tobytes()

    def position_of(self, number: int, expected: int) -> int | None:
        wanted = array("I", [number]).tobytes()
        for start in (expected * len(wanted), 0):
            at = self._packed.find(wanted, start)
            while at > 0 and at % len(wanted):
                at = self._packed.find(wanted, at + 1)
            if at >= 0:
                return at // len(wanted)
        return None

    def take_over(self, before: "FileVersion", first: int, start: int, at: int) -> tuple[int, int]:
        """Reuse the sections of `before`, from number `first` at `start`, that recur at `at`.

        Returns how many sections and how many bytes were reused.
        """
        earlier, low, high, length = memoryview(before.data), first, len(before.sizes), 0
        if self.data.startswith(earlier[start:], at):
            low, length = high, len(earlier) - start
        elif not self.data.startswith(earlier[start : start + before.sizes[first]], at):
            return 0, 0
        while low < high:
            middle = (low + high + 1) // 2
            more, offset = sum(before.sizes[low:middle]), start + length
            if self.data.startswith(earlier[offset : offset + more], at + length):
                low, length = middle, length + more
            else:
                high = middle - 1
        if low == first:
            return 0, 0
        # The last that matches may run on further here, so it is cut afresh.
        taken = slice(first, low - 1)
        self.numbers += before.numbers[taken]
        self.sizes += before.sizes[taken]
        self.lines += before.lines[taken]
        return low - 1 - first, length - before.sizes[low - 1]


class SectionSplitter:
    def __init__(self) -> None:
        self._numbers: dict[tuple[bool, bytes], int] = {}
        self._sections: list[CachedSection] = []

    def has_records(self, version: FileVersion) -> bool:
        return any(self._sections[number].record_key for number in version.numbers)

    def split(self, data: bytes, before: FileVersion | None = None) -> FileVersion:
        version, before = FileVersion(data), before or FileVersion()
        # Where this version has got to, and the section and offset in `before` that come next.
        at = expected = start = 0
        while at < len(data):
            known = len(self._sections)
            number, at = self._split_one(version, at)
            if number == known or at == len(data):
                continue
            if (position := before.position_of(number, expected)) is not None:
                start += sum(before.sizes[expected : position + 1])
                start -= sum(before.sizes[position + 1 : expected])
                taken, length = version.take_over(before, position + 1, start, at)
                at, expected, start = at + length, position + 1 + taken, start + length
        return version

    def _split_one(self, version: FileVersion, at: int) -> tuple[int, int]:
        end = _end_of_section(version.data, at)
        text = version.data[at:end]
        key = at == 0, hashlib.sha256(text).digest()
        number = self._numbers.setdefault(key, len(self._sections))
        if number == len(self._sections):
            self._sections.append(CachedSection(text[:2000].partition(b"\n")[0]))
        version.spans.append(SectionSpan(self._sections[number], len(version.numbers), at, end))
        version.numbers.append(number)
        version.sizes.append(len(text))
        version.lines.append(text.count(b"\n"))
        return number, end


def _end_of_section(data: bytes, start: int) -> int:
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
        # Lines that all start with `#` may be one record in a comment.
        if level == 1 and data.startswith(b"#", data.rfind(b"\n", 0, heading.start()) + 1):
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
