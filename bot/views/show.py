"""Render one record with its related records and its history, for `onrecord show`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

from bot.contract.file_tags import tagged_id
from bot.contract.records import Record
from bot.contract.text import printable
from bot.contract.values import LINKS, READERS
from bot.views.drift import DriftedPin
from bot.views.results import LEGEND, tag_json
from bot.views.snapshot import Row, Snapshot, origins, tag_for
from bot.views.tables import shortened

_MOST_LINES = 100


@dataclass(frozen=True)
class HistoryEntry:
    # None for a change that has not been committed.
    commit: str | None
    change: str
    date: str | None = None
    author: str | None = None
    subject: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class RecordHistory:
    events: Sequence[HistoryEntry]
    # The clone is shallow, so the first event may not be the first.
    is_partial: bool


@dataclass(frozen=True)
class RecordDetails:
    snapshot: Snapshot
    record: Record
    # None in a public view: commits tell of private records and of earlier, private wording.
    history: RecordHistory | None
    drift: Sequence[DriftedPin] = ()

    @cached_property
    def relatives(self) -> dict[str, list[Record]]:
        memory, record = self.snapshot.memory, self.record
        return {
            "replaces": _reachable(record, memory.predecessors),
            "replaced_by": _reachable(record, memory.successors),
            "sides": memory.sides(record),
            "disputed_in": memory.questions_about(record) if memory.is_active(record) else [],
        }

    @property
    def _tag(self) -> str:
        records = [self.record, *(r for group in self.relatives.values() for r in group)]
        return tag_for(Row(self.snapshot, record) for record in records)

    @property
    def _file_hash(self) -> str:
        return next(f.version for f in self.snapshot.memory.files if f.path == self.record.path)

    def as_json(self) -> dict[str, object]:
        describe, history = self.snapshot.as_json, self.history
        return {
            **self.snapshot.origin_json(),
            "record": describe(self.record) | {"file_hash": self._file_hash},
            **{name: list(map(describe, group)) for name, group in self.relatives.items()},
            "drift": [pin.as_json() | {"difference": pin.difference} for pin in self.drift],
            "history": list(map(asdict, history.events)) if history else None,
            "history_is_partial": history.is_partial if history else None,
            **tag_json(self._tag),
        }

    def text(self) -> str:
        record = self.record
        sections = [
            [self._title(record), *self._fields()],
            [f"  {line}" for line in record.statement.expandtabs(4).split("\n")],
            [f"{mark}: {LEGEND[mark]}." for mark in self.snapshot.marks(record)],
            *map(_difference, self.drift),
            *(self._group(name, group) for name, group in self.relatives.items() if group),
            self._history(),
            [
                f"{record.path}:{record.line}, from {origins([self.snapshot])[0]}.",
                f"File hash: {self._file_hash}",
            ],
        ]
        blocks = ("\n".join(printable(line).rstrip() for line in lines) for lines in sections)
        return "\n\n".join(filter(None, [*blocks, self._tag]))

    def _title(self, record: Record) -> str:
        status = self.snapshot.memory.status(record)
        name = self.snapshot.id_of(record)
        return f"{name}  {record.kind}, {status}, recorded {record.recorded_at or '?'}"

    def _fields(self) -> list[str]:
        record, lines = self.record, []
        for name in READERS:
            value = self.snapshot.value(record, name)
            if name in LINKS and isinstance(value, list):
                value = [tagged_id(linked, self.snapshot.name) for linked in value]
            if name in record.invalid and not value:
                value = f"{record.text_of(name)} (cannot be read)"
            if value or name in record.absent:
                text = ", ".join(value) if isinstance(value, list) else value
                lines.append(f"  {name:16}{text or '(absent)'}")
        return lines + [f"  {line.name:15} {line.text}" for line in record.unknown_fields]

    def _group(self, name: str, records: list[Record]) -> list[str]:
        lines = (f"  {self._title(record)}: {shortened(record.summary)}" for record in records)
        return [f"{name.replace('_', ' ').capitalize()}:", *lines]

    def _history(self) -> list[str]:
        if not (self.history and self.history.events):
            return []
        lines = [
            f"  {event.date}  {event.commit[:12]}  {event.change} ({event.author}: {event.subject})"
            if event.commit
            else f"  not committed: {event.change}"
            for event in self.history.events
        ]
        is_partial = self.history.is_partial
        return [
            "History, as far as this shallow clone has it:" if is_partial else "History:",
            *lines,
        ]


def _difference(pin: DriftedPin) -> list[str]:
    lines = pin.difference.expandtabs(4).splitlines()
    more = [f"… and {len(lines) - _MOST_LINES:,} more lines"] if lines[_MOST_LINES:] else []
    return [pin.text(), *(f"  {line}" for line in [*lines[:_MOST_LINES], *more])]


def _reachable(start: Record, neighbours: Callable[[Record], list[Record]]) -> list[Record]:
    """List the records reachable from this one, nearest first."""
    found, seen = [start], {start}
    for record in found:
        fresh = [other for other in dict.fromkeys(neighbours(record)) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found[1:]
