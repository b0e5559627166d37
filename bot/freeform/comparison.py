"""Compare a source's lines with the text of records, word for word.

It does not ask the readers what a line became, so it finds what they drop.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.text import Unreadable
from bot.freeform.dates import find_dates, read_first_date
from bot.freeform.vocabulary import STATUS_WORDS, folded, heading_role, label_of, means_nothing

_WORD = re.compile(r"[^\W_]+|[<>=+%]")
_LINE_START = re.compile(r"^[\s>]*(?:[-*+] |\d{1,3}[.)] )?")
# A record is in another folder than its source, so its relative links start differently.
_LINK_FOLDERS = re.compile(r"(\]\(<?|\]: +|(?:src|href)=[\"'])(?!\w+:)[^\s()\"'#]*/(?=[^\s)\"'])")
_PIECE_END = re.compile(
    r"[|:：,;·•=()\[\]（）]|\s[-–—]+\s|\.\s|\*\*|<br ?/?>"
    r"|(?<=[sS]uper[sc]edes)|(?<=ded by)"
)
_OWN_ID = re.compile(
    r"^\W*(?:(?i:adr|decision)[ _-]?#?|(?:[A-Z]{1,10}-){0,2}[A-Z]{1,4}-?)?\d{1,6}\b"
)


def words(line: str) -> str:
    """Reduce a line to its words and signs such as `<` or `%`, without layout or escapes."""
    line = _LINE_START.sub("", line.replace("\\", "").replace("&lt;!--", "<!--"))
    return " ".join(_WORD.findall(_LINK_FOLDERS.sub(r"\1", line)))


class _Text:
    def __init__(self, lines: Iterable[str]) -> None:
        kept = list(filter(None, map(words, lines)))
        self._lines, self._whole = set(kept), f" {' '.join(kept)} "

    def has(self, line: str) -> bool:
        wanted = words(line)
        return not wanted or wanted in self._lines or f" {wanted} " in self._whole


def lines_not_in_records(
    lines: Sequence[str], numbers: Iterable[int], records: Sequence[Record], memory: Memory
) -> list[int]:
    """Give the numbers of the lines that these records hold neither as text nor as a field."""
    held = [line for record in records for line in record.statement.split("\n")]
    held += (field.text for record in records for field in record.field_lines.values())
    held += (record.kind for record in records)
    for record in records:
        # A link such as `Supersedes [2. Use cron](0002-cron.md)` has become an id.
        for other in (*memory.predecessors(record), *memory.successors(record)):
            held += other.summary, str(other.recorded_at), other.source_file or ""
    text, days = _Text(held), {record.recorded_at for record in records}

    def is_held(line: str) -> bool:
        if text.has(line):
            return True
        for match in find_dates(line):
            with suppress(Unreadable):
                line = line.replace(match[0], "|") if read_first_date(match[0]) in days else line
        return _has_each_piece(text, line)

    return [number for number in numbers if not is_held(lines[number])]


def records_say_more(lines: Iterable[str], records: Sequence[Record]) -> bool:
    """Tell whether a record has a line that these lines of its source no longer have."""
    text = _Text(lines)
    return not all(
        text.has(line) or _has_each_piece(text, line)
        for record in records
        for line in record.statement.split("\n")
    )


def _has_each_piece(text: _Text, line: str) -> bool:
    """Tell whether the text has each piece of a line, apart from its labels and ids.

    A line cannot always be matched whole: a record repeats a column's name before each cell, and
    joins a list with commas.
    """
    pieces = _PIECE_END.split(_LINK_FOLDERS.sub(r"\1", line))
    return all(text.has(it) or _is_label_or_id(it, text) for it in pieces)


def _is_label_or_id(piece: str, text: _Text) -> bool:
    if label_of(piece) or folded(piece) in ("name", *STATUS_WORDS) or means_nothing(piece):
        return "(" not in piece and "/" not in piece.lower().replace("n/a", "")
    return heading_role(piece) == "decision" or text.has(_OWN_ID.sub("", piece))
