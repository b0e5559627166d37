"""Choosing records, a page at a time, and counting them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from bot.contract.ids import ID, id_key, id_order
from bot.contract.memory import ACTIVE
from bot.contract.paths import concerns, is_project_wide, scope_paths
from bot.contract.records import Record
from bot.contract.text import code, search_form
from bot.contract.values import FIELD_NAMES, STATUSES
from bot.errors import CannotRun
from bot.views.snapshot import Snapshot, tag_for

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
    snapshot: Snapshot
    records: list[Record]
    # How many match, on all pages.
    total: int
    # The id to continue after, if there is more.
    next: str | None

    def as_json(self) -> dict[str, object]:
        hashes = {file.path: file.version for file in self.snapshot.memory.files}
        return {
            **self.snapshot.origin_json(),
            "total": self.total,
            "next": self.next,
            "records": [
                self.snapshot.as_json(record) | {"file_hash": hashes[record.path]}
                for record in self.records
            ],
            **tag_json(tag_for(self.records)),
        }


def tag_json(mark: str) -> dict[str, object]:
    return {"mark": mark} if mark else {}


def select(snapshot: Snapshot, query: Query) -> list[Record]:
    """Select records oldest first, so that one added between two pages shifts nothing."""
    records = snapshot.memory.records
    for test in _tests(snapshot, query):
        records = list(filter(test, records))
    return sorted(records, key=_order)


def page_of(
    snapshot: Snapshot, records: list[Record], limit: int | None, after: str | None
) -> Page:
    rest = records
    if after:
        last = snapshot.memory.get(after)
        if last is None:
            raise CannotRun(f"No record has the id {code(after)}, so nothing comes after it.")
        rest = [record for record in records if _order(record) > _order(last)]
    shown = rest[:limit]
    return Page(snapshot, shown, len(records), shown[-1].id if len(shown) < len(rest) else None)


def _order(record: Record) -> tuple[date, tuple[str, int]]:
    return record.recorded_at or date.min, id_order(record.id)


def _tests(snapshot: Snapshot, query: Query) -> Iterator[Callable[[Record], bool]]:
    memory, since, until = snapshot.memory, query.since, query.until
    statuses = query.statuses or (STATUSES if query.all else ACTIVE)
    yield lambda r: memory.status(r) in statuses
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
        yield lambda r: _has_words(r, words)
    if query.incomplete:
        yield lambda r: not memory.is_complete(r)
    if query.unexamined:
        yield snapshot.is_unexamined
    if query.due:
        yield lambda r: memory.is_due(r, snapshot.today)


def _names_of_author(record: Record) -> list[str]:
    names = [record.author.name, record.author.kind] if record.author else []
    return [search_form(name) for name in (record.text_of("author"), *names)]


def _has_words(record: Record, words: Sequence[str]) -> bool:
    """Tell whether each word is in the record's text, or is its id in any spelling."""
    text = searched_text(record)
    return all(w in text or (ID.fullmatch(w) and id_key(w) == record.key) for w in words)


def searched_text(record: Record) -> str:
    fields = (record.field_lines[name].text for name in _SEARCHED if name in record.field_lines)
    return search_form(" ".join([record.id, record.text_of("statement"), *fields]))


def count_by(snapshot: Snapshot, records: list[Record], name: str) -> list[tuple[str, int]]:
    """Count records by a field's values, in alphabetical order. No value counts as ''."""
    counts = Counter(value for record in records for value in _values(snapshot, record, name))
    return sorted(counts.items(), key=lambda pair: (pair[0].casefold(), pair[0]))


def _values(snapshot: Snapshot, record: Record, name: str) -> set[str]:
    if name == "author_kind":
        return {record.author.kind if record.author else ""}
    if name == "month":
        return {str(record.recorded_at or "")[:7]}
    if name in ("complete", "unexamined"):
        test = snapshot.memory.is_complete if name == "complete" else snapshot.is_unexamined
        return {str(test(record)).lower()}
    value = snapshot.value(record, name) or ""
    return set(value) if isinstance(value, list) else {value}
