"""Divide a memory file into records, legacy entries and what cannot be read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bot.contract.fields import FIELD_LINE, field_name, read_body
from bot.contract.file_tags import is_generated
from bot.contract.headings import RecordHeading, is_meant_as_record, read_heading, wrong_parts
from bot.contract.limits import MAX_BLOCK_MARKUP, MAX_MEMORY_FILE_BYTES, MAX_MEMORY_FILE_LINES, size
from bot.contract.markdown import RULE, Heading, LiteralBlock, Outline, outline
from bot.contract.records import Record, read_record
from bot.contract.secrets import Scan, Secret, no_scan
from bot.contract.text import Unreadable, content_hash, decode, normalise, unwrap

# Free-form logs have dates, authors and statuses too. These keys only a record has.
RECORD_ONLY_KEYS = frozenset(("evidence_date", "uncertainty", "visibility", "rights_assumed"))
LONG_HASH = re.compile(r"(?<![0-9A-Za-z])[0-9a-fA-F]{40}(?![0-9A-Za-z])")
_HEADING_LINE = re.compile(r"^ {0,3}#{1,6} (.*)", re.MULTILINE)
_CONFLICT = re.compile(r"\n(<{7}|>{7})(?: |$)", re.MULTILINE)
TOO_LARGE = f"is larger than {size(MAX_MEMORY_FILE_BYTES)}. Split it"
_NO_HEADING = "it has a record's fields, and no record's heading above them"
SYMLINK = "is a symbolic link, which is never followed. Put the file itself here"


@dataclass(frozen=True, slots=True)
class Passage:
    """A passage is a section that is no record: a legacy entry, or a malformed record."""

    path: str
    line: int
    last_line: int
    title: str = field(repr=False)
    body: str = field(repr=False)
    # Why it cannot be read as a record, if it was meant as one.
    problem: str = ""

    @property
    def hash(self) -> str:
        return content_hash(unwrap(self.title), unwrap(self.body))

    @property
    def has_fenced_record(self) -> bool:
        return "#" in self.body and any(map(_holds_a_record, outline(self.body).fences))


@dataclass(slots=True, eq=False)
class MemoryFile:
    path: str
    # Changes when the content does.
    version: str = ""
    unreadable: str = ""
    is_generated: bool = False
    records: list[Record] = field(default_factory=list)
    legacy_entries: list[Passage] = field(default_factory=list)
    malformed: list[Passage] = field(default_factory=list)
    # Inside HTML comments: no part of the memory, but published with it.
    commented_out: list[Record] = field(default_factory=list)
    conflict_lines: list[int] = field(default_factory=list)
    long_hashes: list[tuple[int, str]] = field(default_factory=list, repr=False)
    secrets: Sequence[Secret] = ()


def read_memory_file(path: str, data: bytes, scan: Scan = no_scan) -> MemoryFile:
    try:
        if len(data) > MAX_MEMORY_FILE_BYTES:
            raise Unreadable(TOO_LARGE)
        return read_memory_text(path, decode(data), scan)
    except Unreadable as error:
        version = content_hash(data[:MAX_MEMORY_FILE_BYTES].decode("latin-1"))
        return MemoryFile(path, version, unreadable=str(error))


def read_memory_text(path: str, text: str, scan: Scan = no_scan) -> MemoryFile:
    text = normalise(text)
    if text.count("\n") > MAX_MEMORY_FILE_LINES:
        problem = f"has more than {MAX_MEMORY_FILE_LINES:,} lines. Split it"
        return MemoryFile(path, content_hash(text), problem)
    page = outline(text)
    if page.gave_up_at:
        problem = (
            f"has a block with over {MAX_BLOCK_MARKUP:,} line breaks and Markdown signs, at or "
            f"after line {page.gave_up_at}. Link to logs and data, and do not paste them"
        )
        return MemoryFile(path, content_hash(text), problem)
    file = MemoryFile(path, content_hash(text))
    _read_sections(file, page)
    file.secrets = scan(text)
    file.malformed += _swallowed(path, page)
    for comment in page.comments:
        if comment.is_closed and "##" in comment.text:
            file.commented_out += _commented_out(path, comment)
    # The mark alone must not hide records from the check.
    if is_generated(text) and not (file.records or file.malformed or file.commented_out):
        return MemoryFile(path, file.version, is_generated=True, secrets=file.secrets)
    file.long_hashes = list(_by_line(LONG_HASH, text))
    file.conflict_lines = _conflicts(text, page)
    return file


def _read_sections(file: MemoryFile, page: Outline) -> None:
    starts = list(_section_starts(page.headings))
    ends = [heading.line - 1 for heading, _ in starts[1:]] + [len(page.lines)]
    for (heading, reading), end in zip(starts, ends, strict=True):
        lines, first = page.lines[heading.last_line : end], heading.last_line + 1
        if isinstance(reading, RecordHeading):
            body = read_body(lines, first, page.code_lines)
            file.records.append(read_record(reading, body, file.path, heading.line, end))
            continue
        if not reading and _has_record_fields(lines, first, page):
            reading = wrong_parts(heading.text) or _NO_HEADING
        text = "\n".join(lines).strip("\n")
        passage = Passage(file.path, max(heading.line, 1), end, heading.text, text, reading or "")
        if reading:
            file.malformed.append(passage)
        elif _paragraphs(text):
            file.legacy_entries.append(passage)
    titles = [heading.line for heading, _ in starts[1:2] if heading.level == 1]
    if file.records and titles:
        _drop_introduction(file, titles[0])


def _section_starts(
    headings: list[Heading],
) -> Iterator[tuple[Heading, RecordHeading | str | None]]:
    """Yield each heading that starts a section, parsed as a record's or with why it is none."""
    yield Heading(0, "", 0, 0), None
    record_level = 0
    for heading in headings:
        reading: RecordHeading | str | None
        try:
            reading = read_heading(heading.text, heading.level)
        except Unreadable as error:
            reading = str(error)
        # A `---` typed right under a statement makes a heading of it, which nobody meant.
        is_inside = record_level and (heading.level > record_level or heading.is_underlined)
        if reading or not is_inside:
            record_level = heading.level if reading else 0
            yield heading, reading


def _has_record_fields(lines: list[str], first: int, page: Outline) -> bool:
    matches = (
        FIELD_LINE.match(line)
        for number, line in enumerate(lines, first)
        if number not in page.code_lines
    )
    return len(RECORD_ONLY_KEYS & {field_name(match["key"]) for match in matches if match}) >= 2


def _paragraphs(text: str) -> list[str]:
    lines = ("" if RULE.fullmatch(line) else line.rstrip() for line in text.split("\n"))
    return [part for part in "\n".join(lines).split("\n\n") if part.strip()]


def _drop_introduction(file: MemoryFile, title_line: int) -> None:
    for index, entry in enumerate(file.legacy_entries[:2]):
        if entry.line == title_line and entry.title:
            rest = "\n\n".join(_paragraphs(entry.body)[1:])
            kept = [Passage(entry.path, entry.line, entry.last_line, entry.title, rest)]
            file.legacy_entries[index : index + 1] = kept if rest else []


def _holds_a_record(block: LiteralBlock) -> bool:
    return any(map(is_meant_as_record, _HEADING_LINE.findall(block.text)))


def _swallowed(path: str, page: Outline) -> Iterator[Passage]:
    for name, blocks in (("code fence", page.fences), ("comment", page.comments)):
        suspects = [block for block in blocks if not block.is_closed]
        # With one closing line missing, every later fence is inside out, and the last stays open.
        if suspects and name == "code fence" and not any(map(_holds_a_record, suspects)):
            suspects = [block for block in blocks if block.line < suspects[-1].line][-1:]
        for block in filter(_holds_a_record, suspects):
            last_line = block.line + block.text.rstrip("\n").count("\n")
            problem = f"a {name} opens here and is not closed, so it swallows the records after it"
            yield Passage(path, block.line, last_line, "", block.text, problem)


def _commented_out(path: str, comment: LiteralBlock) -> list[Record]:
    inner = MemoryFile(path)
    _read_sections(inner, outline(comment.text[:-3].replace("<!--", "").lstrip(" ")))
    for record in inner.records:
        record.line += comment.line - 1
        record.last_line += comment.line - 1
        record.field_lines = {}
    return inner.records


def _by_line(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, str]]:
    line, counted_to = 1, 0
    for match in pattern.finditer(text):
        line += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        yield line, match[0]


def _conflicts(text: str, page: Outline) -> list[int]:
    """List the lines where merge conflicts start, or end if their start has been removed."""
    lines, is_open = [], False
    for line, marker in _by_line(_CONFLICT, "\n" + text):
        if line not in page.code_lines:
            if "<" in marker or not is_open:
                lines.append(line)
            is_open = "<" in marker
    return lines
