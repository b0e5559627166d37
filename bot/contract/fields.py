"""Tell the field lines of a section from the text around them."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache

from bot.contract.markdown import RULE
from bot.contract.text import is_none
from bot.contract.values import FIELD_NAMES

FIELD_LINE = re.compile(
    r"(?P<indent>[ \t]*+)(?P<bullet>[-+•][ \t]*+|\*[ \t]++)?(?P<wrap>\*\*`|\*\*|__|[`*]|)"
    r"(?P<key>[A-Za-z][A-Za-z0-9 _-]{0,39})(?:(?:`\*\*|(?P=wrap)) ?:|:(?P=wrap))(?!//)(?P<rest>.*)"
)
_ITEM = re.compile(r"[ \t]*+(?:[-*+•]|\d{1,3}[.)])(?:[ \t]+|$)")
_KNOWN = frozenset(FIELD_NAMES)
# Only prose is long enough to be wrapped without an indent.
_PROSE = frozenset(("sources", "scope", "uncertainty", "reason", "descriptor", "statement"))
_EVERYDAY = frozenset(
    ("sources", "scope", "status", "reason", "kind", "id", "author", "fingerprint", "verified_by")
)


@dataclass(slots=True)
class FieldLine:
    name: str
    text: str = field(repr=False)
    line: int
    last_line: int


@dataclass(slots=True)
class Body:
    fields: list[FieldLine]
    text: str = field(repr=False)
    # The line on which the text starts, or 0 if there is none.
    line: int = 0


@dataclass(slots=True)
class _Candidate:
    name: str
    parts: list[str]
    line: int
    last_line: int
    indent: int
    # Candidates with no blank line between them share a run; with no text between, a block.
    run: int
    block: int
    # Unindented lines that follow directly: the rest of the value, or else the statement.
    trailing: int = 0
    is_list: bool = False


@lru_cache(maxsize=512)
def field_name(key: str) -> str:
    name = key.strip().lower().replace(" ", "_").replace("-", "_")
    return "sources" if name == "source" else name


@lru_cache(maxsize=512)
def nearest_field(name: str, cutoff: float = 0.6) -> str | None:
    return next(iter(get_close_matches(name, FIELD_NAMES, n=1, cutoff=cutoff)), None)


def read_body(lines: Sequence[str], first_line: int, code_lines: Collection[int] = ()) -> Body:
    """Split the lines under a heading, numbered from `first_line`, into fields and text."""
    candidates = _accepted(_candidates(lines, first_line, code_lines, need_bullet=True))
    if not candidates:
        candidates = _accepted(_candidates(lines, first_line, code_lines, need_bullet=False))
    rest = list(lines)
    for candidate in candidates:
        for number in range(candidate.line, candidate.last_line + candidate.trailing + 1):
            rest[number - first_line] = ""
    has_statement = bool(_trimmed(rest))
    for candidate, following in zip(candidates, [*candidates[1:], None], strict=False):
        if candidate.trailing:
            start = candidate.last_line + 1 - first_line
            span = slice(start, start + candidate.trailing)
            is_enclosed = following is not None and following.run == candidate.run
            if is_enclosed or (has_statement and _can_go_on(candidate)):
                candidate.parts += lines[span]
                candidate.last_line += candidate.trailing
            else:
                rest[span] = lines[span]
    fields = [
        FieldLine(c.name, " ".join(" ".join(c.parts).split()), c.line, c.last_line)
        for c in candidates
    ]
    start = next((number for number, line in enumerate(rest, first_line) if line.strip()), 0)
    return Body(fields, _trimmed(rest), start)


def _candidates(
    lines: Sequence[str], first_line: int, code_lines: Collection[int], *, need_bullet: bool
) -> list[_Candidate]:
    found: list[_Candidate] = []
    current: _Candidate | None = None
    run = block = 0
    after_gap = False
    for number, line in enumerate(lines, first_line):
        if not line or line.isspace():
            run, after_gap = run + 1, True
            continue
        indent = 0 if line[0] not in " \t" else _indent(line)
        match = None if number in code_lines else FIELD_LINE.match(line)
        if match and need_bullet and not match["bullet"]:
            match = None
        name = field_name(match["key"]) if match else ""
        # A known key is a field even when it is indented by mistake, but not in a nested list.
        if current and indent > current.indent + bool(match) and not _breaks_out(name, current):
            _continue(
                current, lines[current.last_line + 1 - first_line : number - first_line], line
            )
            current.last_line, current.trailing = number, 0
            run = current.run
        elif match:
            current = _Candidate(name, [match["rest"]], number, number, indent, run, block)
            found.append(current)
        elif current and not (after_gap or number in code_lines or _starts_a_block(line)):
            current.trailing += 1
        else:
            current, run, block = None, run + 1, block + 1
        after_gap = False
    return found


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def _breaks_out(name: str, current: _Candidate) -> bool:
    is_filled = bool(current.parts[0].strip()) and not current.is_list
    return name in _KNOWN and (is_filled or current.name not in _KNOWN)


def _starts_a_block(line: str) -> bool:
    return bool(_ITEM.match(line) or RULE.fullmatch(line) or re.match(r" *(#+ |>|[<=|]{7})", line))


def _continue(current: _Candidate, skipped: Sequence[str], line: str) -> None:
    current.parts += filter(str.strip, skipped)
    if item := _ITEM.match(line):
        before = current.parts[-1].rstrip()
        if before and not before.endswith((",", ":")):
            current.parts[-1] = before + ","
        current.is_list = True
        line = line[item.end() :]
    current.parts.append(line)


def _can_go_on(candidate: _Candidate) -> bool:
    value = " ".join(candidate.parts).strip()
    return not value or value.endswith(",") or (candidate.name in _PROSE and not is_none(value))


def _accepted(candidates: list[_Candidate]) -> list[_Candidate]:
    """Keep the lines that are fields. An unknown key counts only beside a known one.

    A statement can hold a list such as `- Option A: …`.
    """
    known = [c for c in candidates if c.name in _KNOWN]
    if len(known) in (0, len(candidates)):
        return known
    if prose := _blocks_of_prose(candidates):
        return _accepted([c for c in candidates if c.block not in prose])
    runs = {c.run for c in known}
    first = {c.block: c.line for c in reversed(known)}
    last = {c.block: c.line for c in known}
    return [
        c
        for c in candidates
        if c.run in runs
        or (
            c.block in first
            and (first[c.block] < c.line < last[c.block] or nearest_field(c.name, 0.8))
        )
    ]


def _blocks_of_prose(candidates: list[_Candidate]) -> set[int]:
    """Find lists such as `- Source: …`, `- Target: …` that belong to the statement."""
    of_fields = {c.block for c in candidates if c.name in _KNOWN and c.name not in _EVERYDAY}
    others = (c for c in candidates if of_fields and c.block not in of_fields)
    return {c.block for c in others if c.name not in _KNOWN and not nearest_field(c.name, 0.8)}


def _trimmed(lines: list[str]) -> str:
    """Join the lines, without the blank lines and horizontal rules at either end."""
    kept = [n for n, line in enumerate(lines) if line.strip() and not RULE.fullmatch(line)]
    if not kept:
        return ""
    text = "\n".join(line.rstrip() for line in lines[kept[0] : kept[-1] + 1])
    return re.sub(r"\n{3,}", "\n\n", text) if "\n\n\n" in text else text
