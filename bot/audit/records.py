"""Find what is private in a text: records wherever they land, and copies of handoffs."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from bot.audit.detections import Detection, id_unless_secret, unread
from bot.audit.prefilter import may_hold_handoff, may_hold_private
from bot.audit.text_hashes import hash_parts, record_parts
from bot.audit.wrappings import Wrappings
from bot.contract.dates import DATE
from bot.contract.fields import FIELD_LINE, field_name
from bot.contract.file_tags import tagged_private
from bot.contract.handoff import NEXT_STEPS, STATE, read_handoff
from bot.contract.headings import is_meant_as_record
from bot.contract.ids import ID
from bot.contract.markdown import outline
from bot.contract.marks import MARKUP, prose_hash, unmarked
from bot.contract.memory_file import RECORD_ONLY_KEYS, MemoryFile, Passage, read_memory_text
from bot.contract.records import Record
from bot.contract.secrets import Secret
from bot.contract.text import content_hash, keyword, normalise, unwrap

# A detection comes with its line in the text that was given, or 0.
LocatedDetection = tuple[Detection, int]

_WRAPPED = re.compile(r"^(?:[ \t]*>|[-+]#| {4}|\t)|<!--|```|~~~|\\n|[^#\n]##", re.MULTILINE)
_RECORD_KEYS = RECORD_ONLY_KEYS | {"author", "sources", "scope"}
# A text of one line, such as a label's description, has the fields behind the heading. So have the
# steps of a remedy, whose values are all `…`.
_FIELD_IN_TITLE = re.compile(rf"\b(?:{'|'.join(_RECORD_KEYS)}):(?! …`)", re.IGNORECASE)
_MAX_DEPTH = 5

_STRING = r'"(?:[^"\\\n]++|\\.)*+"'
_FLAT_OBJECT = re.compile(rf'\{{\s*+(?=")(?:[^{{}}"]++|{_STRING})*+\}}')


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
    return Detection("quoted", id_unless_secret(item), content_hash("quoted", item))


def _in_layers(
    text: str, offset: int, fences_count: bool, depth: int, *, is_unescaped: bool = False
) -> Iterator[LocatedDetection]:
    if not may_hold_private(text.encode(errors="replace")):
        return
    file = read_memory_text("", text)
    if file.unreadable or depth > _MAX_DEPTH:
        why = "it is too dense, or quoted too deeply, to be read"
        yield unread("a text that may hold a record", why, file.version), offset + 1
        return
    # A list of headings, as a search gives, holds no record.
    filled = [record for record in file.records if record.field_lines or record.statement]
    yield from _private_records(filled, offset)
    for passage in file.malformed:
        if _is_surely_a_record(passage) and not _says_public(passage):
            yield _malformed(passage), offset + passage.line
    yield from _in_wrappings(text, offset, fences_count, depth, is_unescaped=is_unescaped)


def _in_wrappings(
    text: str, offset: int, fences_count: bool, depth: int, *, is_unescaped: bool = False
) -> Iterator[LocatedDetection]:
    wrappings = Wrappings(outline(text), fences_count=fences_count)
    shown = wrappings.without_examples(text)
    tagged = tagged_private(shown)
    yield from ((quoted_detection(item), 0) for item in tagged)
    # Unescaping runs several strings together, and `copies_in` has read each by itself.
    if not is_unescaped:
        yield from (
            (copy, 0) for copy in copies_in(shown, {item.split(":")[-1] for item in tagged})
        )
    in_place = chain(wrappings.blocks(), wrappings.margins(), wrappings.rendered(text))
    for inner_texts, is_run_together in (
        (in_place, is_unescaped),
        (wrappings.string_literals(), True),
    ):
        for line, inner in inner_texts:
            yield from _in_layers(
                inner, offset + line - 1, fences_count, depth + 1, is_unescaped=is_run_together
            )


def _private_records(records: list[Record], offset: int) -> Iterator[LocatedDetection]:
    for record in records:
        if not record.is_public:
            detection = Detection(
                "record",
                id_unless_secret(record.id),
                record.hash,
                part_hashes=hash_parts(record_parts(unmarked(record))),
                prose_hash=prose_hash(record),
                source_file=(record.source_file or "").strip("`").removeprefix("./"),
            )
            yield detection, offset + record.line


def _malformed(passage: Passage) -> Detection:
    detection = Detection("malformed-record", passage.hash[:8], passage.hash)
    if not MARKUP.search(passage.title):
        return detection
    # It may be a released record with a `<br>` at the end of each line.
    text = re.sub(rf"(?i){MARKUP.pattern}\n?", "\n", f"## {passage.title}\n{passage.body}")
    match read_memory_text("", text):
        case MemoryFile(records=[record], malformed=[], legacy_entries=[]):
            return replace(detection, prose_hash=prose_hash(record))
    return detection


def _fields(passage: Passage) -> list[tuple[str, str]]:
    matches = filter(None, map(FIELD_LINE.match, passage.body.split("\n")))
    return [(field_name(match["key"]), keyword(match["rest"])) for match in matches]


def _says_public(passage: Passage) -> bool:
    return {value for name, value in _fields(passage) if name == "visibility"} == {"public"}


def _is_surely_a_record(passage: Passage) -> bool:
    """Tell a malformed record from a changelog's dated heading or a manual's list of keys."""
    if passage.problem.startswith(("a code fence", "a comment")):
        return False  # What it swallowed is read by itself.
    fields, title = _fields(passage), passage.title
    names = {name for name, _ in fields}
    if is_meant_as_record(title):
        has_field = names & _RECORD_KEYS or _FIELD_IN_TITLE.search(title)
        if ("·" in title and has_field) or names & {"evidence_date", "rights_assumed"}:
            return True
    return ("visibility", "private") in fields or any(
        name == "evidence_date" and DATE.fullmatch(value) for name, value in fields
    )


def copies_in(text: str, tagged: Collection[str]) -> Iterator[Detection]:
    """Search a text and the JSON strings in it. A row that a tag names is reported by the tag."""
    if may_hold_handoff(text.encode(errors="replace")) and "\n" in text.strip():
        handoff = read_handoff(text)
        # A blank form says `private` too.
        is_filled = handoff.text(STATE) or handoff.text(NEXT_STEPS)
        if handoff.has_the_form and handoff.says_private and is_filled:
            yield Detection("handoff", handoff.hash[:8], handoff.hash)
    for row in _decoded(_FLAT_OBJECT.findall(text) if "recorded_at" in text else ()):
        name, statement = str(row.get("id")), str(row.get("statement") or "")
        is_record = ID.fullmatch(name) and statement and "recorded_at" in row
        if is_record and row.get("visibility") == "private" and name not in tagged:
            parts = hash_parts(map(unwrap, statement.split("\n\n")))
            hashed = content_hash("row", name, *parts)
            yield Detection("record", id_unless_secret(name), hashed, part_hashes=parts)
    for inner in _decoded([each for each in re.findall(_STRING, text) if "\\" in each]):
        yield from copies_in(inner, tagged)


def _decoded(literals: Collection[str]) -> Iterator[Any]:
    for literal in literals:
        if may_hold_private(literal.encode(errors="replace")):
            with suppress(ValueError, RecursionError):
                yield json.loads(literal)
