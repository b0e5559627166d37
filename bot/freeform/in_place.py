"""Read a document where it lives: its entries, and the paths that it says are there."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from bot.contract.documents import Sort, lasting_name
from bot.contract.file_tags import is_generated, tagged_private
from bot.contract.limits import MAX_DOCUMENT_BYTES, size
from bot.contract.memory import Memory
from bot.contract.text import Unreadable, decode, normalise, unwrap
from bot.contract.values import Status
from bot.drift.files import Files
from bot.freeform.entries import Entry
from bot.freeform.matching import match_records
from bot.freeform.mentions import Mention, mentions_in
from bot.freeform.shapes import read_source
from bot.freeform.statuses import is_partial
from bot.freeform.tense import about_the_present

_QUOTED_AROUND = 100


@dataclass
class DocumentFile:
    path: str
    text: str = field(default="", repr=False)
    # Why it was not read. This continues a sentence about the file.
    problem: str = ""

    @classmethod
    def of(cls, path: str, data: bytes | None) -> "DocumentFile":
        if path.encode(errors="ignore").decode() != path:
            return cls(path, problem="has a name that is not UTF-8")
        if data is None:
            return cls(path, problem=f"is larger than {size(MAX_DOCUMENT_BYTES)}")
        try:
            text = normalise(decode(data))
        except Unreadable as error:
            return cls(path, problem=str(error))
        if is_generated(text):
            return cls(path)
        # A passage of it would be quoted without the tag that guards those records.
        if tagged_private(text):
            return cls(path, problem="is tagged as quoting private records")
        return cls(path, text)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def mentions(self) -> list[Mention]:
        return list(mentions_in(enumerate(self.lines, 1)))

    def words_around(self, mention: Mention) -> str:
        line, start = self.lines[mention.line - 1], max(mention.column - _QUOTED_AROUND, 0)
        end = mention.column + len(mention.written) + _QUOTED_AROUND
        return "…" * bool(start) + unwrap(line[start:end]) + "…" * (end < len(line))

    def entries(self, sort: Sort, memory: Memory, files: Files) -> dict[Entry, bool]:
        """Give each entry, and whether a record stands for it. Instructions are one entry."""
        source = read_source(self.path, self.text, "topic" if sort == "instruction" else None)
        name, origins = lasting_name(self.path), memory.source_files
        moved = {it for it in origins if not files.blob(it) and lasting_name(it) == name}
        imported = match_records(memory, [source], moved) if moved or self.path in origins else {}
        return {entry: entry in imported for entry in source.entries}

    def claims(
        self, mentions: Iterable[Mention], sort: Sort, memory: Memory, files: Files
    ) -> dict[Mention, Entry]:
        """Keep the mentions by which a standing entry says that a path is there."""
        standing = {
            number: entry
            for entry, is_imported in self.entries(sort, memory, files).items()
            if not is_imported and (sort == "instruction" or status_of(entry) == "current")
            for number in entry.numbers
        }
        candidates = [mention for mention in mentions if mention.line in standing]
        if not candidates:
            return {}
        document = standing[candidates[0].line].document
        return {it: standing[it.line] for it in about_the_present(candidates, document, sort)}


def status_of(entry: Entry) -> Status:
    """Give an entry's status by its own words. One that is not understood counts as current."""
    if any(not is_partial(successor) for successor in entry.said("superseded_by")):
        return "superseded"
    stated = entry.status()
    return (stated and stated.status) or "current"
