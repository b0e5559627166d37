"""Define an entry, the part of a free-form file that would become one record.

The readers in `shapes` add the file's lines to it, and it sorts them into details and text.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Literal

from bot.contract.markdown import RULE
from bot.contract.text import Unreadable, is_none, is_placeholder
from bot.freeform.dates import DATE_PLACEHOLDER, is_only_a_day, read_first_date
from bot.freeform.details import Detail, detail, details_in
from bot.freeform.document import LIST_ITEM, Document, Section
from bot.freeform.statuses import LINK_NAMES, StatedStatus, StatusReader
from bot.freeform.titles import Title
from bot.freeform.vocabulary import STATUS_WORDS, folded, heads_details, label_of, means_nothing

Reason = Literal[
    "a heading over other entries",
    "an introduction",
    "a table of contents",
    "a template",
    "a table's header",
    "the log's front matter",
    "a comment",
    "part of no entry",
]
# A title that is struck out, or has `[Superseded]` at one end.
_TAG = re.compile(r"^\[[^\[\]]+\](?!\()|[\[(][^\[\]()]+[\])]$|~~.+~~|(?<=\s[-–—]\s)[A-Z]{5,}$")
_UNFILLED = re.compile(r"\{.*\}|\[[a-z][^\[\]]* [^\[\]]*\]")
# This is what remains of a table whose rows have all become details.
_EMPTY_TABLE = re.compile(r"^\|[ |]*\n\|[-:| ]+$(?!\n\|)", re.MULTILINE)
_USUAL_WORDS = StatusReader()


@dataclass(frozen=True)
class LeftOut:
    line: int
    last_line: int
    reason: Reason


@dataclass(eq=False)
class Entry:
    document: Document = field(repr=False)
    line: int
    title: Title = field(repr=False)
    # The source's lines that it accounts for.
    numbers: list[int] = field(default_factory=list, repr=False)
    details: list[Detail] = field(default_factory=list, repr=False)
    lines: list[str] = field(default_factory=list, repr=False)
    # The date of the heading that it stands under, or of its file's name.
    inherited_date: str = ""

    @classmethod
    def of(cls, document: Document, section: Section) -> "Entry":
        entry = cls(document, section.all_numbers[0], section.title, [*section.heading_numbers])
        entry.add_lines(section.numbers)
        entry.add_title_tags()
        return entry

    @property
    def path(self) -> str:
        return self.document.path

    def said(self, name: str) -> list[str]:
        values = dict.fromkeys(
            it.value for it in self.details if it.name == name and not it.is_prose
        )
        if name == "status":
            return [value for value in values if value.strip("*_`-–— ") and value != "null"]
        # In these two fields of a record, `none` is an answer.
        takes_none = name in ("sources", "uncertainty")
        return [it for it in values if not is_unfilled(it) or (takes_none and is_none(it))]

    def status(self, reader: StatusReader = _USUAL_WORDS) -> StatedStatus | None:
        """Read the status, or return None if the entry says nothing of it."""
        said = self.said("status") or self.said("group_status")[-1:]
        return reader.read(said) if said else None

    def date(self, reader: StatusReader = _USUAL_WORDS) -> date | None:
        """Read the date, or return None if there is none. A bad one raises `Unreadable`."""
        status = self.status(reader)
        for texts in (
            [self.title.date, *self.said("date")],
            [status.date if status else ""],
            self.said("created"),
            [self.inherited_date],
            self.said("updated"),
        ):
            days = {read_first_date(text) for text in texts if text}
            if len(days) > 1:
                raise Unreadable("is given twice, differently")
            if days:
                return days.pop()
        return None

    @cached_property
    def statement(self) -> str:
        kept = [n for n, line in enumerate(self.lines) if line.strip() and not RULE.fullmatch(line)]
        body = "\n".join(self.lines[kept[0] : kept[-1] + 1]) if kept else ""
        body = _EMPTY_TABLE.sub("", body).strip("\n")
        return f"{self.title.text}\n\n{body}".strip()

    def add_title_tags(self) -> None:
        for tag in _TAG.findall(self.title.text):
            words = tag.strip("[]()")
            if "~~" in tag or folded(words) in STATUS_WORDS or _USUAL_WORDS.read([words]).links:
                self.details.append(Detail("status", "Status", words, is_in_text=True))

    def add_text(self, numbers: Iterable[int]) -> None:
        for number in numbers:
            self.numbers.append(number)
            self.lines.append(self.document.lines[number])

    def add_lines(self, numbers: range) -> None:
        """Add lines, taking those with a label such as `Status:` as the entry's own details."""
        document, number = self.document, numbers.start
        first = next(filter(document.has_words, numbers), None)
        while number < numbers.stop:
            details, end = document.details_at(number), number + 1
            if number == first and not details:
                details = _unlabelled_details(document.lines[number])
            elif details and not document.lines[number].lstrip().startswith("|"):
                details, end = self._with_continuation(details, range(number, numbers.stop))
            details = [] if any(map(self._is_about_something_else, details)) else details
            self.details += details
            if details and not details[0].is_in_text:
                self.numbers += range(number, end)
            else:
                self.add_text(range(number, end))
            number = end

    def add_section(self, section: Section, *, is_own: bool = True) -> None:
        """Add a section with its heading as a bold line, which cannot end the record."""
        self.numbers += section.heading_numbers
        in_heading = [it for it in details_in(section.heading) if it.name in ("status", "date")]
        if is_own and in_heading and in_heading[0].value:
            self.details += in_heading
            self.lines += ["", section.heading] if in_heading[0].is_in_text else []
            self.add_lines(section.numbers)
        elif is_own and label_of(section.heading) in ("status", "date", "author"):
            self._add_detail_section(section)
        else:
            heading = section.heading
            self.lines += ["", heading if "**" in heading or not heading else f"**{heading}**", ""]
            add = self.add_lines if is_own and heads_details(heading) else self.add_text
            add(section.numbers)

    def add_front_matter(self) -> None:
        document = self.document
        self.numbers += document.front_numbers
        others = []
        for key in document.front_matter:
            is_title = key.key.lower() in ("title", "name") and key.value == self.title.text
            found = None if is_title else detail(key.key, key.value, is_in_text=key.has_comment)
            self.details += filter(None, [found])
            if key.has_comment or not (is_title or found):
                others += [document.written[number] for number in key.numbers]
        # A YAML comment would be a heading in the record.
        self.lines += ["", *(re.sub("^#", r"\\#", line) for line in others)]

    def _is_about_something_else(self, later: Detail) -> bool:
        """Tell whether a second status line, such as `status: 404`, is not about the entry."""
        if later.name != "status" or _USUAL_WORDS.read([later.value]).meaning:
            return False
        return any(it.name == "status" and it.label != later.label for it in self.details)

    def _with_continuation(self, details: list[Detail], rest: range) -> tuple[list[Detail], int]:
        """Extend the last detail's value, and return the details and the next line's number.

        A value goes on in indented lines, and an empty one may be on the next line.
        """
        document, last, end = self.document, details[-1], rest.start + 1
        value, indent = last.value, _indent(document.lines[rest.start])
        while end < rest.stop and not document.is_blank(end):
            line = document.lines[end]
            is_next_line = not value and last.name in ("status", "date") and ":" not in line
            if not (_indent(line) > indent or is_next_line) or end in document.code_numbers:
                break
            item = LIST_ITEM.match(line.strip())
            joint = ", " if item and value else " "
            value, end = f"{value}{joint}{item[1] if item else line.strip()}".strip(), end + 1
        # A label over a list or a paragraph, such as `**Evidence:**`, is a heading.
        is_heading = not value and last.name not in (*LINK_NAMES, "status", "date")
        last = replace(last, value=value)
        return [] if is_heading or last.is_prose else [*details[:-1], last], end

    def _add_detail_section(self, section: Section) -> None:
        document, label = self.document, section.heading.strip("*_:： ")
        name = label_of(section.heading) or ""
        paragraphs: list[list[int]] = [[]]
        for number in section.numbers:
            if document.is_blank(number):
                paragraphs.append([])
            elif document.details_at(number) and number not in document.code_numbers:
                self.add_lines(range(number, number + 1))
            else:
                paragraphs[-1].append(number)
        has_value = any(it.name == name for it in section.details)
        for numbers in filter(None, paragraphs):
            lines = [document.lines[number].strip() for number in numbers]
            items = [item[1] if (item := LIST_ITEM.match(line)) else None for line in lines]
            joint = ", " if name == "author" else "\n"
            text = joint.join(filter(None, items)) if all(items) else " ".join(lines)
            # Some ADRs list each status that they have had.
            later = _USUAL_WORDS.read([text]) if name == "status" else StatedStatus(None)
            if name == "status" and len(lines) > 2 and all(it[0] == "|" for it in lines):
                history = "\n".join(lines[2:]).replace("|", ",")
                self.details.append(Detail(name, label, history, is_in_text=True))
                self.lines.append("")
                self.add_text(numbers)
            elif not has_value or later.meaning or later.links:
                self.details.append(Detail(name, label, text))
                self.numbers += numbers
            else:
                self.lines.append("")
                self.add_text(numbers)
            has_value = True


def is_unfilled(value: str) -> bool:
    """Tell whether a value is empty, or is a template's placeholder."""
    is_model = DATE_PLACEHOLDER.match(value.lstrip("[{<*`")) or _UNFILLED.fullmatch(value)
    return bool(is_model) or means_nothing(value.partition(" (")[0]) or is_placeholder(value)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _unlabelled_details(line: str) -> list[Detail]:
    """Read a line that is just a date or just a status, as the first under a title may be."""
    if is_only_a_day(line):
        return [Detail("created", "Date", line, is_in_text=True)]
    if folded(line) in STATUS_WORDS and not line.rstrip("* ").endswith((":", "：")):
        return [Detail("status", "Status", line, is_in_text=True)]
    return []
