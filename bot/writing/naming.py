"""Choose a new record's id, and the file that it goes in."""

import os
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from bot.contract.ids import RANDOM_ID, id_key, id_order, next_free_id, series, words_like_ids
from bot.contract.memory import Memory
from bot.contract.paths import fixed_folder, is_memory_path, is_pattern
from bot.contract.text import code, listed
from bot.contract.values import LINKS, Kind
from bot.errors import Refusal
from bot.repository.checkout import Checkout
from bot.scanner import scan

_FIRST = {"decision": "D-1", "fact": "F-1", "observation": "O-1", "open-question": "Q-1"}
# Without vowels, and without the signs that look alike.
_RANDOM_SIGNS = "23456789bcdfghjkmnpqrstvwxyz"
_LONGEST_SLUG = 40
_IMPORTED = re.compile(r"(?:^|/)imported/[^/]*$|-imported\.md$")
_COUNTED = re.compile(r"[A-Za-z][A-Za-z_-]{0,30}\d{1,6}")


class IdAllocator:
    """This hands out ids. One is used up once anything here or in history has borne it."""

    def __init__(
        self, memory: Memory, elsewhere: Callable[[], Iterable[str]], *, is_random: bool = False
    ) -> None:
        self._elsewhere: Callable[[], Iterable[str]] = elsewhere
        self._is_random = is_random
        self._used: set[str] = set()
        self._highest: dict[str | None, str] = {}
        # An imported record's series belongs to its source, which may still be growing.
        self._models = {
            record.kind: record.id
            for record in sorted(memory.records, key=lambda record: str(record.recorded_at))
            if _COUNTED.fullmatch(record.id) and not record.source_file
        }
        for record_id in _ids_of_records(memory):
            self.take(record_id)
        for file in memory.files:
            for passage in file.malformed:
                self.reserve(words_like_ids(passage.title or passage.body))
            for passage in file.legacy_entries:
                self.reserve(words_like_ids(passage.title)[:1])
        # A link that names nothing would come to name the new record.
        self.reserve(link for r in memory.records for name in LINKS for link in getattr(r, name))

    def is_used(self, record_id: str) -> bool:
        self._look_elsewhere()
        return id_key(record_id) in self._used

    def _look_elsewhere(self) -> None:
        """Read history once, and only when needed: a random id is chosen without it."""
        for record_id in self._elsewhere():
            self.take(record_id)
        self._elsewhere = tuple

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
        if self._is_random:
            return self.take(self._random_id(_FIRST.get(kind, "P-1")[0]))
        self._look_elsewhere()
        like = self._models.get(kind) or _FIRST.get(kind, "P-1")
        return self.take(next_free_id(like, [self._highest.get(series(like), "")]))

    def _random_id(self, letter: str) -> str:
        while True:
            drawn = f"{letter}-{''.join(secrets.choice(_RANDOM_SIGNS) for _ in range(5))}"
            if RANDOM_ID.fullmatch(drawn) and id_key(drawn) not in self._used:
                return drawn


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
    """Choose the only file with records, if there is one. Files of imports do not count."""
    with_records = [
        file.path
        for file in memory.files
        if not (all(r.source_file for r in file.records) or _IMPORTED.search(file.path))
    ]
    return with_records[0] if len(with_records) == 1 else new_file(checkout, "records.md")


def gets_own_file(checkout: Checkout, given: str | None) -> bool:
    """Tell whether a new record gets a file of its own. `--file` may still name one for it."""
    return checkout.config.layout == "file-per-record" and not (given and Path(given).suffix)


def own_file(checkout: Checkout, record_id: str, words: str, topic: str | None) -> str:
    """Name a file for one record, in the topic's folder or else at the top of the memory."""
    # A refusal names the file, and must not repeat a secret.
    slug = "" if scan(words) else "-".join(re.findall(r"[^\W_]+", words.lower()))
    if len(slug) > _LONGEST_SLUG:
        slug = slug[: _LONGEST_SLUG + 1].rpartition("-")[0] or slug[:_LONGEST_SLUG]
    name = "-".join(filter(None, [record_id, slug])) + ".md"
    if topic is None:
        folders = [fixed_folder(pattern) for pattern in checkout.config.memory]
    else:
        folders = [f"{start}{topic}/" for start in ("", *map(fixed_folder, checkout.config.memory))]
    for folder in folders:
        if path := _memory_name(checkout, f"{folder or './'}{name}"):
            return path
    patterns = listed([code(pattern) for pattern in checkout.config.memory])
    raise Refusal(
        f"With `layout: file-per-record`, {code(folders[0] + name)} would be no memory file. "
        f"Those are {patterns}."
    )


def new_file(checkout: Checkout, *names: str) -> str:
    """Choose the first of these names that the config allows, or else the file that it names."""
    patterns = checkout.config.memory
    candidates = [fixed_folder(pattern) + name for pattern in patterns for name in names]
    for name in (*candidates, *(pattern for pattern in patterns if not is_pattern(pattern))):
        if is_memory_path(name, patterns):
            return name
    raise Refusal("The config's `memory` suggests no name for a new file. Give one with --file.")
