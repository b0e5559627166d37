"""Find the records that stand for each entry, also after it was edited, moved or cut up."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from bot.contract.ids import id_key, id_order
from bot.contract.memory import ACTIVE, Memory
from bot.contract.records import Record
from bot.contract.rules.subjects import EditedEntry
from bot.contract.text import Unreadable, normalise, unwrap
from bot.freeform.comparison import lines_not_in_records, records_say_more, words
from bot.freeform.details import details_in
from bot.freeform.entries import Entry
from bot.freeform.shapes import Source, read_source
from bot.freeform.vocabulary import is_part_heading


@dataclass(frozen=True)
class Match:
    records: tuple[Record, ...]
    # Whether the entry and its records no longer say the same.
    differs: bool

    @property
    def record(self) -> Record:
        return self.records[0]


@dataclass(frozen=True)
class _Fingerprint:
    file: str
    words: str
    day: date | None
    key: str
    title: str


def match_records(
    memory: Memory, sources: Sequence[Source], moved_files: Collection[str] = ()
) -> dict[Entry, Match]:
    """Map each entry that has been imported to its records.

    `moved_files` are the source files that records name and that are no longer there.
    """
    entries = {entry: _of_entry(entry) for source in sources for entry in source.entries}
    files = {*moved_files, *(unwrap(source.path) for source in sources)}
    records = {r: _of_record(r) for r in memory.records if r.source_file in files}
    found: dict[Entry, list[Record]] = {}
    # The records that may hold the text of more than one entry, or only a part of one.
    inexact = dict.fromkeys(records)

    def pair(key: Callable[[_Fingerprint], Hashable], *, only_moved: bool = False) -> None:
        waiting: dict[Hashable, list[Record]] = defaultdict(list)
        for record, mark in records.items():
            if not only_moved or mark.file in moved_files:
                waiting[key(mark)].append(record)
        waiting.pop(None, None)
        for entry, mark in entries.items():
            candidates = [] if entry in found else waiting.get(key(mark), [])
            # An entry without a date was given one when it was imported.
            fits = (it for it in candidates if not only_moved or mark.day in (None, it.recorded_at))
            if first := next(fits, None):
                candidates.remove(first)
                found[entry] = [first]
                if records.pop(first).words == mark.words:
                    del inexact[first]

    # The surest matches are made first.
    pair(lambda it: (it.file, it.words, it.day))
    pair(lambda it: (it.file, it.words))
    pair(lambda it: (it.words, it.day), only_moved=True)
    # An earlier version gave `AgDR-0026` the id `ADR-26`, so only the number is compared.
    pair(
        lambda it: (id_order(it.key)[1], it.title) if it.key and it.title else None, only_moved=True
    )
    # The entries that were found again show where the edited ones of a moved file are.
    now_at = {held[0].source_file: entries[entry].file for entry, held in found.items()}
    for record, mark in records.items():
        records[record] = replace(mark, file=now_at.get(mark.file, mark.file))
    pair(lambda it: (it.file, it.key, it.day) if it.key else None)
    pair(lambda it: (it.file, it.title, it.day) if it.title else None)
    pair(lambda it: (it.file, it.title, it.key) if it.title and it.key else None)
    by_file: dict[str | None, list[Record]] = defaultdict(list)
    for record in inexact:
        file = now_at.get(record.source_file, record.source_file)
        by_file[None if file in moved_files else file].append(record)
    for source in sources:
        _add_overlapping(source, by_file[unwrap(source.path)], by_file[None], found)
    shared = Counter(record for held in found.values() for record in held)
    return {
        entry: Match(tuple(held), _differs(memory, entry, held, shared))
        for entry, held in found.items()
    }


def _add_overlapping(
    source: Source, own: list[Record], moved: list[Record], found: dict[Entry, list[Record]]
) -> None:
    """Match each entry to the records that hold most of its text, adding them to `found`.

    An earlier import may have divided the file in other places than this reading does.
    """
    if not (own or moved):
        return
    from_moved = set(moved)
    holders: dict[str, list[Record]] = defaultdict(list)
    for record in (*own, *moved):
        for line in dict.fromkeys(map(words, record.statement.split("\n"))):
            holders[line].append(record)
    lines = {entry: _telling_lines(entry) for entry in source.entries}
    uses = Counter(line for each in lines.values() for line in each)
    for entry, each in lines.items():
        unique = [line for line in each if uses[line] == 1]
        held = [line for line in unique if line in holders]
        is_mostly_held = 2 * sum(map(len, held)) > sum(map(len, unique))
        others = [record for line in held for record in holders[line]] if is_mostly_held else []
        # The same words on another day, in another file, are another decision.
        day = _of_entry(entry).day if others else None
        others = [it for it in others if it not in from_moved or day in (None, it.recorded_at)]
        others += own if source.is_one_entry else []
        if entry in found or others:
            found[entry] = list(dict.fromkeys([*found.get(entry, ()), *others]))


def _telling_lines(entry: Entry) -> list[str]:
    document = entry.document
    lines = (document.lines[n] for n in entry.numbers if not details_in(document.lines[n]))
    return list(dict.fromkeys(w for it in lines if (w := words(it)) and not is_part_heading(w)))


def _differs(memory: Memory, entry: Entry, held: list[Record], shared: Counter[Record]) -> bool:
    status, document = entry.status(), entry.document
    if status and status.status and shared[held[0]] == 1 and memory.is_active(held[0]):
        was_decided = held[0].kind == "proposal" and status.meaning == "current"
        if status.status not in ACTIVE or (was_decided and not entry.said("kind")):
            return True
    lines = document.visible
    if lines_not_in_records(lines, entry.numbers, held, memory):
        return True
    own = [record for record in held if shared[record] == 1]
    headers = document.header_above(entry.line)
    return records_say_more([*(lines[n] for n in sorted(entry.numbers)), headers], own)


def _of_entry(entry: Entry) -> _Fingerprint:
    day = None
    with suppress(Unreadable):
        day = entry.date()
    title = entry.title
    return _Fingerprint(
        unwrap(entry.path), _prose(entry.statement), day, id_key(title.id), _prose(title.text)
    )


def _of_record(record: Record) -> _Fingerprint:
    prose, title = _prose(record.statement), _prose(record.summary)
    return _Fingerprint(record.source_file or "", prose, record.recorded_at, record.key, title)


def _prose(statement: str) -> str:
    """Join a statement's words, leaving out the details, which only some statements keep."""
    lines: Iterable[str] = statement.replace("\\", "").split("\n")
    return "".join(words(line) for line in lines if not details_in(line)).replace(" ", "")


def edited_entries(memory: Memory, path: str, before: bytes, after: bytes) -> Iterator[EditedEntry]:
    """Yield the entries that this change edits and that now differ from their active records.

    An entry that differed before, and is left alone, is not reported again.
    """
    old, new = (read_source(path, normalise(it.decode(errors="replace"))) for it in (before, after))
    untouched = set(map(_text, old.entries))
    for entry, match in match_records(memory, [new]).items():
        active = [record for record in match.records if memory.is_active(record)]
        if match.differs and active and _text(entry) not in untouched:
            yield EditedEntry(path, entry.line, active[0].id)


def _text(entry: Entry) -> str:
    return " ".join(filter(None, (words(entry.document.visible[n]) for n in entry.numbers)))
