"""Read a note on one topic, as agents keep them."""

from bot.freeform.document import Document
from bot.freeform.entries import Entry, Reason
from bot.freeform.shapes.decision import whole_file


def has_front_matter_of_a_note(document: Document) -> bool:
    is_named = document.front_value("name") and document.front_value("description")
    return bool(is_named) and not document.front_value("status")


def read(document: Document, reasons: dict[int, Reason]) -> list[Entry]:
    entry = whole_file(document)
    has_text = document.front_matter or any(section.has_text for section in document.sections)
    if not has_text:
        reasons |= dict.fromkeys(entry.numbers, "a heading over other entries")
    return [entry] if has_text else []
