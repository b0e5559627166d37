"""Read repeating sections such as Decision, Rationale and Details, as in a memory bank."""

from collections import Counter
from dataclasses import replace

from bot.freeform.details import details_in
from bot.freeform.document import LIST_ITEM, Document, Section
from bot.freeform.entries import Entry, Reason
from bot.freeform.shapes import log
from bot.freeform.titles import Title, read_title


def fits(document: Document) -> bool:
    headed = document.sections[1:]
    title = headed[0] if headed and headed[0].level == 1 and not headed[0].is_part else None
    rest = [section for section in headed if section is not title]
    parts = [section for section in rest if section.is_part]
    if not parts or parts[0] is not rest[0]:
        return False
    counts = Counter(it.role for it in parts if it.level <= parts[0].level)
    if log.is_titled_as_log(document, title):
        return parts[0].role == "decision" or counts["decision"] > 1
    has_details = document.front_matter or (title and title.is_labelled) or counts[None] == 1
    return counts["decision"] > 1 and not has_details


def read(document: Document, reasons: dict[int, Reason]) -> list[Entry]:
    sections = _split_at_dated_lines(document)
    first = next((section for section in sections if section.is_part), sections[-1])
    groups: list[list[Section]] = []
    # The group that each timestamp began. A rationale may repeat its decision's timestamp.
    stamped: dict[str, list[Section]] = {}
    group: list[Section] = []
    is_in_first_part = False
    for section in sections:
        stamp = section.title.date
        if section.is_part:
            is_in_first_part = section.role == first.role and section.role != "part"
            is_start = is_in_first_part and not _is_title_for(section, group)
        elif section.level != log.ITEM_LEVEL:
            is_titled = bool(group) and section.heading.lower().startswith("decision")
            is_start = is_titled or (section.is_labelled and section.level > 1)
        elif is_in_first_part:
            is_start = any(it.title.date for it in group)
        elif stamp in stamped and stamped[stamp] is not group and _is_item(document, section):
            stamped[stamp].append(section)
            continue
        else:
            is_start = _is_appended_entry(document, section, group)
        if is_start or (section is first and not group):
            groups.append(group := [])
        if groups:
            group.append(section)
            stamped |= {stamp: group} if stamp else {}
        else:
            reasons |= dict.fromkeys(section.numbers, "an introduction")
            reasons |= dict.fromkeys(section.heading_numbers, "a heading over other entries")
    for unused in (it for it in groups if not _is_used(it)):
        reasons |= {number: "a template" for section in unused for number in section.all_numbers}
    return [_entry(document, it) for it in groups if _is_used(it)]


def _is_used(group: list[Section]) -> bool:
    return any(section.has_text or section.title.date for section in group)


def _is_item(document: Document, section: Section) -> bool:
    return LIST_ITEM.match(document.lines[section.heading_numbers.start]) is not None


def _is_title_for(part: Section, group: list[Section]) -> bool:
    """Tell whether the group so far is only a heading or a dated line that titles this part."""
    if not group or group[0].is_part or any(section.role == "decision" for section in group):
        return False
    return group[0].level != log.ITEM_LEVEL or (len(group) == 1 and part.has_text)


def _is_appended_entry(document: Document, line: Section, group: list[Section]) -> bool:
    """Tell an entry that was added at the file's end from a dated line of a later part."""
    if not _is_used(group):
        return True
    if group[-1].is_part and not group[-1].has_text:
        return False
    days = {section.title.date[:10] for section in group} - {""}
    if _is_item(document, line):
        return bool(days) and line.title.date[:10] not in days
    return bool(days) or document.lines[line.heading_numbers.start].startswith("[")


def _split_at_dated_lines(document: Document) -> list[Section]:
    starts = [(it.level, it.heading, it.heading_numbers) for it in document.sections[1:]]
    for number in range(len(document.lines)):
        if (text := log.dated_line(document, number)) and read_title(text).starts_with_date:
            starts.append((log.ITEM_LEVEL, text, range(number, number + 1)))
    return document.split_at(starts)


def _entry(document: Document, group: list[Section]) -> Entry:
    head, *rest = group
    if not head.is_part:
        entry = Entry.of(document, head)
    elif not head.has_text and rest and not rest[0].is_part:
        entry = Entry.of(document, rest.pop(0))
        entry.line = head.all_numbers[0]
        entry.numbers += head.all_numbers
    else:
        entry = _titled_by_first_line(document, head)
    for section in rest:
        if section.level == log.ITEM_LEVEL:
            entry.add_text(section.all_numbers)
            entry.inherited_date = entry.inherited_date or section.title.date
        else:
            entry.add_section(section)
    return entry


def _titled_by_first_line(document: Document, head: Section) -> Entry:
    first = next((n for n in head.numbers if document.has_words(n)), None)
    if first is None or head.role != "decision" or details_in(document.lines[first]):
        entry = Entry(document, head.all_numbers[0], Title(""), [*head.heading_numbers])
        entry.lines.append(f"**{head.heading}**")
        entry.add_lines(head.numbers)
        return entry
    line = document.lines[first]
    text = item[1] if (item := LIST_ITEM.match(line)) else line
    lines = range(head.heading_numbers.start, first + 1)
    body = range(first + 1, head.numbers.stop)
    return Entry.of(document, replace(head, heading=text, heading_numbers=lines, numbers=body))
