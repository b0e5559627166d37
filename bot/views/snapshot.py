"""Hold a memory as of one commit and one day. Every view of records is built from that."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from bot.contract.config import Config
from bot.contract.evidence import PinDrift, has_drifted, path_pins
from bot.contract.file_tags import private_tag, tagged_id
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.shared import is_about_another_repository
from bot.contract.text import code
from bot.contract.values import READERS
from bot.views.results import LEGEND


@dataclass(frozen=True)
class SharedCopy:
    """This says where a shared memory was fetched from, and when."""

    repository: str
    # This continues a sentence about the shared memory.
    problem: str = ""
    # None if there is no copy that can be read.
    fetched_at: datetime | None = None
    age: str = ""
    # The names by which a scope can mean the repository that reads it.
    read_from: Sequence[str] = ()


def no_drift(records: Sequence[Record]) -> Mapping[str, Sequence[PinDrift]]:
    return {}


@dataclass(frozen=True)
class Snapshot:
    memory: Memory
    config: Config
    today: date
    commit: str | None = None
    # Whether the memory files differ from the commit's.
    is_modified: bool = False
    # Set for a shared memory, or a checkout other than the one that the command runs in.
    name: str = ""
    # Gives the states of at least these records' pins, by the records' keys. It keeps its answers.
    drift: Callable[[Sequence[Record]], Mapping[str, Sequence[PinDrift]]] = no_drift
    shared: SharedCopy | None = None
    # Whether the private records have been left out.
    is_public_view: bool = False

    @property
    def origin(self) -> str:
        if self.shared and not self.commit:
            return "no commit (not read)"
        if self.shared and self.commit:
            return f"commit {self.commit[:12]}, fetched {self.shared.age}"
        if self.commit is None:
            return "files that are in no commit"
        return f"commit {self.commit[:12]}" + " with uncommitted changes" * self.is_modified

    @property
    def absence(self) -> str:
        """Say that there is no memory file, which may be because this is the wrong folder."""
        patterns = ", ".join(self.config.memory)
        return "" if self.memory.files else f"No memory file was found at {patterns}."

    @property
    def problem(self) -> str:
        """Say what is wrong with a shared memory, if anything is."""
        if not (self.shared and self.shared.problem):
            return ""
        name = f"{code(self.name)} ({code(self.shared.repository)})"
        return f"The shared memory {name} {self.shared.problem}."

    def origin_json(self) -> dict[str, object]:
        if not self.shared:
            return {"commit": self.commit, "uncommitted": self.is_modified or self.commit is None}
        return {
            "commit": self.commit,
            "uncommitted": False,
            "repository": self.shared.repository,
            "fetched_at": self.shared.fetched_at and self.shared.fetched_at.isoformat(),
            "problem": self.problem or None,
        }

    def id_of(self, record: Record) -> str:
        """Give an id as views show it and as sources cite it, such as `D-1` or `team:D-1`."""
        return tagged_id(record.id, self.name)

    def is_about_another_repository(self, record: Record) -> bool:
        return bool(self.shared and is_about_another_repository(record, self.shared.read_from))

    def is_unexamined(self, record: Record) -> bool:
        return self.memory.is_unexamined(record, self.today, self.config.unexamined_after_days)

    def pin_states(self, record: Record) -> Sequence[PinDrift]:
        return self.drift([record]).get(record.key, ()) if path_pins(record) else ()

    def marks(self, record: Record) -> list[str]:
        applies = (
            has_drifted(self.pin_states(record)),
            self.is_unexamined(record),
            not self.memory.is_complete(record),
            record.sources is not None and record.sources.is_opinion,
            record.rights_assumed == "member",
            self.memory.is_due(record, self.today),
            record.kind == "proposal",
        )
        return [mark for mark, is_so in zip(LEGEND, applies, strict=True) if is_so]

    def value(self, record: Record, name: str) -> str | list[str] | None:
        """Give a field as views show it, with the status and visibility that are in effect."""
        if name == "status":
            return self.memory.status(record)
        if name == "visibility":
            return record.visibility or "private"
        if name == "superseded_by":
            named = [*self.memory.successors(record), *self.memory.named(record.superseded_by)]
            return list(dict.fromkeys(successor.id for successor in named))
        value = getattr(record, name)
        if isinstance(value, tuple):
            return list(map(str, value))
        if value:
            return str(value)
        # A name without `(human)` or `(agent)` still tells a reader whom to ask.
        return record.text_of(name) if name == "author" and name in record.invalid else None

    def as_json(self, record: Record) -> dict[str, object]:
        names = ("id", "kind", "status", "recorded_at", "statement", *READERS)
        fields: dict[str, object] = {name: self.value(record, name) for name in names}
        return fields | {
            "descriptor": record.summary,
            "complete": self.memory.is_complete(record),
            "unexamined": self.is_unexamined(record),
            "drifted": has_drifted(self.pin_states(record)),
            "marks": self.marks(record),
            "due": self.memory.is_due(record, self.today),
            "checkout": self.name or None,
            "path": record.path,
            "line": record.line,
        }


class Row(NamedTuple):
    snapshot: Snapshot
    record: Record


def origins(snapshots: Sequence[Snapshot]) -> list[str]:
    return [f"{code(s.name)} at {s.origin}" if s.name else s.origin for s in snapshots]


def absence(snapshots: Sequence[Snapshot]) -> str:
    """Say that there is no memory file, unless the checkout only reads a shared memory."""
    return "" if any(each.shared for each in snapshots) else snapshots[-1].absence


def unread(snapshots: Sequence[Snapshot]) -> list[str]:
    return list(filter(None, [absence(snapshots), *(each.problem for each in snapshots)]))


def origins_json(snapshots: Sequence[Snapshot]) -> dict[str, object]:
    """Describe the last snapshot, which is the checkout's own, and the others under `also`."""
    others = [{"checkout": each.name, **each.origin_json()} for each in snapshots[:-1]]
    return {**snapshots[-1].origin_json(), "also": others}


def tag_for(rows: Iterable[Row], handoffs: Iterable[int] = ()) -> str:
    """Write the tag for the private ones among these, or nothing if all are public."""
    ids = (snapshot.id_of(record) for snapshot, record in rows if not record.is_public)
    return private_tag(dict.fromkeys(ids), handoffs)
