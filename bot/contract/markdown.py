"""Parse the blocks of a Markdown text, as a forge would render them. Lines count from 1."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import pyromark

from bot.contract.limits import MAX_BLOCK_MARKUP

# The parser's events take a hundred times the room of their text, so it is fed in pieces.
_PIECE_BYTES = 2**15
_PIECE_START = re.compile(rb"(?:\n\n(?=\S)|\n(?=#{1,6} |[-*+] [^\s*+-]))")
_MARKUP = b"\n>*_`[]<&\\"
_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+) *\n(?=[\w\"'-]+ *[:=])(?:(?!##|\1).*\n)*+\1 *(?:\n|\Z)"
)
_COMMENT = re.compile(rb"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(r"[ \t>]*(`{3,}|~{3,})(.*)")
RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,}+\s*")

_Kind = Literal["heading", "fence", "indented", "html", "too dense"]


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    line: int
    last_line: int

    @property
    def is_underlined(self) -> bool:
        return self.last_line > self.line


@dataclass(frozen=True, slots=True)
class LiteralBlock:
    """This is a code fence or an HTML comment, inside which no line counts as a heading."""

    line: int
    text: str
    is_closed: bool


@dataclass(slots=True)
class Outline:
    # Front matter and comments are blanked, so that each line keeps its number.
    lines: list[str] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    fences: list[LiteralBlock] = field(default_factory=list)
    comments: list[LiteralBlock] = field(default_factory=list)
    code_lines: set[int] = field(default_factory=set)
    # The line from which nothing was parsed, because a block there has too much markup.
    gave_up_at: int | None = None


def outline(text: str) -> Outline:
    """Find the headings, fences and comments of a text that has been normalised."""
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    data = text.encode()
    found = Outline()
    headings: list[tuple[int, int, int]] = []
    visible: list[bytes] = []
    line, counted_to, visible_to = 1, 0, 0
    for kind, level, start, end in _blocks(data):
        line += data.count(b"\n", counted_to, start)
        counted_to = start
        last_line = line + data.count(b"\n", start, end - 1)
        if kind == "too dense":
            found.gave_up_at = line
        elif kind == "heading":
            # One that stands behind a `>` or a bullet is quoted, and starts no section.
            if not data[data.rfind(b"\n", 0, start) + 1 : start].strip():
                headings.append((level, line, last_line))
        elif kind == "html":
            at, at_line = start, line
            for comment in _COMMENT.finditer(data, start, end):
                at_line += data.count(b"\n", at, comment.start())
                at, source = comment.start(), comment[0]
                found.comments.append(LiteralBlock(at_line, source.decode(), source[-3:] == b"-->"))
                visible += data[visible_to:at], b"\n" * source.count(b"\n")
                visible_to = comment.end()
        else:
            found.code_lines.update(range(line, last_line + 1))
            if kind == "fence":
                source_text = data[start:end].decode()
                found.fences.append(LiteralBlock(line, source_text, _is_closed(source_text)))
    if visible:
        text = b"".join([*visible, data[visible_to:]]).decode()
    found.lines = text.split("\n")
    found.headings = [_heading(found.lines, *place) for place in headings]
    return found


def _heading(lines: list[str], level: int, line: int, last_line: int) -> Heading:
    source = " ".join(lines[line - 1 : max(line, last_line - 1)])
    return Heading(level, source.strip().strip("#").strip(), line, last_line)


def _is_closed(fence: str) -> bool:
    """Tell whether a fence is closed by its own end, and not by a later fence's."""
    first, *rest = (_FENCE.match(line) for line in fence.rstrip("\n").split("\n"))
    if not (first and rest and rest[-1]):
        return False
    marks = [mark for mark in rest if mark and mark[1].startswith(first[1])]
    return marks[-1:] == rest[-1:] and not any(mark[2].strip() for mark in marks)


def _blocks(data: bytes) -> Iterator[tuple[_Kind, int, int, int]]:
    start, size = 0, _PIECE_BYTES
    while start < len(data):
        boundary = _PIECE_START.search(data, start + size)
        end = boundary.end() if boundary else len(data)
        piece = data[start:end]
        if len(piece) > MAX_BLOCK_MARKUP and _markup_in(piece) > MAX_BLOCK_MARKUP:
            yield "too dense", 0, start, end
            return
        blocks = list(_parse(piece.decode(), start))
        # Such a line at the margin ends every block but a fence or HTML that is still open.
        if boundary and blocks and blocks[-1][0] in ("fence", "html") and blocks[-1][3] == end:
            size = 2 * (end - start)
            continue
        yield from blocks
        start, size = end, _PIECE_BYTES


def _markup_in(piece: bytes) -> int:
    bullets = sum(map(piece.count, (b"- ", b"+ ", b"-\t", b"+\t", b". ", b") ")))
    return len(piece) - len(piece.translate(None, _MARKUP)) + bullets


def _parse(piece: str, offset: int) -> Iterator[tuple[_Kind, int, int, int]]:
    events: Any = pyromark.events_with_range(piece)
    for event, span in events:
        if type(event) is not dict:
            continue
        kind: _Kind
        level = 0
        block = event.get("Start")
        if block is None:
            if "InlineHtml" not in event:
                continue
            kind = "html"
        elif block == "HtmlBlock":
            kind = "html"
        elif type(block) is not dict:
            continue
        elif "Heading" in block:
            kind, level = "heading", int(block["Heading"]["level"][1])
        elif "CodeBlock" in block:
            kind = "indented" if block["CodeBlock"] == "Indented" else "fence"
        else:
            continue
        yield kind, level, offset + span["start"], offset + span["end"]
