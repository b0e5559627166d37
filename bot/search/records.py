"""Make the entry by which a record is found."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from bot.contract.evidence import path_pins, seen_by
from bot.contract.file_tags import tagged_id
from bot.contract.ids import id_order
from bot.contract.memory import Memory
from bot.contract.paths import is_project_wide, scope_paths
from bot.contract.records import Record
from bot.search.index import SHARED, SearchEntry, SearchIndex, connect

_DETAILS = ("scope", "sources", "uncertainty", "reason")
_MOST_BROUGHT = 10


def entry_of(memory: Memory, record: Record, name: str = "") -> SearchEntry:
    """Make a record's entry. `name` is that of another memory than the checkout's own."""
    fields = [record.field_lines[each].text for each in _DETAILS if each in record.field_lines]
    author = record.author.name if record.author else record.text_of("author")
    scopes = [""] if is_project_wide(record) else scope_paths(record)
    # Another memory's records cite the files of its own repository.
    pins = [] if name else path_pins(record)
    in_full = [pin for pin, seen in seen_by(record).items() if not seen.path] if pins else []
    return SearchEntry(
        source=SHARED if name else record.path,
        id=tagged_id(record.id, name),
        key=tagged_id(record.key, name.lower()),
        title=record.summary,
        text=record.statement,
        details=" ".join([*fields, author]),
        scopes=["" if scope == "." else scope for scope in scopes],
        cited=[pin.name.strip("/") for pin in pins if pin not in in_full],
        cited_in_full=[pin.name.strip("/") for pin in in_full],
        precedence=_precedence(memory, record, name),
        is_active=memory.is_active(record),
        brings=[tagged_id(other.key, name.lower()) for other in _brought(memory, record)],
    )


def _precedence(memory: Memory, record: Record, name: str) -> str:
    """Put own records first, then what is unsettled, what was of use, and what is new."""
    is_unsettled = record.kind == "open-question" or memory.status(record) == "disputed"
    day = record.last_checked or record.recorded_at or "0"
    stem, number = id_order(record.id)
    return f"{not name:d}{is_unsettled:d}{len(record.reinforced):06} {day} {stem}{number:012}{name}"


def _brought(memory: Memory, record: Record) -> list[Record]:
    if memory.is_active(record):
        questions = [record] if record.disputes else memory.questions_about(record)
        parties = (party for each in questions for party in (each, *memory.sides(each)))
        return list(dict.fromkeys(p for p in parties if p is not record))[:_MOST_BROUGHT]
    return (memory.successors(record) or memory.named(record.superseded_by))[:_MOST_BROUGHT]


@contextmanager
def index_of(entries: Iterable[SearchEntry]) -> Iterator[SearchIndex]:
    """Index these entries in memory. They are numbered from 1, in their order."""
    with closing(connect()) as db:
        index = SearchIndex(db)
        index.add(entries)
        yield index
