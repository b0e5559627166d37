"""Read any file for the audit as a stream: text as it is, and archives member by member."""

import codecs
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain

from bot.audit import limits
from bot.audit.archives import PastLimit, Unpacker, with_head
from bot.audit.detections import Detection, unread
from bot.audit.prefilter import UTF16, is_archive, is_git_bundle, may_hold_private
from bot.audit.records import LocatedDetection, in_text
from bot.contract.limits import size
from bot.contract.text import content_hash

# The Markdown parser takes a hundred times the room of its text, so a long text is sliced.
_SLICE_BYTES = 2**19
# A slice ends where it is least likely to part a record from its fields.
_SLICE_ENDS = [
    re.compile(end)
    for end in (rb"\n(?=## )", rb"\n\r?\n", rb".(?=<w:p[ >]|<h\d)", rb'.(?=\{\s*")', rb"\n")
]
# A word processor may split any word with tags, where the prefilter would not know it.
_DOCUMENT = re.compile(rb"<w:(?:document|comments|footnotes)\b|<office:document")
_RUN_TAG = re.compile(rb"</?(?:w:(?!(?:p|br|numPr|pStyle)\b)|text:span)[^<>]*>")


def too_large() -> str:
    return f"it is larger than {size(limits.MAX_FILE_BYTES)}"


def in_file(chunks: Iterable[bytes], what: str, version: str) -> Iterator[LocatedDetection]:
    """Find private material in a file. `what` and `version` name it if a part is unreadable."""
    source, unpacker = _limited(chunks), Unpacker()
    try:
        for text, lines_above in _texts_in(source, unpacker, 0):
            if may_hold_private(text):
                for found, line in in_text(text.decode(errors="replace"), fences_count=False):
                    yield found, 0 if lines_above is None else line and lines_above + line
        # A download shows only at its end that it was whole.
        deque(source, maxlen=0)
    except PastLimit as error:
        unpacker.problem = str(error)
    if unpacker.problem:
        yield unread(what, unpacker.problem, version), 0
    elif unpacker.remark:
        hashed = content_hash("not-inspected", what, version)
        yield Detection("not-inspected", what, hashed, why=unpacker.remark), 0


def text_in(data: bytes) -> str:
    """Give the text of a file that `in_file` could read, and of its members."""
    texts = (text for text, _ in _texts_in(iter([data]), Unpacker(), 0) if b"\0" not in text)
    return "".join(text.decode(errors="replace") for text in texts)


def _limited(chunks: Iterable[bytes]) -> Iterator[bytes]:
    count = 0
    for chunk in chunks:
        if (count := count + len(chunk)) > limits.MAX_FILE_BYTES:
            raise PastLimit(too_large())
        yield chunk


def _texts_in(
    chunks: Iterator[bytes], unpacker: Unpacker, depth: int
) -> Iterator[tuple[bytes, int | None]]:
    """Yield each slice of text, and how many lines are above it unless it is in an archive."""
    head, chunks = with_head(chunks)
    if is_git_bundle(head):
        unpacker.remark = "a git bundle"
    elif not is_archive(head):
        yield from _plain_texts(head, chunks)
    elif depth >= limits.MAX_NESTING:
        unpacker.problem = f"its archives are nested more than {limits.MAX_NESTING} deep"
    else:
        for member in unpacker.members(head, chunks):
            yield from ((text, None) for text, _ in _texts_in(member, unpacker, depth + 1))


def _plain_texts(head: bytes, chunks: Iterator[bytes]) -> Iterator[tuple[bytes, int]]:
    if head.startswith(UTF16):
        chunks = (text.encode() for text in codecs.iterdecode(chunks, "utf-16", "replace"))
    is_document, lines = _DOCUMENT.search(head, 0, 512), 0
    for part in _slices(chunks):
        yield _RUN_TAG.sub(b"", part) if is_document else part, lines
        lines += part.count(b"\n")


def _slices(chunks: Iterator[bytes]) -> Iterator[bytes]:
    rest = bytearray()
    for chunk in chain(chunks, [None]):
        rest += chunk or b""
        while len(rest) > (_SLICE_BYTES if chunk is None else 2 * _SLICE_BYTES):
            found = (each.search(rest, _SLICE_BYTES, 2 * _SLICE_BYTES) for each in _SLICE_ENDS)
            end = next((match.end() for match in found if match), 2 * _SLICE_BYTES)
            yield bytes(rest[:end])
            del rest[:end]
    yield bytes(rest)
