"""Choose a new record's id, which no branch or worktree has ever used."""

import os
import re
import secrets
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from bot.contract.headings import read_heading
from bot.contract.ids import RANDOM_ID, id_key, id_order, next_free_id, series, words_like_ids
from bot.contract.memory import Memory
from bot.contract.text import Unreadable, content_hash, normalise
from bot.contract.values import LINKS, Kind
from bot.errors import CannotRun
from bot.git.run import GitFailed, git, git_line
from bot.reading.history import pathspecs
from bot.repository.checkout import Checkout
from bot.repository.files import memory_files
from bot.writing.shared_state import keep, read_kept

_FIRST = {"decision": "D-1", "fact": "F-1", "observation": "O-1", "open-question": "Q-1"}
# Without vowels, and without the signs that look alike.
_RANDOM_SIGNS = "23456789bcdfghjkmnpqrstvwxyz"
_COUNTED = re.compile(r"[A-Za-z][A-Za-z_-]{0,30}\d{1,6}")
_HEADING = re.compile(r"^ {0,3}(#{2,4}) (.*)", re.MULTILINE)
_HEADING_IN_PATCH = re.compile(r"^[-+ ]{1,5}(#{2,4}) (.*)", re.MULTILINE)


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


def ids_elsewhere(checkout: Checkout, *, remember: bool) -> set[str]:
    """Collect the ids that any branch has ever used, or that another worktree has on disk."""
    if not checkout.is_git:
        return set()
    try:
        return _ids_in_worktrees(checkout) | _ids_in_history(checkout, remember=remember)
    except GitFailed:
        if "promisor=true" not in git_line(checkout.root, "config", "--list"):
            raise
        raise CannotRun(
            "This partial clone lacks old memory files and could not fetch them, so the ids that "
            "were once used are unknown. Try again online, or set `ids: random` in the config."
        ) from None


def _ids_in_worktrees(checkout: Checkout) -> set[str]:
    rows = os.fsdecode(git(checkout.root, "worktree", "list", "--porcelain")).split("\n")
    roots = {Path(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree ")}
    ids = set()
    for root in roots - {checkout.root}:
        for name, status in memory_files(root, checkout.config.memory).items():
            if stat.S_ISREG(status.st_mode):
                ids |= _ids_in(_HEADING, (root / name).read_bytes())
    return ids


def _ids_in(heading_line: re.Pattern[str], data: bytes) -> set[str]:
    ids = set()
    for marks, text in set(heading_line.findall(normalise(data.decode(errors="replace")))):
        with suppress(Unreadable):
            if heading := read_heading(text.strip("# "), len(marks)):
                ids.add(heading.id)
    return ids


def _ids_in_history(checkout: Checkout, *, remember: bool) -> set[str]:
    """Search every branch's history, reading only the commits that were not read before."""
    paths = pathspecs(checkout)
    cache = f"ids-{content_hash(*paths)[:8]}.json"
    seen, known = read_kept(checkout, cache, tuple[list[str], list[str]]) or ([], [])
    ids = set(known)
    tips = git_line(checkout.root, "rev-list", "--no-walk", "--all").split()
    if set(tips) <= set(seen):
        return ids
    revisions = "".join([*(f"{tip}\n" for tip in tips), *(f"^{tip}\n" for tip in seen)])
    patches = git(
        checkout.root,
        *("log", "--ignore-missing", "--stdin", "--full-history", "--format=", "--cc", "-U0"),
        *("--text", "--no-color", "--no-ext-diff", "--no-textconv", "--", *paths),
        stdin=revisions.encode(),
    )
    ids |= _ids_in(_HEADING_IN_PATCH, patches)
    if remember:
        keep(checkout, cache, [tips, sorted(ids)])
    return ids
