"""Edit records in a memory file and apply the mechanical fixes, changing no other byte."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from bot.contract.documents import Correction
from bot.contract.fields import FIELD_LINE
from bot.contract.findings import CorrectPaths, Finding, FollowMoves, MarkSuperseded, ShortenHash
from bot.contract.memory import Memory
from bot.contract.memory_file import read_memory_text
from bot.contract.records import Record
from bot.contract.rewrites import FOLLOWING, only_follows, rewritten_fields, with_moves
from bot.contract.text import normalise
from bot.contract.values import Status

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Editor:
    """An editor takes edits in any order, by the line numbers of the text as it was read."""

    def __init__(self, text: str) -> None:
        self._lines: list[str] = _LINE.findall(text)
        self._added: dict[int, list[str]] = {}
        self._before_text: set[int] = set()

    def set_status(self, record: Record, status: Status) -> None:
        places = [record.line, record.line_of("status")]
        last_mention = re.compile(rf"(.*){record.written_status}", re.IGNORECASE)
        for number in dict.fromkeys(places):
            self._lines[number - 1] = last_mention.sub(rf"\1{status}", self._lines[number - 1], 1)

    def set_field(self, record: Record, name: str, value: str) -> None:
        """Replace a field's value, or add the field. `value` must be one line."""
        if old := record.field_lines.get(name):
            line = self._lines[old.line - 1]
            key = line[: line.index(":") + 1]
            closing = re.match(r"[*_`]*(?=\s|$)", line[len(key) :])
            end = _line_end(self._lines[old.last_line - 1])
            self._lines[old.line : old.last_line] = [""] * (old.last_line - old.line)
            self._lines[old.line - 1] = f"{key}{closing[0] if closing else ''} {value}{end}"
            return
        last = max(record.field_lines.values(), key=lambda line: line.line, default=None)
        model = FIELD_LINE.match(self._lines[last.line - 1].replace("\xa0", " ")) if last else None
        lead = model["indent"] + (model["bullet"] or "") if model else "- "
        after = last.last_line if last else self._heading_end(record)
        self._added.setdefault(after, []).append(f"{lead}{name}: {value}")
        # A statement that follows with no blank line could be read as the rest of the new value.
        if name == "reason" and "".join(self._lines[after : record.last_line][:1]).strip():
            self._before_text.add(after)

    def edit_field(self, record: Record, name: str, edit: Callable[[str], str]) -> None:
        """Pass each line of a field through a function, so that its wrapping stays."""
        if old := record.field_lines.get(name):
            for at in range(old.line - 1, old.last_line):
                self._lines[at] = edit(self._lines[at])

    def replace_in_line(self, number: int, old: str, new: str) -> None:
        self._lines[number - 1] = self._lines[number - 1].replace(old, new)

    def correct(self, corrections: set[Correction]) -> None:
        for number, column, old, new in sorted(corrections, reverse=True):
            line = self._lines[number - 1]
            start = [at for at, sign in enumerate(line) if normalise(sign)][column]
            if line.startswith(old, start):
                self._lines[number - 1] = line[:start] + new + line[start + len(old) :]

    def text(self) -> str:
        parts, end = [], "\n"
        for number, line in enumerate(self._lines, 1):
            end = _line_end(line) or end
            added = self._added.get(number, []) + [""] * (number in self._before_text)
            is_unended = bool(line) and not _line_end(line)
            parts += [line, *((end + new if is_unended else new + end) for new in added)]
        return "".join(parts)

    def _heading_end(self, record: Record) -> int:
        is_underlined = "#" not in self._lines[record.line - 1]
        return record.line + is_underlined


def _line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def with_fixes(text: str, findings: Sequence[Finding]) -> tuple[str, int]:
    """Return the fixed text and the number of fixes applied.

    A record whose layout is so odd that a fix would change its meaning is left alone.
    """
    before = Memory([read_memory_text("", text)])
    fixed = _edited(text, findings)
    records = read_memory_text("", fixed).records
    if len(records) != len(before.records):
        return text, 0
    pairs = zip(before.records, records, strict=True)
    moves = {f.fix.record.key: f.fix.moves for f in findings if isinstance(f.fix, FollowMoves)}
    altered = [
        old
        for old, new in pairs
        for name in rewritten_fields(old, new, before)
        if not (old.key in moves and only_follows(name, old, new, moves[old.key]))
    ]
    safe = [f for f in findings if not any(r.line <= (f.line or 0) <= r.last_line for r in altered)]
    return _edited(text, safe) if altered else fixed, len(safe)


def _edited(text: str, findings: Sequence[Finding]) -> str:
    editor, corrections = Editor(text), set[Correction]()
    for finding in findings:
        match finding.fix:
            case MarkSuperseded(record, successors):
                editor.set_status(record, "superseded")
                if successors:
                    kept = (
                        [record.field_lines["superseded_by"].text] if record.superseded_by else []
                    )
                    editor.set_field(record, "superseded_by", ", ".join([*kept, *successors]))
            case FollowMoves(record, moves):
                for name in FOLLOWING:
                    editor.edit_field(record, name, partial(with_moves, name=name, moves=moves))
            case CorrectPaths(gone):
                corrections.update(*(each.corrections for each in gone))
            case ShortenHash(long, short) if finding.line:
                editor.replace_in_line(finding.line, long, short)
    editor.correct(corrections)
    return editor.text()
