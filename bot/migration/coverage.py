"""Which free-form entries a record now stands for, and which files can go."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bot.contract.memory import ACTIVE, Memory
from bot.contract.memory_file import read_memory_text
from bot.local.checkout import Checkout
from bot.migration.entries import Entry
from bot.migration.plan import standing_of
from bot.migration.sources import Cover, find_covers, imported_files, read_sources

State = Literal["covered", "differs", "uncovered"]


@dataclass(frozen=True)
class EntryCoverage:
    line: int
    state: State
    record: str | None


@dataclass(frozen=True)
class FileCoverage:
    path: str
    entries: list[EntryCoverage]
    holds_records: bool

    @property
    def covered(self) -> int:
        return sum(entry.state == "covered" for entry in self.entries)

    @property
    def can_be_retired(self) -> bool:
        return self.covered == len(self.entries) and not self.holds_records


def coverage_of(checkout: Checkout, paths: Sequence[Path]) -> list[FileCoverage]:
    """Of these, or else of the memory files with free-form text and all that was imported."""
    memory = checkout.memory()
    names = [file.path for file in memory.files if file.legacy_entries or file.unreadable]
    usual = (checkout.root / name for name in (*names, *imported_files(checkout, memory)))
    # A record can name any path, and naming one is no reason to open it.
    inside = (path for path in usual if path.resolve().is_relative_to(checkout.root))
    sources = read_sources(checkout, paths or inside)
    covers = find_covers(checkout, memory, sources)
    return [
        FileCoverage(
            source.path,
            [_coverage(memory, entry, covers.get(entry)) for entry in source.entries],
            holds_records=bool(read_memory_text(source.path, source.text).records),
        )
        for source in sources
        if source.entries
    ]


def _coverage(memory: Memory, entry: Entry, cover: Cover | None) -> EntryCoverage:
    if cover is None:
        return EntryCoverage(entry.line, "uncovered", None)
    standing = standing_of(entry)
    has_ended = standing is not None and standing.status not in ACTIVE
    differs = cover.differs or (has_ended and memory.is_active(cover.record))
    return EntryCoverage(entry.line, "differs" if differs else "covered", cover.record.id)
