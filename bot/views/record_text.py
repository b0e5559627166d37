"""Write a new record as Markdown, escaped so that it reads back as it was given."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from bot.contract.fields import FIELD_LINE, field_name, nearest_field
from bot.contract.headings import is_meant_as_record
from bot.contract.markdown import outline
from bot.contract.memory_file import read_memory_text
from bot.contract.records import Record
from bot.contract.text import normalise
from bot.contract.values import READERS, Kind, Status

_COULD_BE_MARKUP = re.compile(r"^\s*(?:[^\w\s]|_)|<|```|~~~", re.MULTILINE)
_STARTS_A_BLOCK = re.compile(r"#|<|>{7}|[-=*_][-=*_\s]*$")
_HEADING = re.compile(r"(#{1,6})(?:\s+(.*))?")
_FENCE = re.compile(r"`{3,}|~{3,}")
_ORDER = {name: place for place, name in enumerate(READERS)}
_NEXT_RECORD = "\n## 2000-01-01 · fact · next · current\n- visibility: private\n\nNext.\n"


@dataclass(frozen=True)
class Draft:
    recorded_at: str
    kind: Kind
    id: str
    status: Status
    # As they were given. An empty one is left out.
    values: Mapping[str, str] = field(repr=False)
    given_statement: str = field(repr=False)

    @cached_property
    def fields(self) -> dict[str, str]:
        names = sorted(self.values, key=lambda name: _ORDER.get(name, len(_ORDER)))
        return {name: line for name in names if (line := one_line(self.values[name]))}

    @cached_property
    def statement(self) -> str:
        """Give the statement with as little escaped as is needed for it to read back unchanged."""
        text = _tidied(self.given_statement)
        if not _COULD_BE_MARKUP.search(text) or self._survives(text):
            return text
        gently = _escaped(text, outline(text).code_lines, everything=False)
        return gently if self._survives(gently) else _escaped(text, (), everything=True)

    @property
    def text(self) -> str:
        return self._with(self.statement)

    def is_read_as(self, record: Record) -> bool:
        return self._is_read_as(record, self.statement)

    def _with(self, statement: str) -> str:
        heading = f"## {self.recorded_at} · {self.kind} · {self.id} · {self.status}"
        lines = [heading, *(f"- {name}: {value}" for name, value in self.fields.items())]
        return "\n".join([*lines, "", statement, ""] if statement else [*lines, ""])

    def _is_read_as(self, record: Record, statement: str) -> bool:
        lines = (*record.field_lines.values(), *record.unknown_fields, *record.repeated_fields)
        return (
            (record.id, record.kind, record.written_status) == (self.id, self.kind, self.status)
            and sorted((line.name, line.text) for line in lines) == sorted(self.fields.items())
            and record.statement == statement
        )

    def _survives(self, statement: str) -> bool:
        text = self._with(statement) + _NEXT_RECORD
        file = read_memory_text("", text)
        return (
            len(file.records) == 2
            and self._is_read_as(file.records[0], statement)
            and file.records[1].statement == "Next."
            and not (file.legacy_entries or file.malformed or file.conflict_lines)
            and all(fence.is_closed for fence in outline(text).fences)
        )


def one_line(value: str) -> str:
    return _without_comments(" ".join(normalise(value).split()))


def _without_comments(text: str) -> str:
    # Not a backslash, which one that is there already would undo.
    return text.replace("<!--", "&lt;!--")


def _tidied(text: str) -> str:
    lines = (line.rstrip() for line in normalise(text).strip().split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def _escaped(text: str, code_lines: Collection[int], *, everything: bool) -> str:
    return "\n".join(
        line if number in code_lines else _escaped_line(line, everything)
        for number, line in enumerate(text.split("\n"), 1)
    )


def _escaped_line(line: str, everything: bool) -> str:
    """Escape a line, so that it renders as it was typed."""
    line = _without_comments(line)
    if everything:
        line = _FENCE.sub(lambda fence: "".join(f"\\{sign}" for sign in fence[0]), line)
    text = line.lstrip()
    heading, entry = _HEADING.fullmatch(text), FIELD_LINE.match(text)
    if entry and entry["bullet"]:
        is_markup = everything or nearest_field(field_name(entry["key"]), 0.8) is not None
    elif heading:
        is_markup = everything or len(heading[1]) < 3 or is_meant_as_record(heading[2] or "")
    else:
        is_markup = _STARTS_A_BLOCK.match(text) is not None
    return f"{line[: len(line) - len(text)]}\\{text}" if is_markup else line
