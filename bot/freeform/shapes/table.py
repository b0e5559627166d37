"""Read a table with one decision to a row."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.contract.ids import ID, series
from bot.freeform.details import detail
from bot.freeform.document import Document, Section, Table
from bot.freeform.entries import Entry, Reason, is_unfilled
from bot.freeform.shapes import log
from bot.freeform.titles import as_id, read_title
from bot.freeform.vocabulary import folded, heading_role, label_of

_OTHER_TITLES = ("summary", "description", "what", "choice", "topic", "name", "decisions")
_LINK_TO_ENTRY = re.compile(r"\[[^\[\]]*\]\((?:#|(?!\w+://)[^()]*\.md)[^()]*\)")


def fits(document: Document) -> bool:
    has_entries = any(s.level > 1 and s.is_labelled and s.title.id for s in document.sections)
    dated = sum(section.title.starts_with_date for section in document.sections)
    if has_entries or dated > 1:
        return False
    is_alone = sum(section.has_text and section.level > 1 for section in document.sections) <= 1
    for table in document.tables:
        labels = set(map(label_of, table.header))
        if _title_column(table) is None:
            continue
        if _has_decision_column(table) and (is_alone or labels & {"id", "date", "status"}):
            return True
        if len(labels & {"id", "date", "status"}) > 1 and (is_alone or log.fits(document)):
            return True
    return False


def read(document: Document, reasons: dict[int, Reason]) -> list[Entry]:
    tables = [table for table in document.tables if _title_column(table) is not None]
    entries = [entry for table in tables for entry in _rows(document, table, reasons)]
    in_tables = {number for table in tables for number in table.numbers}
    others: list[Section] = []
    for section in document.sections:
        if in_tables.isdisjoint(section.numbers):
            others.append(section)
        else:
            text = (number for number in section.numbers if number not in in_tables)
            reasons |= dict.fromkeys(text, "an introduction")
            reasons |= dict.fromkeys(section.heading_numbers, "a heading over other entries")
    entries += log.read_sections(document, others, reasons)
    return sorted(entries, key=lambda entry: entry.line)


def _has_decision_column(table: Table) -> bool:
    return "decision" in map(heading_role, table.header)


def _title_column(table: Table) -> int | None:
    labels = [label_of(cell) for cell in table.header]
    choices = (
        [label == "title" for label in labels],
        [heading_role(cell) == "decision" for cell in table.header],
        [folded(cell) in _OTHER_TITLES and "date" in labels for cell in table.header],
    )
    return next((fits.index(True) for fits in choices if any(fits)), None)


def _rows(document: Document, table: Table, reasons: dict[int, Reason]) -> Iterator[Entry]:
    reasons[table.line] = "a table's header"
    column = _title_column(table) or 0
    for number, cells in enumerate(table.rows, table.line + 2):
        title = "".join(cells[column : column + 1])
        if _LINK_TO_ENTRY.fullmatch(title) or _LINK_TO_ENTRY.fullmatch("".join(cells[:1])):
            reasons[number] = "a table of contents"
        elif is_unfilled(title):
            reasons[number] = "a template"
        else:
            yield _row(document, number, table.header, cells, column)


def _row(
    document: Document, number: int, header: list[str], cells: list[str], column: int
) -> Entry:
    entry = Entry(document, number, read_title(cells[column]), [number])
    for place, cell in enumerate(cells):
        label = "".join(header[place : place + 1])
        if place == column or not cell:
            continue
        found, own_id = detail(label, cell), as_id(cell.strip("*`"))
        if found and found.name == "id" and ID.fullmatch(own_id) and series(own_id):
            entry.title = replace(entry.title, id=own_id)
        elif found:
            entry.details.append(found)
        else:
            entry.lines += ["", f"{label}: {cell}" if label else cell]
    entry.add_title_tags()
    return entry
