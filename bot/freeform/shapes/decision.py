"""Read a file that is one entry: a decision, as in an ADR folder, or a note on one topic."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.contract.ids import ID, id_order, series
from bot.freeform.document import Document, Section
from bot.freeform.entries import Entry, Reason
from bot.freeform.shapes import log
from bot.freeform.titles import as_id, read_title
from bot.freeform.vocabulary import label_of

_NUMBERED_NAME = re.compile(
    r"(?:(?:[a-z]+[-_])*[a-z]{1,3}dr[-_ ]?(?=\d)|(?:[a-z]{2,8}[-_]){0,2}(?=0\d\d)"
    r"|(?!(?:19|20)\d\d\D)(?=\d\d))"
    r"(\d{1,5})(?:[-_ .](?!\d\d-\d\d)|$)",
    re.IGNORECASE,
)
_DATED_NAME = re.compile(r"(?:adr[-_])?(20\d\d)-?([01]\d)-?([0-3]\d)(?!\d)", re.IGNORECASE)
_LEADING_NUMBER = re.compile(r"(?:ADR[- ]?)?(\d{1,6})([.:]| [-–—·|])? +")


def fits(document: Document) -> bool:
    preamble, *headed = document.sections
    title = _title_section(document)
    rest = [section for section in headed if section is not title]
    parts = {section.role or label_of(section.heading) or "status" for section in _parts(rest)}
    keys = {label_of(it.key) for it in document.front_matter}
    has_details = preamble.has_own_details or not keys.isdisjoint(("status", "date"))
    has_details |= title is not None and title.has_own_details
    has_details |= not parts.isdisjoint(("status", "date"))
    has_parts = len(parts) > 1
    labelled = [
        it for it in rest if it.is_labelled and not (title and log.only_mentions(it, title))
    ]
    if _NUMBERED_NAME.match(document.stem):
        is_dated_log = sum(section.title.starts_with_date for section in rest) > 2
        return has_details or has_parts or not is_dated_log
    if title and title.is_labelled and any(it.level <= title.level for it in labelled):
        return False
    if title and title.level > 1 and (title.title.id or title.title.date):
        return False
    if log.is_titled_as_log(document, title) and not has_parts:
        return False
    is_dated = title is not None and bool(title.title.date) and not labelled
    return has_details or has_parts or is_dated or bool(title and title.title.id)


def read(document: Document, reasons: dict[int, Reason]) -> list[Entry]:
    entry = whole_file(document)
    number, title = _NUMBERED_NAME.match(document.stem), entry.title
    own_id = _numbered_id(entry, number) if number else title.id
    # The file's name has its number, so `S3: buckets are private` starts with a word.
    if title.id and series(title.id) not in (series(own_id), "adr", "d"):
        title = replace(title, text=title.lead + title.text)
    leading = _LEADING_NUMBER.match(title.text)
    if leading and number and (leading[2] or int(leading[1]) == int(number[1])):
        title = replace(title, text=title.text[leading.end() :])
    entry.title = replace(title, id=own_id or next(map(as_id, entry.said("id")), ""))
    return [entry]


def _numbered_id(entry: Entry, number: re.Match[str]) -> str:
    """Give the id that a file writes for its number, such as `AgDR-0026`, and else `ADR-26`."""
    in_name = re.findall(r"[A-Z][A-Za-z]{0,7}-?\d+", number[0])
    written = map(as_id, (*entry.said("id"), entry.title.id, *in_name))
    own = (it for it in written if ID.fullmatch(it) and id_order(it)[1] == int(number[1]))
    return next(own, f"ADR-{int(number[1])}")


def whole_file(document: Document) -> Entry:
    """Read all of the file as one entry, titled by its first heading or its front matter."""
    title = _title_section(document)
    front_title = read_title(document.front_title)
    entry = Entry.of(document, title) if title else Entry(document, 1, front_title)
    preamble, *headed = document.sections
    own_lines, entry.lines = entry.lines, []
    entry.add_lines(preamble.numbers)
    entry.lines += own_lines
    top = min((it.level for it in headed if it is not title), default=0)
    for section in headed:
        if section is not title:
            # A `Status` heading under one of the options is not the decision's.
            is_own = section.level <= max(top, 2) or section is headed[title is not None]
            entry.add_section(section, is_own=is_own)
    _add_stray_details(entry, headed[1:2] if title and not title.has_text else [])
    entry.add_front_matter()
    if dated := _DATED_NAME.match(document.stem):
        entry.inherited_date = "-".join(dated.groups())
    return entry


def _parts(sections: list[Section]) -> Iterator[Section]:
    """List the sections such as `Context` that stand under no heading but the title."""
    top = 6
    for section in sections:
        if section.is_part and section.level <= top:
            yield section
        elif not section.is_part:
            top = min(top, section.level)


def _title_section(document: Document) -> Section | None:
    first = next(iter(document.sections[1:]), None)
    if first is None or (first.is_part and (first.level > 1 or label_of(first.heading))):
        return None
    has_title = document.front_title or document.sections[0].has_text
    return None if first.level > 1 and has_title else first


def _add_stray_details(entry: Entry, first_sections: list[Section]) -> None:
    """Add the details that some templates put under a subtitle, or under a rule at the end."""
    document = entry.document
    numbers = document.sections[-1].numbers
    rules = [n for n in numbers if document.is_blank(n) and document.lines[n].strip()]
    given = {detail.name for detail in entry.details}
    footer = range(rules[-1], numbers.stop) if rules else ()
    for number in (*(n for it in first_sections if not it.is_part for n in it.numbers), *footer):
        found = (it for it in document.details_at(number) if it.name not in given)
        entry.details += (replace(detail, is_in_text=True) for detail in found)


def has_front_matter_of_a_note(document: Document) -> bool:
    is_named = document.front_value("name") and document.front_value("description")
    return bool(is_named) and not document.front_value("status")


def read_topic(document: Document, reasons: dict[int, Reason]) -> list[Entry]:
    entry = whole_file(document)
    has_text = document.front_matter or any(section.has_text for section in document.sections)
    if not has_text:
        reasons |= dict.fromkeys(entry.numbers, "a heading over other entries")
    return [entry] if has_text else []
