"""Choose a new record's id, and the file that it goes in."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.contract.ids import id_key, id_order, next_free_id, series, words_like_ids
from bot.contract.memory import Memory
from bot.contract.paths import fixed_folder, is_memory_path, is_pattern
from bot.contract.text import code, listed
from bot.contract.values import LINKS, Kind
from bot.errors import Refusal
from bot.local.checkout import Checkout

_FIRST = {"decision": "D-1", "fact": "F-1", "observation": "O-1", "open-question": "Q-1"}
_COUNTED = re.compile(r"[A-Za-z][A-Za-z_-]{0,30}\d{1,6}")


class IdAllocator:
    """This hands out ids. One is used up once anything here or in history has borne it."""

    def __init__(self, memory: Memory, from_history: Iterable[str]) -> None:
        self._used: set[str] = set()
        self._highest: dict[str | None, str] = {}
        # An imported record's series belongs to its source, which may still be growing.
        self._models = {
            record.kind: record.id
            for record in sorted(memory.records, key=lambda record: str(record.recorded_at))
            if _COUNTED.fullmatch(record.id) and not record.source_file
        }
        for record_id in (*from_history, *_ids_of_records(memory)):
            self.take(record_id)
        for file in memory.files:
            for passage in file.malformed:
                self.reserve(words_like_ids(passage.title or passage.body))
            for passage in file.legacy_entries:
                self.reserve(words_like_ids(passage.title)[:1])
        # A link that names nothing would come to name the new record.
        self.reserve(link for r in memory.records for name in LINKS for link in getattr(r, name))

    def is_used(self, record_id: str) -> bool:
        return id_key(record_id) in self._used

    def take(self, record_id: str) -> str:
        self._used.add(id_key(record_id))
        self.reserve([record_id])
        return record_id

    def reserve(self, record_ids: Iterable[str]) -> None:
        """Never choose these ids, though a user may still ask for them."""
        for record_id in record_ids:
            name = series(record_id)
            self._highest[name] = max(self._highest.get(name, record_id), record_id, key=id_order)

    def take_next(self, kind: Kind) -> str:
        like = self._models.get(kind) or _FIRST.get(kind, "P-1")
        return self.take(next_free_id(like, [self._highest.get(series(like), "")]))


def _ids_of_records(memory: Memory) -> Iterator[str]:
    for file in memory.files:
        yield from (record.id for record in (*file.records, *file.commented_out))


def file_named(checkout: Checkout, given: str) -> str:
    """Find the memory file at a path from here or from the root, or by its bare name."""
    if name := _memory_name(checkout, given):
        return name
    patterns = listed([code(pattern) for pattern in checkout.config.memory])
    lacks_suffix = not Path(given).suffix and _memory_name(checkout, f"{given}.md")
    hint = f" Did you mean {code(f'{given}.md')}?" if lacks_suffix else ""
    raise Refusal(f"{code(given)} is not a memory file. Those are {patterns}.{hint}")


def _memory_name(checkout: Checkout, given: str) -> str | None:
    patterns = checkout.config.memory
    starts = [Path.cwd(), checkout.root]
    if "/" not in given:
        starts += [checkout.root / fixed_folder(pattern) for pattern in patterns]
    for start in starts:
        path = Path(os.path.normpath(start / given))
        name = Path(os.path.relpath(path, checkout.root)).as_posix()
        if _is_writable_name(name) and is_memory_path(name, patterns):
            return name
    return None


def _is_writable_name(name: str) -> bool:
    return name.isprintable() and {"..", ".git"}.isdisjoint(name.split("/"))


def usual_file(checkout: Checkout, memory: Memory) -> str:
    with_records = [file.path for file in memory.files if file.records]
    return with_records[0] if len(with_records) == 1 else new_file(checkout, "records.md")


def new_file(checkout: Checkout, *names: str) -> str:
    """Choose the first of these names that the config allows, or else the file that it names."""
    patterns = checkout.config.memory
    candidates = [fixed_folder(pattern) + name for pattern in patterns for name in names]
    for name in (*candidates, *(pattern for pattern in patterns if not is_pattern(pattern))):
        if is_memory_path(name, patterns):
            return name
    raise Refusal("The config's `memory` suggests no name for a new file. Give one with --file.")
