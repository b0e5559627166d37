"""Read a log, in which each entry is a section or an item of a list."""

import re
from collections.abc import Collection, Iterator
from itertools import zip_longest

from bot.contract.ids import id_order, series
from bot.freeform.dates import DATE_PLACEHOLDER
from bot.freeform.details import Detail
from bot.freeform.document import LIST_ITEM, Document, Section
from bot.freeform.entries import Entry, Reason
from bot.freeform.titles import read_title
from bot.freeform.vocabulary import DECISIONS, LOG_WORDS, STATUS_WORDS, folded, is_part_heading

ITEM_LEVEL = 7
_LOG_NAME = re.compile(r"\b(?:log|changelog|journal)$")
_MODEL_ID = re.compile(
    r"[Dd][Aa][Tt][Ee][\]}>]|[A-Za-z]{1,8}[- ]?#?\[?(?:X{2,}|N{2,}|#{2,}|n{3,}|x{3,})\b"
)
# A line that is no list item starts an entry only if it sets its date or id apart.
_SET_APART = re.compile(r"\[\d{4}-|\*\*|[\d:T -]{10,20} [-–—|] |\d{4}-\d\d-\d\d: ")
_GOES_ON_AFTER_AN_ID = re.compile(r"[A-Za-z]+[ -]?\d+ +[a-z]")
# Roo Code's template has this line under the title.
_BANK_CREATED = re.compile(r"log of updates made", re.IGNORECASE)


def fits(document: Document) -> bool:
    headed = sections_with_items(document)[1:]
    title = headed[0] if headed and headed[0].level == 1 else None
    stem = folded(document.stem)
    is_named_as_log = is_titled_as_log(document, title) or _LOG_NAME.search(stem) is not None
    is_named_as_log |= stem in LOG_WORDS or DECISIONS.search(stem) is not None
    labelled = sum(section.is_labelled or section.role == "decision" for section in headed)
    if is_named_as_log or document.record_numbers:
        return True
    # A few dates among a note's headings do not make it a log.
    starts = [it for it in headed if it is not title and not it.is_part and it.level != 4]
    is_only_sections = bool(headed) and title is None and not document.sections[0].has_text
    return is_only_sections or (labelled > 0 and labelled * 2 >= len(starts))


def is_titled_as_log(document: Document, title: Section | None) -> bool:
    if title and (title.title.id or title.title.starts_with_date):
        return False
    heading = title.heading if title else document.front_value("title")
    return _names_a_log(heading) or folded(document.stem) in ("decisions", "memory")


def _names_a_log(title: str) -> bool:
    """Tell a log's title, such as `Shop decisions`, from `Record architecture decisions`."""
    words = folded(title).split()
    if DECISIONS.search(" ".join(words)) and len(words) <= 8:
        return words[0] not in ("record", "use", "document", "keep", "log")
    return " ".join(words) in LOG_WORDS


def read(document: Document, reasons: dict[int, Reason]) -> list[Entry]:
    return read_sections(document, sections_with_items(document), reasons)


def read_sections(
    document: Document, sections: list[Section], reasons: dict[int, Reason]
) -> list[Entry]:
    entries: list[Entry] = []
    # The headings that the present section stands under, outermost first.
    groups: list[Section] = []
    # The section that began the last entry, or the last passage that is left out.
    start: Section | None = None
    left_out_as: Reason | None = None
    is_pasted = False
    numberings: set[str | None] = set()
    has_entries = any(s.level > 1 or s.is_labelled for s in sections) or document.record_numbers
    for section, following in zip_longest(sections, sections[1:]):
        if start and not _is_group(section, following, start):
            if left_out_as and section.level > start.level and not _is_real_entry(section):
                reasons |= dict.fromkeys(section.all_numbers, left_out_as)
                continue
            if not left_out_as and _belongs(section, start, numberings, is_pasted=is_pasted):
                # A whole document pasted under an entry has details that are not the entry's.
                is_pasted |= section.level == 1 < start.level
                is_own = not is_pasted and section.level <= start.level + 1
                entries[-1].add_section(section, is_own=is_own)
                continue
        groups = [group for group in groups if group.level < section.level]
        start, is_pasted = section, False
        left_out_as = _reason_to_leave_out(document, section, is_first=not entries)
        is_title = section.level <= 1 and not entries and not _is_real_entry(section)
        is_title &= (
            bool(has_entries) or not section.has_text or _is_one_paragraph(document, section)
        )
        if is_title or (not left_out_as and _is_group(section, following, None)):
            reasons |= dict.fromkeys(section.numbers, left_out_as or "an introduction")
            reasons |= dict.fromkeys(section.heading_numbers, "a heading over other entries")
            groups, start = [*groups, section], None
        elif left_out_as:
            reasons |= dict.fromkeys(section.all_numbers, left_out_as)
        else:
            entries.append(_entry(document, section, groups))
            numberings.add(series(section.title.id))
    if len(entries) == 1:
        entries[0].add_front_matter()
    return entries


def _is_one_paragraph(document: Document, section: Section) -> bool:
    numbers = list(filter(document.has_words, section.numbers))
    is_list = all(map(document.is_link_item, numbers))
    return is_list or (section.level == 1 and numbers[-1] - numbers[0] < len(numbers) < 3)


def _is_real_entry(section: Section) -> bool:
    if section.level <= 1 and _names_a_log(section.title.text):
        return bool(section.title.id)
    return section.is_labelled and not _is_template(section)


def _entry(document: Document, section: Section, groups: list[Section]) -> Entry:
    entry = Entry.of(document, section)
    for group in groups:
        entry.inherited_date = group.title.date if group.level > 1 else ""
        word = DECISIONS.sub("", folded(group.heading)).strip()
        if word in STATUS_WORDS and not entry.said("status"):
            entry.details.append(Detail("group_status", "Status", word, is_in_text=True))
    return entry


def _is_group(section: Section, following: Section | None, start: Section | None) -> bool:
    """Tell whether a heading only groups the entries under it, as `Archive` or a day does."""
    if section.is_part or section.title.id or section.level == ITEM_LEVEL:
        return False
    if following is None or following.level <= section.level:
        return start is None and not (section.has_text or section.title.date)
    if start and section.level > start.level:
        return False
    if following.is_part or section.has_own_details:
        return False
    if section.title.date:
        return not section.has_text and (not section.title.text or bool(following.title.id))
    if following.is_labelled or following.level == ITEM_LEVEL:
        return True
    return start is None and not section.has_text


def _belongs(
    section: Section, start: Section, numberings: Collection[str | None], *, is_pasted: bool
) -> bool:
    title, is_deeper = section.title, section.level > start.level
    if section.is_part:
        return is_deeper or not any(it.name == "date" for it in section.details)
    if section.level == ITEM_LEVEL or _is_template(section):
        return False
    if only_mentions(section, start):
        return True
    if title.id and (series(title.id) in numberings or not is_deeper):
        return False
    # In a log whose entries start with a date, people are careless about the level.
    if title.starts_with_date and (start.title.starts_with_date or not start.is_labelled):
        return False
    if section.is_labelled and not (is_deeper and start.is_labelled):
        return False
    return is_pasted or is_deeper or (section.level == 1 < start.level and start.is_labelled)


def only_mentions(section: Section, start: Section) -> bool:
    """Tell whether a heading in a numbered entry just speaks of another, as `ADR-2 stays` does."""
    title, own = section.title, start.title
    if not (title.id and own.id) or title.date or section.has_own_details:
        return False
    goes_on, start_goes_on = (_GOES_ON_AFTER_AN_ID.match(it.heading) for it in (section, start))
    if goes_on and not start_goes_on and series(title.id) in (series(own.id), "adr"):
        return True
    is_earlier = series(title.id) == series(own.id) and id_order(title.id) <= id_order(own.id)
    return section.level > start.level and (is_earlier or start.level > 1)


def _is_template(section: Section) -> bool:
    heading = section.heading.lstrip("*[{<` ")
    if section.role == "template" or DATE_PLACEHOLDER.match(heading) or _MODEL_ID.match(heading):
        return True
    is_unnamed = folded(section.title.text) in ("title", "decision title", "short title")
    return is_unnamed and not section.title.date


def _reason_to_leave_out(document: Document, section: Section, *, is_first: bool) -> Reason | None:
    numbers = list(filter(document.has_words, section.numbers))
    if _is_template(section):
        return "a template"
    if section.is_labelled or section.level == ITEM_LEVEL:
        return None
    if section.role == "contents" or (numbers and all(map(document.is_link_item, numbers))):
        return "a table of contents"
    return "an introduction" if section.role == "about" and is_first and numbers else None


def sections_with_items(document: Document) -> list[Section]:
    """List the document's sections, with one more for each line that starts an entry."""
    starts = [(it.level, it.heading, it.heading_numbers) for it in document.sections[1:]]
    lists = [it for it in document.sections if it.has_text and it.role not in ("about", "template")]
    lists = [it for it in lists if it.level > 1] or lists
    entry_level = None
    for section in document.sections:
        if entry_level is None or (section.level <= entry_level and not section.is_part):
            is_entry = section.title.date or section.title.id or _is_template(section)
            entry_level = section.level if is_entry else None
        if entry_level is None and not is_part_heading(section.heading):
            is_whole_log = all(it.level == section.level for it in lists) and len(lists) <= 3
            starts += _items(document, section, is_whole_log=is_whole_log)
    return document.split_at(starts)


def dated_line(document: Document, number: int) -> str | None:
    """Give the text of a line that starts with a date or an id, as an entry of a list does."""
    line = document.lines[number]
    item = LIST_ITEM.match(line)
    if number in document.code_numbers or not (item or _SET_APART.match(line)):
        return None
    text = item[1] if item else line
    title = read_title(text)
    is_entry = title.starts_with_date or (title.id and title.text)
    return text if is_entry and not _BANK_CREATED.search(text) else None


def _items(
    document: Document, section: Section, *, is_whole_log: bool
) -> Iterator[tuple[int, str, range]]:
    numbers = list(filter(document.has_words, section.numbers))
    texts = {n: text for n in numbers if (text := dated_line(document, n))}
    if texts and section.level > 1 and any(map(document.details_at, range(numbers[0], min(texts)))):
        return
    # A list under the heading `Decisions` is one decision to an item, dated or not.
    if is_whole_log and DECISIONS.search(folded(section.heading)) and not section.has_own_details:
        items = {n: LIST_ITEM.match(document.lines[n]) for n in numbers}
        is_list = all(
            item or document.lines[n][0] in " \t" or n < min(numbers[-1], numbers[0] + 2)
            for n, item in items.items()
        )
        if is_list and not texts:
            texts = {n: item[1] for n, item in items.items() if item}
    for number, text in texts.items():
        if not document.is_link_item(number):
            yield ITEM_LEVEL, text, range(number, number + 1)
