"""Dividing a free-form file into entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile, zip_longest

from bot.contract.ids import series
from bot.contract.markdown import RULE, Heading, Outline, outline
from bot.contract.memory_file import LONG_HASH, read_memory_text
from bot.contract.text import is_placeholder, keyword
from bot.migration.details import Detail, detail_name, details_in, read_status
from bot.migration.titles import Title, read_title

_ADR_NAME = re.compile(r"(?:adr[-_]?(?=\d)|(?=\d{3}))(\d{1,5})[-_](?!\d\d-\d\d)", re.IGNORECASE)
_FRONT_MATTER_LINE = re.compile(r"([\w-]+) *[:=] *(.*)|\s*- +(.*)")
_USUAL_PART = re.compile(
    r"context(?: and problem statement)?|background|problem|decision(?: outcome| drivers)?|status"
    r"|consequences|rationale|why|what|impact|implications|summary|date|links|references"
    r"|(?:considered )?(?:options|alternatives)(?: considered)?|trade-?offs|next steps"
)
_ITEM = re.compile(r"[-*+] +(.*)")
# A title that is struck out, or has `[Superseded]` at one end.
_TAG = re.compile(r"^\[[^\[\]]+\]|[\[(][^\[\]()]+[\])]$|~~.+~~")
_ITEM_LEVEL = 7


@dataclass(eq=False)
class Entry:
    path: str
    line: int
    last_line: int
    level: int
    title: Title = field(repr=False)
    details: list[Detail] = field(default_factory=list, repr=False)
    lines: list[str] = field(default_factory=list, repr=False)

    def said(self, name: str) -> list[str]:
        return list(dict.fromkeys(d.value for d in self.details if d.name == name and d.value))

    @property
    def body(self) -> str:
        kept = [n for n, line in enumerate(self.lines) if line.strip() and not RULE.fullmatch(line)]
        return "\n".join(self.lines[kept[0] : kept[-1] + 1]) if kept else ""

    @property
    def is_bare(self) -> bool:
        return not (self.details or self.body)

    @cached_property
    def statement(self) -> str:
        return f"{self.title.text}\n\n{self.body}".strip()


def with_short_hashes(text: str) -> str:
    return LONG_HASH.sub(lambda digits: digits[0][:12], text)


def read_entries(path: str, text: str) -> list[Entry]:
    """`text` has been normalised. Its records, if it has any, are no entries."""
    page = outline(with_short_hashes(text))
    records = read_memory_text(path, text).records
    in_records = {line for r in records for line in range(r.line, r.last_line + 1)}
    sections = [section for section in _sections(path, page) if section.line not in in_records]
    numbered = _ADR_NAME.match(path.rpartition("/")[2])
    is_log = sum(section.title.starts_with_date for section in sections) > 2
    if numbered and not is_log:
        entries = _one_decision(sections, f"ADR-{int(numbered[1])}")
    else:
        entries = _log(sections)
    for entry in entries:
        tags = (tag for tag in _TAG.findall(entry.title.text) if "~~" in tag or read_status(tag))
        entry.details += (Detail("status", tag.strip("[]()")) for tag in tags)
    if len(entries) == 1:
        entries[0].details += _front_matter(text, page)
    return [entry for entry in entries if not is_placeholder(entry.statement)]


def _sections(path: str, page: Outline) -> Iterator[Entry]:
    headings = [Heading(0, "", 1, 0), *_with_dated_items(page)]
    ends = [heading.line - 1 for heading in headings[1:]] + [len(page.lines)]
    for heading, end in zip(headings, ends, strict=True):
        section = Entry(path, heading.line, end, heading.level, read_title(heading.text))
        _sort_lines(section, page, range(heading.last_line + 1, end + 1))
        yield section


def _with_dated_items(page: Outline) -> Iterator[Heading]:
    """A log can be one list, with a date at the start of each item."""
    # A `---` typed right under an entry's last line makes a heading that nobody meant.
    uses_hashes = any(not heading.is_underlined for heading in page.headings)
    meant = (h for h in page.headings if not (uses_hashes and h.is_underlined and h.level == 2))
    headings = {heading.line: heading for heading in meant}
    is_in_entry = False
    for number, line in enumerate(page.lines, 1):
        if heading := headings.get(number):
            title = read_title(heading.text)
            is_in_entry = bool(title.date or title.id or _USUAL_PART.fullmatch(keyword(title.text)))
            yield heading
        elif not (is_in_entry or number in page.code_lines):
            if (item := _ITEM.match(line)) and read_title(item[1]).starts_with_date:
                yield Heading(_ITEM_LEVEL, item[1], number, number)
            else:
                is_in_entry = line[:1] != " " and bool(details_in(line))


def _sort_lines(section: Entry, page: Outline, numbers: range) -> None:
    open_indent = None
    for number in numbers:
        line, is_code = page.lines[number - 1], number in page.code_lines
        indent = len(line) - len(line.lstrip())
        if not is_code and (details := details_in(line)):
            section.details += details
            open_indent = indent
        elif open_indent is not None and indent > open_indent and line.strip():
            last, item = section.details.pop(), _ITEM.match(line.strip())
            joint = ", " if item and last.value else " "
            value = f"{last.value}{joint}{item[1] if item else line.strip()}".strip()
            section.details.append(Detail(last.name, value))
        else:
            section.lines.append(line)
            open_indent = None


def _one_decision(sections: list[Entry], own_id: str) -> list[Entry]:
    sections = [section for section in sections if section.level or not section.is_bare]
    if not sections:
        return []
    entry = next((section for section in sections if section.level), sections[0])
    text = re.sub(r"^(?:ADR[- ]?)?\d+[.:]? +", "", entry.title.text)
    entry.title = replace(entry.title, text=text, id=own_id)
    for section in sections:
        if section is not entry:
            _absorb(entry, section, is_its_own=True)
    return [entry]


def _log(sections: list[Entry]) -> list[Entry]:
    entries: list[Entry] = []
    # The entry in which a whole document has begun, and a heading that is only a date.
    pasted_in = day = None
    numberings: set[str | None] = set()
    for section, following in zip_longest(sections, sections[1:]):
        current = entries[-1] if entries else None
        if section.is_bare and _is_title(section) and following and _is_labelled(following):
            # It groups entries, as `# Archive` does, and begins no document.
            entries.append(section)
        elif current and _belongs(section, current, numberings, is_pasted=pasted_in is current):
            pasted_in = current if section.level == 1 else pasted_in
            _absorb(current, section, is_its_own=pasted_in is not current)
        elif section.level or not section.is_bare:
            if day and section.level > day.level and not section.title.date:
                section.title = replace(section.title, date=day.title.date)
            else:
                day = section if section.title.date and not section.title.text else None
            entries.append(section)
            numberings.add(series(section.title.id))
    entries = [e for e in entries if e.level or not e.is_bare]
    if len(entries) > 1 and _is_title(entries[0]):
        # As in a memory file, the first paragraph only introduces the rest.
        entries[0].lines = entries[0].body.partition("\n\n")[2].split("\n")
    return [e for e in entries if not e.is_bare or (e.title.text and _is_labelled(e))]


def _is_labelled(section: Entry) -> bool:
    title = section.title
    return bool(title.date or title.id or section.said("date") or section.said("status"))


def _is_title(section: Entry) -> bool:
    return section.level <= 1 and not _is_labelled(section)


def _belongs(
    section: Entry, current: Entry, numberings: set[str | None], *, is_pasted: bool
) -> bool:
    title, is_deeper = section.title, section.level > current.level
    if not (title.date or title.id) and _USUAL_PART.fullmatch(keyword(title.text)):
        return current.level > 0 and (is_deeper or not section.said("date"))
    if title.starts_with_date or section.said("date") or section.said("status"):
        return False
    if title.id and series(title.id) in numberings:
        return False
    is_group = current.is_bare and not (current.title.text and _is_labelled(current))
    if is_group or _is_title(current):
        return False
    return is_pasted or is_deeper or section.level == 1 < current.level


def _absorb(entry: Entry, section: Entry, *, is_its_own: bool) -> None:
    """A part's heading becomes a bold line, which cannot end the record."""
    entry.last_line = max(entry.last_line, section.last_line)
    title = section.title
    name = detail_name(keyword(title.text)) if is_its_own else None
    if name in ("status", "date", "author"):
        for place, paragraph in enumerate(section.body.split("\n\n")):
            # Some ADRs list each status that they have had.
            if place == 0 or (name == "status" and read_status(paragraph)):
                entry.details.append(Detail(name, " ".join(paragraph.split())))
            else:
                entry.lines += ["", *paragraph.split("\n")]
        entry.details += section.details
        return
    is_links = is_its_own and (
        keyword(title.text) in ("links", "more information") or not title.text
    )
    entry.details += section.details if is_links else []
    others = [] if is_links else [str(detail) for detail in section.details]
    heading = " ".join(filter(None, [title.id, title.text, title.date]))
    entry.lines += ["", f"**{heading}**" if heading else "", "", *others, *section.lines]


def _front_matter(text: str, page: Outline) -> list[Detail]:
    """By its lines, since MADR's own template is not valid YAML."""
    details: list[Detail] = []
    name = None
    lines = zip(text.split("\n"), page.lines, strict=True)
    # The outline has blanked it, so it is what stands before the first line that is left.
    hidden = takewhile(lambda pair: not pair[1].strip(), lines)
    for line, _ in hidden if text.lstrip().startswith(("---", "+++")) else ():
        match = _FRONT_MATTER_LINE.fullmatch(with_short_hashes(line.rstrip()))
        if match and match[1] and (name := detail_name(match[1])):
            value = match[2].strip("\"'")
            is_list = value.startswith("[") and value.endswith("]")
            details.append(Detail(name, re.sub(r"[\"']", "", value[1:-1]) if is_list else value))
        elif match and name and match[3]:
            values = (details.pop().value, match[3].strip("\"'"))
            details.append(Detail(name, ", ".join(filter(None, values))))
    return details
