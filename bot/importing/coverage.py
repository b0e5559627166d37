"""Work out which free-form entries have a record, and which files can be retired."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from bot.contract.memory import Memory
from bot.freeform.comparison import lines_not_in_records
from bot.freeform.document import Document
from bot.freeform.entries import Entry, LeftOut
from bot.freeform.matching import Match
from bot.freeform.shapes import Source
from bot.importing.sources import find_matches, imported_files, read_sources
from bot.repository.checkout import Checkout

State = Literal["covered", "differs", "uncovered"]
_MAX_INTRODUCTION_CHARACTERS = 500
_PLACEHOLDER = re.compile(r"YYYY|AAAA|JJJJ|XX|NNN|###\W|\b(?:template|title|tbd)\b", re.IGNORECASE)


@dataclass(frozen=True)
class EntryCoverage:
    line: int
    state: State
    record: str | None


@dataclass(frozen=True)
class FileCoverage:
    path: str
    entries: list[EntryCoverage]
    holds_records: bool
    left_out: list[LeftOut]
    # The lines outside the uncovered entries whose text would be lost with the file.
    missing_lines: list[int]

    @property
    def covered(self) -> int:
        return sum(entry.state == "covered" for entry in self.entries)

    @property
    def is_covered(self) -> bool:
        return self.covered == len(self.entries) and not self.missing_lines

    @property
    def can_be_retired(self) -> bool:
        return self.is_covered and not self.holds_records


def coverage_of(checkout: Checkout, paths: Sequence[Path]) -> list[FileCoverage]:
    """Report on these paths, or else on memory files with free-form text and imported files."""
    memory = checkout.memory()
    names = [file.path for file in memory.files if file.legacy_entries or file.unreadable]
    usual = (checkout.root / name for name in (*names, *imported_files(checkout, memory)))
    # A record can name any path, and naming one is no reason to open it.
    inside = (path for path in usual if path.resolve().is_relative_to(checkout.root))
    sources = read_sources(checkout, paths or inside)
    matches = find_matches(checkout, memory, sources)
    files = (_file_coverage(memory, source, matches) for source in sources)
    return [file for file in files if file.entries or file.missing_lines]


def _file_coverage(memory: Memory, source: Source, matches: dict[Entry, Match]) -> FileCoverage:
    """Check every line of a file against the records, including any that a reader dropped."""
    document, entries = source.document, []
    unchecked = set(range(len(document.lines))) - set(_lines_without_content(source))
    missing: list[int] = []
    for entry in source.entries:
        unchecked.difference_update(entry.numbers)
        if match := matches.get(entry):
            state: State = "differs" if match.differs else "covered"
            entries.append(EntryCoverage(entry.line, state, match.record.id))
            if match.differs:
                missing += lines_not_in_records(
                    document.visible, entry.numbers, match.records, memory
                )
        else:
            entries.append(EntryCoverage(entry.line, "uncovered", None))
    found = (matches[entry].records for entry in source.entries if entry in matches)
    records = list(dict.fromkeys(record for held in found for record in held))
    missing += lines_not_in_records(document.visible, unchecked, records, memory)
    holds_records = bool(document.record_numbers)
    return FileCoverage(source.path, entries, holds_records, source.left_out, sorted(missing))


def _lines_without_content(source: Source) -> Iterator[int]:
    """List the left-out lines whose loss does no harm, such as headings and templates.

    The reader's reason for leaving a line out is checked against the line itself.
    """
    document = source.document
    headings = {number for _, numbers in document.headings for number in numbers}
    introduction = _first_paragraph(document, headings)
    # A heading with nothing under it may itself be the decision.
    for section, following in zip_longest(document.sections, document.sections[1:]):
        has_more = section.has_text or (following and following.level > section.level)
        if not (has_more or section.level == 1 or section.role):
            headings.difference_update(section.heading_numbers)
    for passage in source.left_out:
        numbers = range(passage.line, passage.last_line + 1)
        is_model = any(_PLACEHOLDER.search(document.lines[number]) for number in numbers)
        for number in numbers if passage.reason != "part of no entry" else ():
            if (
                number in headings
                or number in introduction
                or number in document.front_numbers
                or document.is_link_item(number)
                or document.header_above(number) == document.lines[number]
                or (passage.reason == "a table of contents" and "](" in document.lines[number])
                or (passage.reason == "a template" and is_model)
            ):
                yield number


def _first_paragraph(document: Document, headings: set[int]) -> list[int]:
    """List the lines of the first paragraph, if it is short enough to be an introduction."""
    numbers: list[int] = []
    for number, line in enumerate(document.lines):
        if line.strip() and number not in headings:
            numbers.append(number)
        elif numbers:
            break
    length = sum(len(document.lines[number]) for number in numbers)
    return numbers if length <= _MAX_INTRODUCTION_CHARACTERS else []
