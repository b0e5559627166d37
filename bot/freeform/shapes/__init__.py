"""Find a free-form file's shape, and read its entries with the reader for that shape.

A shape is a layout, such as a log, a table or one decision to a file. `--shape` overrides it.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal, get_args

from bot.contract.text import is_placeholder
from bot.freeform.document import Document
from bot.freeform.entries import Entry, LeftOut, Reason
from bot.freeform.shapes import decision, groups, log, table

Shape = Literal["decision", "log", "groups", "table", "topic"]
SHAPES: tuple[Shape, ...] = get_args(Shape)
# A reader returns the entries, and notes by its number why each other line is left out.
_READERS: dict[Shape, Callable[[Document, dict[int, Reason]], list[Entry]]] = {
    "decision": decision.read,
    "log": log.read,
    "groups": groups.read,
    "table": table.read,
    "topic": decision.read_topic,
}


@dataclass(frozen=True)
class Source:
    document: Document = field(repr=False)
    shape: Shape
    entries: list[Entry]
    left_out: list[LeftOut]

    @property
    def path(self) -> str:
        return self.document.path

    @property
    def is_one_entry(self) -> bool:
        return self.shape in ("decision", "topic")


def read_source(path: str, text: str, shape: Shape | None = None) -> Source:
    """Read the entries in a file's normalised text. Any records in the file are skipped."""
    document = Document(path, text)
    shape = shape or shape_of(document)
    reasons: dict[int, Reason] = {}
    entries = []
    for entry in _READERS[shape](document, reasons):
        if is_placeholder(entry.statement):
            reasons |= dict.fromkeys(entry.numbers, "a template")
        else:
            entries.append(entry)
    taken = {number for entry in entries for number in entry.numbers}
    return Source(document, shape, entries, list(_left_out(document, taken, reasons)))


def shape_of(document: Document) -> Shape:
    if decision.has_front_matter_of_a_note(document):
        return "topic"
    if groups.fits(document):
        return "groups"
    if decision.fits(document):
        return "decision"
    if table.fits(document):
        return "table"
    return "log" if log.fits(document) else "topic"


def _left_out(document: Document, taken: set[int], reasons: dict[int, Reason]) -> Iterator[LeftOut]:
    """List the lines with words that are in no entry, whether or not the reader gave a reason."""

    def reason(number: int) -> Reason | None:
        if number in document.front_numbers:
            return None if number in taken else "the log's front matter"
        if number in document.record_numbers:
            return None
        if document.lines[number] != document.written[number]:
            return "a comment"
        return None if number in taken else reasons.get(number, "part of no entry")

    numbers = (n for n, line in enumerate(document.written) if any(map(str.isalnum, line)))
    for why, run in groupby(numbers, reason):
        if why:
            lines = list(run)
            yield LeftOut(lines[0], lines[-1], why)
