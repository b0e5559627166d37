"""Finding records that are not marked public: in a memory file, and wherever else they land."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from textwrap import dedent

from bot.audit.detections import Detection, unread
from bot.audit.prefilter import TAG, may_hold_private
from bot.audit.text_hashes import hash_parts, record_parts
from bot.contract.dates import DATE
from bot.contract.fields import FIELD_LINE, field_name
from bot.contract.file_tags import tagged_private
from bot.contract.headings import is_meant_as_record
from bot.contract.markdown import Outline, outline
from bot.contract.memory_file import RECORD_ONLY_KEYS, MemoryFile, Passage, read_memory_text
from bot.contract.records import Record
from bot.contract.secrets import Secret
from bot.contract.text import content_hash, keyword, normalise
from bot.scanner import scan

# A find, and its line in the text that was given.
LocatedDetection = tuple[Detection, int]

_QUOTE = re.compile(r"(?: {0,3}> ?)++")
_WRAPPED = re.compile(r"^(?:[ \t]*>|[-+]#| {4}|\t)|<!--|```|~~~|\\n|[^#\n]##", re.MULTILINE)
_ESCAPES = {"r": "", "n": "\n", "t": "\t", "u00b7": "·", '"': '"'}
# A string inside a string doubles the backslashes.
_ESCAPE = re.compile(rf"\\{{1,8}}({'|'.join(_ESCAPES)})")
_NEXT_LITERAL = re.compile(r"""(?<=\\n)["'],?\n *["']""")
_BEHIND_A_MARGIN = re.compile(r"(.{1,200}?)(?<!#)#{2,4} (.*)")
_RECORD_KEYS = RECORD_ONLY_KEYS | {"author", "sources", "scope"}
_MAX_DEPTH = 5
_SHORTEST_CREDENTIAL = 20


def in_text(text: str, *, fences_count: bool) -> Iterator[LocatedDetection]:
    """Find private records in any text but a memory file.

    `fences_count` is false where a code fence holds an example.
    """
    return _in_layers(normalise(text), 0, fences_count, 0)


def in_memory(text: str) -> Iterator[LocatedDetection]:
    """Find what is private in a memory file, except secrets, which are scanned for in bulk."""
    text = normalise(text)
    file = read_memory_text("", text)
    if file.unreadable:
        yield (
            Detection(
                "unreadable-file", file.version[:8], file.version, why=f"it {file.unreadable}"
            ),
            1,
        )
    yield from in_memory_file(file)
    if _WRAPPED.search(text):
        yield from _in_wrappings(text, 0, False, 0)


def in_memory_file(file: MemoryFile) -> Iterator[LocatedDetection]:
    yield from _private_records(file.records + file.commented_out, 0)
    for passage in file.legacy_entries:
        yield Detection("legacy-entry", passage.hash[:8], passage.hash), passage.line
    for passage in file.malformed:
        if not _says_public(passage):
            yield _malformed(passage), passage.line
    yield from ((secret_detection(secret), secret.line) for secret in file.secrets)


def secret_detection(secret: Secret) -> Detection:
    return Detection("secret", secret.kind, secret.hash)


def quoted_detection(item: str) -> Detection:
    return Detection("quoted", _id_unless_secret(item), content_hash("quoted", item))


def _in_layers(
    text: str, offset: int, fences_count: bool, depth: int
) -> Iterator[LocatedDetection]:
    if not may_hold_private(text.encode()):
        return
    file = read_memory_text("", text)
    if file.unreadable or depth > _MAX_DEPTH:
        why = "it is too dense, or quoted too deeply, to be read"
        yield unread("a text that may hold a record", why, file.version), offset + 1
        return
    yield from _private_records(file.records, offset)
    for passage in file.malformed:
        if _is_surely_a_record(passage) and not _says_public(passage):
            yield _malformed(passage), offset + passage.line
    yield from _in_wrappings(text, offset, fences_count, depth)


def _in_wrappings(
    text: str, offset: int, fences_count: bool, depth: int
) -> Iterator[LocatedDetection]:
    page = outline(text)
    fenced = {
        number: fence.line
        for fence in page.fences
        for number in range(fence.line, fence.line + fence.text.rstrip("\n").count("\n") + 1)
    }
    if TAG in text:
        lines = enumerate(text.split("\n"), 1)
        shown = "\n".join(line for number, line in lines if fences_count or number not in fenced)
        yield from ((quoted_detection(item), 0) for item in tagged_private(shown))
    for line, inner in chain(_unwrapped(page, fenced, fences_count), _in_margins(page, fenced)):
        yield from _in_layers(inner, offset + line - 1, fences_count, depth + 1)


def _unwrapped(
    page: Outline, fenced: dict[int, int], fences_count: bool
) -> Iterator[tuple[int, str]]:
    """Extract the text in comments, fences, quotes, indents, patches and string literals.

    Each comes with the number of its first line.
    """
    for comment in page.comments:
        yield comment.line, comment.text.removesuffix("-->").replace("<!--", "").lstrip(" ")
    for fence in page.fences:
        lines = fence.text.rstrip("\n").split("\n")[1 : -1 if fence.is_closed else None]
        if fences_count or not fence.is_closed or _is_an_underline(page, fence.line):
            yield fence.line + 1, dedent("\n".join(lines))

    def wrapping(numbered: tuple[int, str]) -> str:
        number, line = numbered
        # A fence may stand in a quote, or show one.
        if _QUOTE.match(page.lines[fenced.get(number, number) - 1]):
            return ">"
        if number in fenced:
            return ""
        if number in page.code_lines:
            return "indent"
        return "\\n" if "\\n" in line else line[:1] if line[:1] in ("+", "-") else ""

    for kind, run in groupby(enumerate(page.lines, 1), wrapping):
        numbered = list(run)
        first, lines = numbered[0][0], [line for _, line in numbered]
        if kind == ">":
            yield first, "\n".join(_QUOTE.sub("", line, count=1) for line in lines)
        elif kind == "indent":
            yield first, dedent("\n".join(lines))
        elif kind == "\\n":
            yield first, _unescaped("\n".join(lines))
        elif kind and any(line[1:2] == "#" for line in lines):
            yield first, "\n".join(line[1:] for line in lines)


def _is_an_underline(page: Outline, number: int) -> bool:
    """Tell whether a fence-like line underlines a title, as in reStructuredText."""
    title = page.lines[number - 2].strip() if number > 1 else ""
    line = page.lines[number - 1].strip()
    return len(set(line)) == 1 and len(title) <= len(line) and any(map(str.isalnum, title))


def _in_margins(page: Outline, fenced: dict[int, int]) -> Iterator[tuple[int, str]]:
    """Extract records whose lines share a prefix: a line number, a time or a comment sign."""
    lines, end = page.lines, 0
    for start, line in enumerate(lines):
        if start < end or "## " not in line or "\\n" in line or start + 1 in fenced:
            continue
        heading = _BEHIND_A_MARGIN.match(line)
        if not (heading and is_meant_as_record(heading[2])):
            continue
        if not heading[1].strip(" \t>") or heading[1] in ("+", "-"):
            continue  # Indents, quotes and patches have been undone already.
        margin, inner, end = _margin_like(heading[1]), [], start
        while end < len(lines) and (match := margin.match(lines[end])):
            inner.append(lines[end][match.end() :])
            end += 1
        # A list of headings, as a search gives, holds no record.
        fields = filter(None, map(FIELD_LINE.match, inner))
        if any(field_name(field["key"]) in _RECORD_KEYS for field in fields):
            yield start + 1, "\n".join(inner)


def _margin_like(margin: str) -> re.Pattern[str]:
    def loosely(part: str) -> str:
        # Grep writes `:` beside the line that matches, and `-` beside those around it.
        return r"\d++" if part.isdecimal() else "[:-]" if part in ":-" else re.escape(part)

    parts = re.findall(r"\d+|\S", margin)
    return re.compile("".join(rf"\s*+{loosely(part)}" for part in parts) + r"\s?|$")


def _unescaped(text: str) -> str:
    text = _ESCAPE.sub(lambda escape: _ESCAPES[escape[1]], _NEXT_LITERAL.sub("", text))
    return re.sub(r"""["'](?=[\d \t]{0,12}#{2,4} )""", "\n", text)


def _private_records(records: list[Record], offset: int) -> Iterator[LocatedDetection]:
    for record in records:
        if not record.is_public:
            detection = Detection(
                "record",
                _id_unless_secret(record.id),
                record.hash,
                part_hashes=hash_parts(record_parts(record)),
                source_file=(record.source_file or "").strip("`").removeprefix("./"),
            )
            yield detection, offset + record.line


def _id_unless_secret(record_id: str) -> str:
    """Hide an id that is really a token, since ids are stored and shown."""
    is_secret = len(record_id) >= _SHORTEST_CREDENTIAL and scan(record_id)
    return f"hidden-{content_hash(record_id)[:8]}" if is_secret else record_id


def _malformed(passage: Passage) -> Detection:
    return Detection("malformed-record", passage.hash[:8], passage.hash)


def _fields(passage: Passage) -> list[tuple[str, str]]:
    matches = filter(None, map(FIELD_LINE.match, passage.body.split("\n")))
    return [(field_name(match["key"]), keyword(match["rest"])) for match in matches]


def _says_public(passage: Passage) -> bool:
    return {value for name, value in _fields(passage) if name == "visibility"} == {"public"}


def _is_surely_a_record(passage: Passage) -> bool:
    """Tell a malformed record from a changelog's dated heading or a manual's list of keys."""
    if passage.problem.startswith(("a code fence", "a comment")):
        return False  # What it swallowed is read by itself.
    fields = _fields(passage)
    if is_meant_as_record(passage.title):
        return "·" in passage.title or any(name in _RECORD_KEYS for name, _ in fields)
    return ("visibility", "private") in fields or any(
        name == "evidence_date" and DATE.fullmatch(value) for name, value in fields
    )
