"""The free-form files, and which record stands for each of their entries."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from bot.contract.dates import read_date
from bot.contract.file_tags import is_generated
from bot.contract.ids import id_key
from bot.contract.limits import MAX_MEMORY_FILE_BYTES, MAX_MEMORY_FILES
from bot.contract.memory import Memory
from bot.contract.memory_file import TOO_LARGE
from bot.contract.records import Record
from bot.contract.text import Unreadable, decode, normalise
from bot.errors import CannotRun
from bot.local.checkout import Checkout
from bot.migration.details import details_in
from bot.migration.entries import Entry, read_entries
from bot.views.record_text import one_line

# Pasted from a terminal. One would hide the heading that it stands before.
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_NOT_A_DECISION = re.compile(r"readme|index|toc|(?:.*[-_])?adr[-_]template.*|(?:0+-)?template")


@dataclass(frozen=True)
class Source:
    path: str
    text: str = field(repr=False)
    entries: list[Entry]


@dataclass(frozen=True)
class Cover:
    record: Record
    # The entry has been edited since, so the record does not hold all that it says.
    differs: bool


def read_sources(checkout: Checkout, paths: Iterable[Path]) -> list[Source]:
    files = {_name(checkout, file): file for path in paths for file in _files(path)}
    if len(files) > MAX_MEMORY_FILES:
        raise CannotRun(f"That is more than {MAX_MEMORY_FILES:,} files. Name a narrower folder.")
    texts = {name: _text(file) for name, file in files.items()}
    return [
        Source(name, text, read_entries(name, text))
        for name, text in texts.items()
        if not is_generated(text)
    ]


def _files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    found = [
        file
        for file in sorted(path.rglob("*"))
        if file.suffix.lower() in (".md", ".markdown")
        and file.is_file()
        and not (file.is_symlink() or _NOT_A_DECISION.fullmatch(file.stem.lower()))
    ]
    if not found:
        raise CannotRun(f"No Markdown file was found at {path}.")
    return found


def _name(checkout: Checkout, file: Path) -> str:
    return Path(os.path.relpath(file.resolve(), checkout.root)).as_posix()


def _text(file: Path) -> str:
    try:
        if file.stat().st_size > MAX_MEMORY_FILE_BYTES:
            raise Unreadable(TOO_LARGE)
        return _COLOUR_CODE.sub("", normalise(decode(file.read_bytes())))
    except Unreadable as error:
        raise CannotRun(f"{file} {error}.") from None


def imported_files(checkout: Checkout, memory: Memory) -> list[str]:
    """Those that records name, and that are still there."""
    names = dict.fromkeys(record.source_file for record in memory.records)
    present = []
    for name in filter(None, names):
        with suppress(OSError):
            present += [name] if (checkout.root / name).is_file() else []
    return present


def imported_beside(checkout: Checkout, memory: Memory, sources: Sequence[Source]) -> list[Source]:
    """A new ADR may be imported alone, and supersede one in the same folder that came earlier."""
    given = {source.path for source in sources}
    folders = set(map(posixpath.dirname, given))
    names = (n for n in imported_files(checkout, memory) if posixpath.dirname(n) in folders)
    return read_sources(checkout, (checkout.root / name for name in names if name not in given))


def date_of(entry: Entry) -> date:
    """Raises `Unreadable`, with a message that continues a sentence about its date."""
    days = {read_date(text) for text in (entry.title.date, *entry.said("date")) if text}
    if len(days) != 1:
        raise Unreadable("is given twice, differently" if days else "is not given")
    return days.pop()


def find_covers(
    checkout: Checkout, memory: Memory, sources: Sequence[Source]
) -> dict[Entry, Cover]:
    """A record stands for one entry at most. The surest matches are made first."""
    entries = {entry: _of_entry(entry) for source in sources for entry in source.entries}
    records = {record: _of_record(record) for record in memory.records if record.source_file}
    moved = {record.file for record in records.values()} - set(imported_files(checkout, memory))
    covers: dict[Entry, Cover] = {}

    def match(key: Callable[[_Likeness], Hashable], among: Iterable[Record]) -> None:
        waiting: dict[Hashable, list[Record]] = defaultdict(list)
        for record in reversed(list(among)):
            waiting[key(records[record])].append(record)
        waiting.pop(None, None)
        for entry, likeness in entries.items():
            if entry not in covers and (found := waiting.get(key(likeness))):
                record = found.pop()
                covers[entry] = Cover(record, differs=records.pop(record).words != likeness.words)

    def whose_file_moved() -> list[Record]:
        return [record for record, likeness in records.items() if likeness.file in moved]

    match(lambda it: (it.file, it.words, it.day), records)
    match(lambda it: (it.file, it.words), records)
    match(lambda it: (it.words, it.day), whose_file_moved())
    match(
        lambda it: (it.key, it.title, it.day) if it.key and it.title else None, whose_file_moved()
    )
    # The entries that were found again show where the edited ones of a moved file are.
    now_at = {cover.record.source_file: entries[entry].file for entry, cover in covers.items()}
    for record, likeness in records.items():
        records[record] = replace(likeness, file=now_at.get(likeness.file, likeness.file))
    match(lambda it: (it.file, it.key, it.day) if it.key else None, records)
    match(lambda it: (it.file, it.title, it.day) if it.title else None, records)
    match(lambda it: (it.file, it.title, it.key) if it.title and it.key else None, records)
    return covers


@dataclass(frozen=True)
class _Likeness:
    file: str
    words: str
    day: date | None
    key: str
    title: str


def _of_entry(entry: Entry) -> _Likeness:
    day = None
    with suppress(Unreadable):
        day = date_of(entry)
    words, title = "".join(_words(entry.statement)), "".join(_words(entry.title.text))
    return _Likeness(one_line(entry.path), words, day, id_key(entry.title.id), title)


def _of_record(record: Record) -> _Likeness:
    words, title = "".join(_words(record.statement)), "".join(_words(record.summary))
    return _Likeness(record.source_file or "", words, record.recorded_at, record.key, title)


def _words(statement: str) -> Iterator[str]:
    """Without layout or escapes, and without the details, which only some statements keep."""
    for line in statement.replace("\\", "").replace("&lt;!--", "<!--").split("\n"):
        if not details_in(line):
            yield from re.findall(r"[^\W_]+|[<>=+%]", line)
