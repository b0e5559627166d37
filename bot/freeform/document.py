"""Split a source into front matter, sections and tables, before its entries are known."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from bot.contract.markdown import RULE, outline
from bot.contract.memory_file import LONG_HASH, read_memory_text
from bot.freeform.details import Detail, details_in
from bot.freeform.titles import Title, read_title
from bot.freeform.vocabulary import heading_role, is_part_heading, label_of

LIST_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)]) +(.*)")
# Pasted from a terminal. One would hide the heading that it stands before.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
# MADR's own template starts with a comment, and is not valid YAML.
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?:#[^#\n].*\n)*+(?=[\w\"'-]+ *[:=])(?:(?!##|\1).*\n)*+\1 *(?:\n|\Z)"
)
_FRONT_MATTER_KEY = re.compile(r"([\w -]+?) *[:=] *(.*?)( +# .*)?")
_ATX_MARKS = re.compile(r"^ *#+ *| #+$")
_TABLE_RULE = re.compile(r"[\s|:]*-[-\s|:]*")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_LINK_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) +\**\[.*\]\((?:#|(?!\w+://)[^()]*\.md)")


@dataclass(frozen=True)
class FrontMatterKey:
    key: str
    value: str
    numbers: range
    has_comment: bool


@dataclass(eq=False)
class Section:
    # 0 for the text before the first heading.
    level: int
    heading: str
    # The heading's lines, then the lines up to the next heading.
    heading_numbers: range
    numbers: range
    details: list[Detail] = field(default_factory=list)
    has_text: bool = False

    @cached_property
    def title(self) -> Title:
        return read_title(self.heading)

    @cached_property
    def role(self) -> str | None:
        return None if self.title.date or self.title.id else heading_role(self.heading)

    @cached_property
    def is_part(self) -> bool:
        """Tell whether the heading is one inside a decision, such as `Context` or `Status`."""
        if any(it.name == "status" for it in details_in(self.heading)):
            return True
        return not (self.title.date or self.title.id) and is_part_heading(self.heading)

    @property
    def has_own_details(self) -> bool:
        return any(it.name in ("date", "status") for it in self.details)

    @property
    def is_labelled(self) -> bool:
        """Tell whether the section has a date, an id or a status, as entries do."""
        return not self.is_part and bool(self.title.date or self.title.id or self.has_own_details)

    @property
    def all_numbers(self) -> list[int]:
        return [*self.heading_numbers, *self.numbers]


@dataclass(frozen=True)
class Table:
    # The header's line. The rule is the next line, and the rows follow.
    line: int
    header: list[str]
    rows: list[list[str]]

    @property
    def numbers(self) -> range:
        return range(self.line, self.line + 2 + len(self.rows))


class Document:
    """A document is a source's normalised text, with its sections and tables.

    Lines count from 1. Records, comments and front matter are blank in `lines`.
    """

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        text = _COLOUR_CODE.sub("", text)
        records = read_memory_text(path, text).records
        self.record_numbers = {n for r in records for n in range(r.line, r.last_line + 1)}
        text = with_short_hashes(text)
        self.written = ["", *text.split("\n")]
        front = _FRONT_MATTER.match(text)
        self.front_numbers = range(1, front[0].rstrip().count("\n") + 2 if front else 1)
        hidden = {*self.front_numbers, *self.record_numbers}
        page = outline("\n".join("" if n in hidden else it for n, it in enumerate(self.written)))
        # The blank line at index 0 makes each of the outline's numbers one too high.
        self.lines = page.lines
        self.code_numbers = {number - 1 for number in page.code_lines}
        # A `---` typed right under an entry's last line makes a heading that nobody meant.
        uses_hashes = any(not heading.is_underlined for heading in page.headings)
        self.headings = [
            (heading.level, range(heading.line - 1, heading.last_line))
            for heading in page.headings
            if not (uses_hashes and heading.is_underlined and heading.level == 2)
        ]

    @property
    def stem(self) -> str:
        return self.path.rpartition("/")[2].rsplit(".", 1)[0]

    @cached_property
    def front_matter(self) -> list[FrontMatterKey]:
        inside = [n for n in self.front_numbers if self.written[n].strip()][1:-1]
        starts = [n for n in inside if not self.written[n].startswith((" ", "\t", "- "))]
        keys = []
        for start, end in zip(starts, [*starts[1:], self.front_numbers.stop - 1], strict=False):
            match = _FRONT_MATTER_KEY.fullmatch(self.written[start].rstrip())
            key, first, comment = match.groups() if match else ("", "", None)
            more = [line.strip() for line in self.written[start + 1 : end]]
            keys.append(FrontMatterKey(key, _value(first, more), range(start, end), bool(comment)))
        return keys

    @cached_property
    def visible(self) -> list[str]:
        """Give the lines with the front matter put back."""
        return [*self.written[: self.front_numbers.stop], *self.lines[self.front_numbers.stop :]]

    def header_above(self, number: int) -> str:
        """Give the header of the table that a line is in, or an empty string outside tables."""
        return self._headers.get(number, "")

    @cached_property
    def _headers(self) -> dict[int, str]:
        return {number: self.lines[it.line] for it in self.tables for number in it.numbers}

    @property
    def front_title(self) -> str:
        return self.front_value("title") or self.front_value("name")

    def front_value(self, key: str) -> str:
        return next((it.value for it in self.front_matter if it.key.lower() == key), "")

    @cached_property
    def sections(self) -> list[Section]:
        starts = [(level, self._heading(numbers), numbers) for level, numbers in self.headings]
        return self.split_at(starts)

    def split_at(self, starts: Iterable[tuple[int, str, range]]) -> list[Section]:
        """Split the document at these headings, each given as its level, text and lines."""
        ordered = [(0, "", range(1, 1)), *sorted(starts, key=lambda start: start[2].start)]
        ends = [numbers.start for _, _, numbers in ordered[1:]] + [len(self.lines)]
        sections = []
        for (level, heading, numbers), end in zip(ordered, ends, strict=True):
            section = Section(level, heading, numbers, range(numbers.stop, end))
            section.has_text = any(map(self.has_words, section.numbers))
            section.details = [it for n in section.numbers for it in self.details_at(n)]
            sections.append(section)
        return sections

    def has_words(self, number: int) -> bool:
        return any(map(str.isalnum, self.lines[number]))

    def is_blank(self, number: int) -> bool:
        return not self.lines[number].strip() or RULE.fullmatch(self.lines[number]) is not None

    def is_link_item(self, number: int) -> bool:
        """Tell whether a line is a list item that starts with a link to a heading or a note."""
        return _LINK_ITEM.match(self.lines[number]) is not None

    def details_at(self, number: int) -> list[Detail]:
        return self._details.get(number, [])

    @cached_property
    def _details(self) -> dict[int, list[Detail]]:
        prose = (n for n, line in enumerate(self.lines) if line and n not in self.code_numbers)
        found = {number: details_in(self.lines[number]) for number in prose}
        for table in self.tables:
            found |= {number: [] for number in table.numbers} | _details_of_table(table)
        return found

    @cached_property
    def tables(self) -> list[Table]:
        return list(self._tables())

    def _tables(self) -> Iterator[Table]:
        end = 0
        for number, line in enumerate(self.lines):
            is_rule = number > end and "|" in line and _TABLE_RULE.fullmatch(line)
            if is_rule and "|" in self.lines[number - 1] and number not in self.code_numbers:
                end = number + 1
                while end < len(self.lines) and "|" in self.lines[end]:
                    end += 1
                header, _, *rows = map(_cells, self.lines[number - 1 : end])
                yield Table(number - 1, header, rows)

    def _heading(self, numbers: range) -> str:
        if len(numbers) > 1:
            return " ".join(self.lines[number].strip() for number in numbers[:-1])
        return _ATX_MARKS.sub("", self.lines[numbers[0]].rstrip()).strip()


def with_short_hashes(text: str) -> str:
    return LONG_HASH.sub(lambda digits: digits[0][:12], text)


def _value(first: str, more: list[str]) -> str:
    items = [line[2:].strip("\"' ") for line in more if line.startswith("- ")]
    if items and not first:
        return ", ".join(items)
    value = " ".join([first if first.strip(">|-+") else "", *more]).strip()
    if value.startswith("[") and value.endswith("]"):
        return re.sub(r"[\"']", "", value[1:-1])
    return value[1:-1] if value[:1] in ("'", '"') and value[-1] == value[0] else value


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in _CELL_BORDER.split(line.strip().removeprefix("|"))][
        : -1 if line.rstrip().endswith("|") else None
    ]


def _details_of_table(table: Table) -> dict[int, list[Detail]]:
    """Read the details in a table, by line number.

    An ADR may have a label and a value in each row, or labels over a single row.
    """
    names = [label_of(cell) for cell in table.header]
    if len(table.rows) == 1 and (all(names) or (len(names) > 2 and "status" in names)):
        cells = zip(names, table.header, table.rows[0], strict=False)
        found = [Detail(name, label, cell, is_in_text=True) for name, label, cell in cells if name]
        return {table.line + 2: found}
    rows = {table.line: table.header} | dict(enumerate(table.rows, table.line + 2))
    return {
        number: [Detail(name, cells[0].strip("*_`:： "), cells[1], is_in_text=number == table.line)]
        for number, cells in rows.items()
        if len(cells) == 2 and (name := label_of(cells[0])) and not label_of(cells[1])
        if number > table.line or name in ("status", "date", "author")
    }
