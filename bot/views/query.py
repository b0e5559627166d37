"""Choose records a page at a time, and count them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from bot.contract.ids import ID, id_key, id_order
from bot.contract.memory import ACTIVE
from bot.contract.paths import concerns, is_project_wide, scope_paths
from bot.contract.records import Record
from bot.contract.shared import name_and_id
from bot.contract.text import code, search_form
from bot.contract.values import FIELD_NAMES, STATUSES
from bot.errors import CannotRun
from bot.views.results import tag_json
from bot.views.snapshot import Row, Snapshot, origins_json, tag_for

COUNTABLE = (*FIELD_NAMES, "author_kind", "month", "path", "complete", "unexamined")
_SEARCHED = ("descriptor", "sources", "scope", "uncertainty", "reason")


@dataclass(frozen=True)
class Query:
    kinds: Sequence[str] = ()
    # Empty: those that stand, or every one with `all`.
    statuses: Sequence[str] = ()
    all: bool = False
    authors: Sequence[str] = ()
    paths: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    words: Sequence[str] = ()
    incomplete: bool = False
    unexamined: bool = False
    due: bool = False


@dataclass(frozen=True)
class Page:
    # The checkout that the command runs in comes last.
    snapshots: Sequence[Snapshot]
    rows: list[Row]
    # How many match, on all pages.
    total: int
    # The id to continue after, if there is more.
    next: str | None

    def as_json(self) -> dict[str, object]:
        hashes = {(s.name, f.path): f.version for s in self.snapshots for f in s.memory.files}
        return {
            **origins_json(self.snapshots),
            "total": self.total,
            "next": self.next,
            "records": [
                snapshot.as_json(record) | {"file_hash": hashes[snapshot.name, record.path]}
                for snapshot, record in self.rows
            ],
            **tag_json(tag_for(self.rows)),
        }


def select(snapshots: Sequence[Snapshot], query: Query) -> list[Row]:
    """Select records oldest first, so that one added between two pages shifts nothing."""
    rows: list[Row] = []
    for snapshot in snapshots:
        records = snapshot.memory.records
        for test in _tests(snapshot, query):
            records = list(filter(test, records))
        rows += (Row(snapshot, record) for record in records)
    return sorted(rows, key=_order)


def find(snapshots: Sequence[Snapshot], record_id: str) -> Row | None:
    """Find a record by its id, which has a prefix if it is a shared one."""
    name, bare = name_and_id(record_id)
    named = (snapshot for snapshot in snapshots if snapshot.name == name.lower())
    return next((Row(each, r) for each in named if (r := each.memory.get(bare))), None)


def page_of(
    snapshots: Sequence[Snapshot], rows: list[Row], limit: int | None, after: str | None
) -> Page:
    rest = rows
    if after:
        last = find(snapshots, after)
        if last is None:
            raise CannotRun(f"No record has the id {code(after)}. Name another to start after.")
        rest = [row for row in rows if _order(row) > _order(last)]
    shown = rest[:limit]
    following = Snapshot.id_of(*shown[-1]) if len(shown) < len(rest) else None
    return Page(snapshots, shown, len(rows), following)


def _order(row: Row) -> tuple[date, str, tuple[str, int]]:
    return row.record.recorded_at or date.min, row.snapshot.name, id_order(row.record.id)


def _tests(snapshot: Snapshot, query: Query) -> Iterator[Callable[[Record], bool]]:
    memory, since, until = snapshot.memory, query.since, query.until
    statuses = query.statuses or (STATUSES if query.all else ACTIVE)
    yield lambda r: memory.status(r) in statuses
    if snapshot.shared:
        yield lambda r: not snapshot.is_about_another_repository(r)
    if query.kinds:
        yield lambda r: r.kind in query.kinds
    if authors := {search_form(author).strip() for author in query.authors}:
        yield lambda r: not authors.isdisjoint(_names_of_author(r))
    if query.paths:
        yield lambda r: is_project_wide(r) or concerns(scope_paths(r), query.paths)
    if since:
        yield lambda r: r.recorded_at is not None and r.recorded_at >= since
    if until:
        yield lambda r: r.recorded_at is not None and r.recorded_at <= until
    if words := search_form(" ".join(query.words)).split():
        yield lambda r: _has_words(snapshot, r, words)
    if query.incomplete:
        yield lambda r: not memory.is_complete(r)
    if query.unexamined:
        yield snapshot.is_unexamined
    if query.due:
        yield lambda r: memory.is_due(r, snapshot.today)


def _names_of_author(record: Record) -> list[str]:
    names = [record.author.name, record.author.kind] if record.author else []
    return [search_form(name) for name in (record.text_of("author"), *names)]


def _has_words(snapshot: Snapshot, record: Record, words: Sequence[str]) -> bool:
    """Tell whether each word is in the record's text, or is its id in any spelling."""
    text = _searched_text(snapshot, record)
    return all(w in text or (ID.fullmatch(w) and id_key(w) == record.key) for w in words)


def _searched_text(snapshot: Snapshot, record: Record) -> str:
    fields = (record.field_lines[name].text for name in _SEARCHED if name in record.field_lines)
    return search_form(" ".join([snapshot.id_of(record), record.text_of("statement"), *fields]))


def count_by(rows: list[Row], name: str) -> list[tuple[str, int]]:
    """Count records by a field's values, in alphabetical order. No value counts as ''."""
    counts = Counter(value for row in rows for value in _values(*row, name))
    return sorted(counts.items(), key=lambda pair: (pair[0].casefold(), pair[0]))


def _values(snapshot: Snapshot, record: Record, name: str) -> set[str]:
    if name == "id":
        return {snapshot.id_of(record)}
    if name == "author_kind":
        return {record.author.kind if record.author else ""}
    if name == "month":
        return {str(record.recorded_at or "")[:7]}
    if name in ("complete", "unexamined"):
        test = snapshot.memory.is_complete if name == "complete" else snapshot.is_unexamined
        return {str(test(record)).lower()}
    value = snapshot.value(record, name) or ""
    return set(value) if isinstance(value, list) else {value}
