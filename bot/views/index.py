"""Choose what the index shows and fit it to a budget. `index_formats` renders it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, partial
from itertools import filterfalse
from typing import Literal

from bot.contract.evidence import cited_paths, not_compared
from bot.contract.memory import Memory
from bot.contract.paths import concerns, is_project_wide, scope_paths
from bot.contract.records import Record
from bot.contract.text import counted
from bot.search.index import SearchEntry
from bot.search.records import entry_of
from bot.views.documents import DocumentEntry
from bot.views.handoffs import HandoffList, HandoffView
from bot.views.snapshot import Row, Snapshot, tag_for

Section = Literal["question", "disputed", "current", "past"]
# No entry is shorter, so a budget cannot hold more of them than this allows.
_SHORTEST_ENTRY_BYTES = 10
# In a cold start, so many handoffs rank above the questions, and the rest below the disputes.
_LEADING_HANDOFFS = 3
_HOW_TO_GET = {
    "budget": "to fit the budget. Raise `--budget`, narrow with `--path`, or run `onrecord list`",
    "elsewhere": "about other paths. Run `onrecord index` without `--path`",
    "unchanged": "about code that has not changed. Run `onrecord index` without `--base`",
    "no_path": "with no path in scope, which may apply here too. Run it without `--path`",
    "other_repository": "of a shared memory, about other repositories",
    "less_used": "reinforced fewer times than `index.reinforced_min`. Run `onrecord list`",
}


@dataclass(frozen=True, eq=False)
class ListedRecord:
    snapshot: Snapshot
    record: Record
    section: Section


_Listed = ListedRecord | HandoffView | DocumentEntry


@dataclass(frozen=True)
class Start:
    """This makes an index a session's cold start, in which handoffs come first and in detail."""

    branch: str | None
    # What could not be read, a line each.
    problems: Sequence[str]
    # The ids of what is closest to the work at hand, best first. These are shown apart.
    closest: Sequence[str] = ()
    # A longer run of the same order, which is dropped after the other current records.
    favoured: Sequence[str] = ()


@dataclass(frozen=True)
class Index:
    # The checkout that the command runs in comes last.
    snapshots: Sequence[Snapshot]
    entries: list[ListedRecord]
    # None if the forge was not asked.
    handoffs: HandoffList | None
    # Records, by the reason.
    left_out: Counter[str]
    handoffs_left_out: int = 0
    questions_left_out: int = 0
    start: Start | None = None
    documents: Sequence[DocumentEntry] = ()
    documents_left_out: int = 0

    @property
    def open_handoffs(self) -> list[HandoffView]:
        return self.handoffs.handoffs if self.handoffs else []

    def section(self, name: Section) -> list[ListedRecord]:
        return [entry for entry in self.entries if entry.section == name]

    def named(self, ids: Sequence[str]) -> list[ListedRecord | DocumentEntry]:
        """List those of these that are in the index, in order. A document goes by its place."""
        by_id: dict[str, ListedRecord | DocumentEntry] = {it.place: it for it in self.documents}
        by_id |= {entry.snapshot.id_of(entry.record): entry for entry in self.entries if ids}
        return [by_id[each] for each in ids if each in by_id]

    @property
    def tag(self) -> str:
        private = (handoff.number for handoff in self.open_handoffs if not handoff.is_public)
        return tag_for((Row(entry.snapshot, entry.record) for entry in self.entries), private)

    @property
    def omissions(self) -> list[str]:
        """Say what is not shown, and how to get it."""
        lines = [
            f"{counted(count, 'record')} {how}."
            for reason, how in _HOW_TO_GET.items()
            if (count := self.left_out[reason])
        ]
        if self.documents_left_out:
            documents = counted(self.documents_left_out, "entry", "entries")
            lines.append(f"{documents} of documents. `onrecord search` finds those for a task.")
        if self.handoffs_left_out:
            handoffs = counted(self.handoffs_left_out, "open handoff")
            lines.append(f"{handoffs} to fit the budget. Run `onrecord handoff list`.")
        if self.questions_left_out:
            questions = counted(self.questions_left_out, "open question")
            lines.append(
                f"{questions} to fit the budget. Run `onrecord list --kind open-question`."
            )
        lines += self.handoffs.omissions if self.handoffs else ()
        lines += (snapshot.problem for snapshot in self.snapshots if snapshot.problem)
        if unknown := not_compared(it.snapshot.pin_states(it.record) for it in self.entries):
            lines.append(unknown)
        if count := sum(len(snapshot.memory.legacy_entries) for snapshot in self.snapshots):
            entries = counted(count, "free-form entry", "free-form entries")
            lines.append(f"{entries}. `onrecord coverage` says which have been imported.")
        return lines


def build_index(
    snapshots: Sequence[Snapshot],
    handoffs: HandoffList | None = None,
    paths: Sequence[str] = (),
    *,
    with_past: bool = False,
    concerned: Collection[str] | None = None,
    documents: Sequence[DocumentEntry] = (),
) -> Index:
    """Choose the entries. `concerned` has the keys of the last snapshot's records to keep."""
    entries, left_out = [], Counter[str]()
    least_uses = snapshots[-1].config.index.reinforced_min or 0
    for snapshot in snapshots:
        elsewhere = _why_not_here(snapshot, paths) if paths else {}
        if concerned is not None and snapshot is snapshots[-1]:
            elsewhere = dict.fromkeys(_unconcerned(snapshot, concerned), "unchanged") | elsewhere
        if snapshot.shared:
            elsewhere |= dict.fromkeys(_about_other_repositories(snapshot), "other_repository")
        for record in snapshot.memory.records:
            entry = ListedRecord(snapshot, record, section_of(snapshot, record))
            if entry.section == "past" and not with_past:
                continue
            if reason := elsewhere.get(record):
                left_out[reason] += 1
            elif entry.section == "current" and len(set(record.reinforced)) < least_uses:
                left_out["less_used"] += 1
            else:
                entries.append(entry)
    standing = [entry for entry in documents if entry.is_active or with_past]
    here = [entry for entry in standing if not paths or concerns(entry.scope, paths)]
    others = len(standing) - len(here)
    return Index(snapshots, entries, handoffs, left_out, documents=here, documents_left_out=others)


def section_of(snapshot: Snapshot, record: Record) -> Section:
    if not snapshot.memory.is_active(record):
        return "past"
    if record.kind == "open-question":
        return "question"
    return "disputed" if snapshot.memory.status(record) == "disputed" else "current"


def disputes_in(memory: Memory) -> list[list[Record]]:
    """List each question that disputes records, followed by its sides."""
    questions = (record for record in memory.records if memory.is_active(record))
    return [[question, *sides] for question in questions if (sides := memory.sides(question))]


def _scopes_in(snapshot: Snapshot, paths: Sequence[str]) -> dict[Record, frozenset[str]]:
    """Map each record to the scopes that decide whether `--path` shows it. `.` is every path."""
    memory, everywhere = snapshot.memory, frozenset(["."])
    # The whole of another checkout is none of this one's paths, unless its memory is shared.
    is_foreign = snapshot.name and not snapshot.shared
    own = {
        r: everywhere if is_project_wide(r) and not is_foreign else frozenset(scope_paths(r))
        for r in memory.records
    }
    for record in () if snapshot.name else memory.records:
        if concerns(cited_paths(record), paths):
            own[record] = everywhere
    scopes = dict(own)
    # One side of a dispute is never shown without the other.
    for dispute in disputes_in(memory):
        shared = frozenset[str]().union(*(own[record] for record in dispute))
        scopes |= {record: scopes[record] | shared for record in dispute}
    # What is unsettled and names no path may concern any.
    unsettled = (r for r in scopes if section_of(snapshot, r) in ("question", "disputed"))
    return scopes | {record: everywhere for record in unsettled if not scopes[record]}


def _why_not_here(snapshot: Snapshot, paths: Sequence[str]) -> dict[Record, str]:
    """Map each record that does not concern these paths to the reason."""
    is_here = cache(partial(concerns, paths=paths))
    return {
        record: "elsewhere" if scopes else "no_path"
        for record, scopes in _scopes_in(snapshot, paths).items()
        if not is_here(scopes)
    }


def _unconcerned(snapshot: Snapshot, keys: Collection[str]) -> list[Record]:
    disputes = ({record.key for record in each} for each in disputes_in(snapshot.memory))
    kept = set(keys).union(*(each for each in disputes if not each.isdisjoint(keys)))
    return [record for record in snapshot.memory.records if record.key not in kept]


def _about_other_repositories(snapshot: Snapshot) -> list[Record]:
    here = filterfalse(snapshot.is_about_another_repository, snapshot.memory.records)
    return _unconcerned(snapshot, {record.key for record in here})


def searchable(snapshot: Snapshot) -> dict[Record, SearchEntry]:
    """Give each record's entry for a search, unless it is a shared one about another repository."""
    memory, elsewhere = (
        snapshot.memory,
        set(_about_other_repositories(snapshot) if snapshot.shared else ()),
    )
    return {r: entry_of(memory, r, snapshot.name) for r in memory.records if r not in elsewhere}


def size_of(text: str) -> int:
    """Count a text's bytes, with the line end that follows it."""
    return len(text.encode(errors="replace")) + 1


def by_importance(index: Index) -> list[ListedRecord]:
    current = sorted(index.section("current"), key=_priority, reverse=True)
    return [
        *index.section("question"),
        *index.section("disputed"),
        *current,
        *index.section("past"),
    ]


def _droppable(index: Index) -> list[_Listed]:
    """List what may be left out to fit a budget, the most important first."""
    entries, handoffs = by_importance(index), index.open_handoffs
    questions, disputed = index.section("question"), index.section("disputed")
    rest = entries[len(questions) + len(disputed) :]
    documents = sorted(index.documents, key=_document_priority, reverse=True)
    if index.start is None:
        return [*disputed, *handoffs, *rest, *documents]
    leading, others = handoffs[:_LEADING_HANDOFFS], handoffs[_LEADING_HANDOFFS:]
    closest, favoured = index.named(index.start.closest), index.named(index.start.favoured)
    # A decision about the whole project holds whatever the task is.
    rest.sort(key=lambda it: not (it.record.kind == "decision" and is_project_wide(it.record)))
    urgent: list[_Listed] = [*leading, *closest, *questions, *disputed, *others]
    return list(dict.fromkeys([*urgent, *favoured, *rest, *documents]))


def could_fit(index: Index, budget: int) -> list[ListedRecord]:
    """List the entries of which `fit_to_budget` may show some."""
    dropped = set(_droppable(index)[budget // _SHORTEST_ENTRY_BYTES :])
    return [entry for entry in index.entries if entry not in dropped]


def fit_to_budget(
    index: Index, budget: int, draw: Callable[[Index], str], size: Callable[[str], int] = size_of
) -> str:
    """Render as much as fits. Except in a cold start, open questions stay even if they do not."""
    optional = _droppable(index)

    def drawn(count: int) -> str:
        dropped = set(optional[count:])
        entries = [entry for entry in index.entries if entry not in dropped]
        kept = [handoff for handoff in index.open_handoffs if handoff not in dropped]
        documents = [entry for entry in index.documents if entry not in dropped]
        questions = len(dropped.intersection(index.section("question")))
        smaller = replace(
            index,
            entries=entries,
            handoffs=index.handoffs and replace(index.handoffs, handoffs=kept),
            left_out=index.left_out + Counter(budget=len(index.entries) - len(entries) - questions),
            handoffs_left_out=len(index.open_handoffs) - len(kept),
            questions_left_out=questions,
            documents=documents,
            documents_left_out=index.documents_left_out + len(index.documents) - len(documents),
        )
        return draw(smaller)

    most = min(len(optional), budget // _SHORTEST_ENTRY_BYTES)
    # The whole needs no note of what was left out, so it can fit where one entry less does not.
    if most == len(optional) and size(whole := drawn(most)) <= budget:
        return whole
    fitting = bisect_right(range(most), budget, key=lambda count: size(drawn(count)))
    return drawn(max(fitting - 1, 0))


def _document_priority(entry: DocumentEntry) -> tuple[bool, bool, str, str]:
    return entry.is_active, entry.sort == "decision", entry.date, entry.file


def _priority(entry: ListedRecord) -> tuple[int, date]:
    record = entry.record
    return len(record.reinforced), record.last_checked or record.recorded_at or date.min
