"""Choose what the index shows and fit it to a budget. `index_formats` renders it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from bot.contract.paths import scope_paths
from bot.contract.records import Record
from bot.contract.text import counted
from bot.views.query import concerns
from bot.views.snapshot import Snapshot, tag_for

Section = Literal["question", "disputed", "current", "past"]
# No entry is shorter, so a budget cannot hold more of them than this allows.
_SHORTEST_ENTRY_BYTES = 10
_HOW_TO_GET = {
    "budget": "to fit the budget. Raise `--budget`, narrow with `--path`, or run `onrecord list`",
    "elsewhere": "about other paths. Run `onrecord index` without `--path`",
    "no_path": "with no path in scope, which may apply here too. Run it without `--path`",
    "less_used": "reinforced fewer times than `index.reinforced_min`. Run `onrecord list`",
}


@dataclass(frozen=True, eq=False)
class Entry:
    snapshot: Snapshot
    record: Record
    section: Section


@dataclass(frozen=True, eq=False)
class OpenHandoff:
    number: int
    url: str
    updated: date
    is_public: bool
    title: str = field(repr=False)
    next_steps: Sequence[str] = field(repr=False)


@dataclass(frozen=True)
class Index:
    # The checkout that the command runs in comes last.
    snapshots: Sequence[Snapshot]
    entries: list[Entry]
    # None if the forge was not asked.
    handoffs: list[OpenHandoff] | None
    # Records, by the reason.
    left_out: Counter[str]
    handoffs_left_out: int = 0

    def section(self, name: Section) -> list[Entry]:
        return [entry for entry in self.entries if entry.section == name]

    @property
    def tag(self) -> str:
        private = (handoff.number for handoff in self.handoffs or () if not handoff.is_public)
        return tag_for((entry.record for entry in self.entries), private)

    @property
    def omissions(self) -> list[str]:
        """Say what is not shown, and how to get it."""
        lines = [
            f"{counted(count, 'record')} {how}."
            for reason, how in _HOW_TO_GET.items()
            if (count := self.left_out[reason])
        ]
        if self.handoffs_left_out:
            handoffs = counted(self.handoffs_left_out, "open handoff")
            lines.append(f"{handoffs} to fit the budget. Raise `--budget`.")
        if count := sum(len(snapshot.memory.legacy_entries) for snapshot in self.snapshots):
            entries = counted(count, "free-form entry", "free-form entries")
            lines.append(f"{entries}. `onrecord coverage` says which a record stands for.")
        return lines


def build_index(
    snapshots: Sequence[Snapshot],
    handoffs: list[OpenHandoff] | None = None,
    paths: Sequence[str] = (),
    *,
    with_past: bool = False,
) -> Index:
    entries, left_out = [], Counter[str]()
    least_uses = snapshots[-1].config.index.reinforced_min or 0
    for snapshot in snapshots:
        for record in snapshot.memory.records:
            entry = Entry(snapshot, record, _section(snapshot, record))
            if entry.section == "past" and not with_past:
                continue
            if paths and (reason := _why_not_here(entry, paths)):
                left_out[reason] += 1
            elif entry.section == "current" and len(set(record.reinforced)) < least_uses:
                left_out["less_used"] += 1
            else:
                entries.append(entry)
    return Index(snapshots, entries, handoffs, left_out)


def _section(snapshot: Snapshot, record: Record) -> Section:
    if not snapshot.memory.is_active(record):
        return "past"
    if record.kind == "open-question":
        return "question"
    return "disputed" if snapshot.memory.status(record) == "disputed" else "current"


def _why_not_here(entry: Entry, paths: Sequence[str]) -> str | None:
    memory, record = entry.snapshot.memory, entry.record
    questions = [record, *memory.questions_about(record)]
    # One side of a dispute is never shown without the other.
    dispute = [*questions, *(side for question in questions for side in memory.sides(question))]
    if any(concerns(party, paths) for party in dispute):
        return None
    if any(map(scope_paths, dispute)):
        return "elsewhere"
    return None if entry.section in ("question", "disputed") else "no_path"


def fit_to_budget(index: Index, budget: int, draw: Callable[[Index], str]) -> str:
    """Draw as much as fits in so many bytes. Open questions stay, even if they do not fit."""
    handoffs = index.handoffs or []
    optional: list[Entry | OpenHandoff] = [
        *index.section("disputed"),
        *handoffs,
        *sorted(index.section("current"), key=_priority, reverse=True),
        *index.section("past"),
    ]

    def drawn(count: int) -> str:
        dropped = set(optional[count:])
        entries = [entry for entry in index.entries if entry not in dropped]
        kept = [handoff for handoff in handoffs if handoff not in dropped]
        smaller = replace(
            index,
            entries=entries,
            handoffs=None if index.handoffs is None else kept,
            left_out=index.left_out + Counter(budget=len(index.entries) - len(entries)),
            handoffs_left_out=len(handoffs) - len(kept),
        )
        return draw(smaller)

    most = min(len(optional), budget // _SHORTEST_ENTRY_BYTES)
    # The whole needs no note of what was left out, so it can fit where one entry less does not.
    if most == len(optional) and size_of(whole := drawn(most)) <= budget:
        return whole
    fitting = bisect_right(range(most), budget, key=lambda count: size_of(drawn(count)))
    return drawn(max(fitting - 1, 0))


def size_of(text: str) -> int:
    """Count a text's bytes, with the line end that follows it."""
    return len(text.encode(errors="replace")) + 1


def _priority(entry: Entry) -> tuple[int, date]:
    record = entry.record
    return len(record.reinforced), record.last_checked or record.recorded_at or date.min
