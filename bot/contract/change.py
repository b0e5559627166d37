"""Describe a change to the memory. Records are compared by id, never line by line."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile
from bot.contract.records import Record
from bot.contract.rewrites import rewritten_fields
from bot.contract.text import content_hash
from bot.contract.values import Status


@dataclass(frozen=True)
class Change:
    # At the merge base, at the head, and at the base branch's tip.
    before: Memory
    after: Memory
    tip: Memory
    # The new ids that its findings have suggested so far, so that no two suggest the same.
    suggested_ids: list[str] = field(default_factory=list, compare=False)

    @property
    def base_has_moved(self) -> bool:
        return _versions(self.tip) != _versions(self.before)

    @cached_property
    def merged(self) -> Memory:
        """Build the memory that the base branch would hold after the merge."""
        if not self.base_has_moved:
            return self.after
        # The tip's come first, so that a duplicate id is blamed on the change.
        arrived = [r for r in self.tip.records if self._arrived_meanwhile(r)]
        files = [replace(file, records=list(self._merged(file))) for file in self.after.files]
        return Memory([MemoryFile("", records=arrived), *files]).sharing(self.after.shared.names)

    def sharing(self, names: Collection[str]) -> "Change":
        if not names:
            return self
        return Change(
            self.before.sharing(names), self.after.sharing(names), self.tip.sharing(names)
        )

    def _arrived_meanwhile(self, record: Record) -> bool:
        own = self.after.get(record.key)
        # The same record on both sides was cherry-picked or squashed in, and is no collision.
        # In two files, though, the merge would keep both.
        is_shared = (
            own is not None
            and (own.path, own.is_public) == (record.path, record.is_public)
            and not (
                rewritten_fields(record, own, self.tip)
                and rewritten_fields(own, record, self.after)
            )
        )
        return self.before.get(record.key) is None and not is_shared

    def _merged(self, file: MemoryFile) -> Iterator[Record]:
        for record in file.records:
            old = self.before.get(record.key)
            if old is None or self.after.get(record.key) is not record or not _same(old, record):
                yield record
            elif latest := self.tip.get(record.key):
                yield record if _same(latest, record) else _in_place_of(record, latest)

    @cached_property
    def added(self) -> list[Record]:
        return [record for record in self.after.records if self.before.get(record.key) is None]

    @cached_property
    def pairs(self) -> list[tuple[Record, Record | None]]:
        """Pair each record at the merge base with what has become of it."""
        namesakes: dict[str, list[Record]] = defaultdict(list)
        for record in self.after.records:
            namesakes[record.key].append(record)
        shared = {r.key for r in self.before.records if self.before.get(r.key) is not r}
        # Mending a duplicate id gives one of its records another.
        renamed = {statement_hash(record): record for record in self.added} if shared else {}
        pairs: list[tuple[Record, Record | None]] = []
        for old in self.before.records:
            found = namesakes[old.key]
            if len(found) > 1 or old.key in shared:
                alike = [
                    new for new in found if statement_hash(new) == statement_hash(old)
                ] or found
                found = [new for new in alike if new.hash == old.hash] or alike
            is_kept = bool(found) and found[0].hash == old.hash
            if old.key in shared and not is_kept and statement_hash(old) in renamed:
                found = [renamed[statement_hash(old)]]
            pairs.append((old, found[0] if found else None))
        return pairs

    @property
    def newly_sourced(self) -> list[Record]:
        """List the records whose pins nobody has looked up yet."""
        filled = (new for old, new in self.pairs if new and not self.before.has_sources(old))
        return [*self.added, *filled]

    def became(self, status: Status) -> list[Record]:
        return [
            record
            for record in self.merged.records
            if self.merged.status(record) == status
            and (old := self.tip.get(record.key)) is not None
            and self.tip.status(old) != status
        ]


def _versions(memory: Memory) -> dict[str, str]:
    return {file.path: file.version for file in memory.files}


def _same(one: Record, other: Record) -> bool:
    marks = [(record.written_status, record.superseded_by) for record in (one, other)]
    return one is other or (marks[0] == marks[1] and one.hash == other.hash)


def _in_place_of(own: Record, latest: Record) -> Record:
    """Give the tip's version of a record the head's lines, where findings and fixes point."""
    place = ("path", "line", "statement_line", "last_line", "field_lines")
    return replace(latest, **{name: getattr(own, name) for name in place})


def statement_hash(record: Record) -> str:
    """Hash what makes two records the same one, whatever their ids and statuses."""
    return content_hash(*map(record.text_of, ("kind", "recorded_at", "statement")))
