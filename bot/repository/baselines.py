"""Work out what the author saw of a record that has no fingerprint, from its baseline.

The baseline is the oldest commit that has the record with its latest `verified`, on whichever
parent that lies. So no merge, and no revert, moves it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from bot.contract.config import Config
from bot.contract.evidence import path_pins, verification
from bot.contract.fingerprints import SCHEME, Seen
from bot.contract.limits import MAX_MEMORY_FILE_BYTES
from bot.contract.memory_file import read_memory_text
from bot.contract.paths import CONFIG_PATH, DEFAULT_MEMORY, is_memory_path
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.contract.text import content_hash, normalise
from bot.drift.compare import mentions
from bot.drift.files import Files
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Step, look_at, pin_state, seen_again
from bot.git.objects import Addition
from bot.git.run import GitFailed
from bot.repository.clone import WORK_TREE, CloneReader
from bot.repository.json_cache import read_cached, write_cached

_HEADING = re.compile(rb"\n#{2,4} ")
_READ_AT_ONCE = 20


# A record's paths as one version of it spells them: each one's name, symbol and lines.
_Spellings = list[tuple[str, str, tuple[int, int] | None]]


@dataclass
class _Kept:
    """This goes by blobs and commits, so it is never stale. It holds no text of a record."""

    # For each edit of a memory file, the versions of records that it wrote.
    versions: dict[str, dict[str, _Spellings]] = field(default_factory=dict)
    seen: dict[str, Seen] = field(default_factory=dict)


class Baseline(NamedTuple):
    commit: str
    pins: _Spellings

    def spelling_of(self, record: Record, pin: Pin) -> Pin:
        """Give a pin as it was before it followed any move."""
        own = path_pins(record)
        if len(own) != len(self.pins):
            return pin
        name, symbol, lines = self.pins[own.index(pin)]
        return replace(pin, name=name, symbol=symbol, lines=lines)


class Baselines:
    """These are the baselines in the history of a commit, or of the work tree."""

    def __init__(self, clone: CloneReader, head: str, patterns: tuple[str, ...]) -> None:
        self._clone, self._patterns, self._has_work_tree = clone, patterns, head == WORK_TREE
        self._given_head = head
        self._file, self._has_news = clone.git.path / "onrecord-drift.json", False

    @cached_property
    def _head(self) -> str | None:
        return self._clone.head if self._has_work_tree else self._given_head

    @cached_property
    def _kept(self) -> _Kept:
        return read_cached(self._file, _Kept) or _Kept()

    def save(self) -> None:
        if self._has_news:
            write_cached(self._file, self._kept)
        self._has_news = False

    def untouched(
        self, cited: Sequence[tuple[Record, Pin]], now: Files
    ) -> list[tuple[Record, Pin]]:
        """Pick the pins whose whole file is as at their baseline, which takes no parser."""
        asked = {}
        for record, pin in cited:
            with suppress(Incomparable):
                if now.blob(pin.name) and not pin.lines:
                    asked[record, pin] = f"{self._latest(record, pin).commit}:{pin.name}"
        answers = zip(asked, self._clone.git.blobs_at(list(asked.values())), strict=True)
        same = [(record, pin) for (record, pin), blob in answers if blob == now.blob(pin.name)]
        self._clone.texts.load(now.blob(pin.name) for _, pin in same if pin.symbol)
        return [(record, pin) for record, pin in same if self._may_have_symbol(pin, now)]

    def _may_have_symbol(self, pin: Pin, now: Files) -> bool:
        with suppress(Incomparable):
            return not pin.symbol or mentions(
                self._clone.texts.text(now.blobs[pin.name]), pin.symbol
            )
        return False

    def seen(self, record: Record, pin: Pin) -> Seen | None:
        """Hash what a pin named at its baseline, if it was there. Raises `Incomparable`."""
        latest = self._latest(record, pin)
        key = content_hash(SCHEME, latest.commit, _checking(record), str(pin))[:16]
        if key in self._kept.seen:
            return self._kept.seen[key]
        seen = self._seen_at(latest, record, pin)
        if record.verified and (pin.lines or not seen):
            seen = self._carried(record, pin, latest) or seen
        if seen and seen.code and latest.commit != WORK_TREE:
            self._kept.seen[key], self._has_news = seen, True
        return seen

    def _seen_at(self, baseline: Baseline, record: Record, pin: Pin) -> Seen | None:
        files, texts = self._clone.listing(baseline.commit, self._patterns), self._clone.texts
        earlier = baseline.spelling_of(record, pin)
        return look_at(pin, files, texts) or look_at(earlier, files, texts)

    def _carried(self, record: Record, pin: Pin, latest: Baseline) -> Seen | None:
        """Follow a pin from the commit that wrote it, when its lines and its path were right."""
        with suppress(Incomparable):
            written, texts = self._written(record, pin), self._clone.texts
            old, new = (self._clone.listing(it.commit, self._patterns) for it in (written, latest))
            if seen := self._seen_at(written, record, pin):
                step = Step(old, new, texts)
                return seen_again(pin_state(pin, seen, new, texts, step), new, texts, step)
        return None

    def _latest(self, record: Record, pin: Pin) -> Baseline:
        if record.verified:
            return self._first_with(record, _checking(record))
        return self._written(record, pin)

    def _written(self, record: Record, pin: Pin) -> Baseline:
        if not pin.commit:
            return self._first_with(record, _writing(record))
        if commit := self._clone.git.commit_of(pin.commit):
            return Baseline(commit, [])
        raise self._lacking()

    def _first_with(self, record: Record, version: str) -> Baseline:
        found = (self._first or {}).get(version)
        if found and found.commit not in self._clone.cut_off_at:
            return found
        is_uncommitted = self._has_work_tree and self._first is not None and not found
        # In a submodule, a record has a history that is not this one.
        if is_uncommitted and not self._clone.listing(WORK_TREE).is_behind(record.path):
            return Baseline(WORK_TREE, [])
        raise self._lacking()

    def _lacking(self) -> Incomparable:
        kind = "shallow " if self._clone.is_shallow else "partial " if self._first is None else ""
        return Incomparable(f"has a baseline that this {kind}clone lacks")

    @cached_property
    def _first(self) -> dict[str, Baseline] | None:
        try:
            additions, kept = self._additions(), self._kept.versions
        except GitFailed:
            # Only a user's clone can be partial. In the bot's own, this is a failure to try again.
            if not self._has_work_tree:
                raise
            return None
        unread = list({_key(it): it for it in additions if _key(it) not in kept}.values())
        self._has_news |= bool(unread)
        for start in range(0, len(unread), _READ_AT_ONCE):
            batch = unread[start : start + _READ_AT_ONCE]
            wanted = {blob for it in batch for blob in (it.replaced, it.blob) if blob.strip("0")}
            blobs = self._clone.read(wanted, MAX_MEMORY_FILE_BYTES)
            if wanted - blobs.keys():
                return None
            for it in batch:
                kept[_key(it)] = _versions(blobs.get(it.replaced), blobs[it.blob])
        first: dict[str, Baseline] = {}
        for addition in additions:
            for version, pins in kept[_key(addition)].items():
                first.setdefault(version, Baseline(addition.commit, pins))
        return first

    def _additions(self) -> list[Addition]:
        """List the versions of the memory files, oldest first, wherever the config has had them."""
        if not self._head:
            return []
        git, patterns = self._clone.git, {DEFAULT_MEMORY, *self._patterns}
        for edit in git.edits(self._head, [CONFIG_PATH]):
            if edit.old and isinstance(config := self._clone.config_in(edit.old), Config):
                patterns.update(config.memory)
        globs = [f":(glob){pattern}" for pattern in patterns]
        commits = git.lines("rev-list", "--date-order", "--reverse", self._head, "--", *globs)
        return [it for it in git.additions(commits) if is_memory_path(it.path, list(patterns))]


def _key(addition: Addition) -> str:
    return f"{addition.replaced[:16]} {addition.blob[:16]}"


def _writing(record: Record) -> str:
    # A formatter may change all but the words.
    return content_hash(record.key, *re.findall(r"[^\W_]+", record.statement))[:16]


def _checking(record: Record) -> str:
    checked = content_hash(_writing(record), *map(str, verification(record)))[:16]
    return checked if record.verified else _writing(record)


def _versions(old: bytes | None, new: bytes | None) -> dict[str, _Spellings]:
    """Name the versions of the records that an edit of a file writes, if they cite a path."""
    return {
        version: [(pin.name, pin.symbol, pin.lines) for pin in pins]
        for record in _records(_differing_sections(old or b"", new or b""))
        if (pins := path_pins(record))
        for version in (_writing(record), _checking(record))
    }


def _records(data: bytes) -> Iterator[Record]:
    yield from read_memory_text("", normalise(data.decode(errors="replace"))).records


def _differing_sections(old: bytes, new: bytes) -> bytes:
    """Cut off the sections that the new version starts and ends with as the old one did."""
    same = _common_start(old, new)
    start = max(new.rfind(b"\n" + b"#" * level + b" ", 0, same) for level in (2, 3, 4)) + 1
    old, new = old[start:], new[start:]
    heading = _HEADING.search(new, len(new) - _common_start(old[::-1], new[::-1]))
    return new[: heading.start()] if heading else new


def _common_start(one: bytes, other: bytes) -> int:
    low, high = 0, min(len(one), len(other))
    while low < high:
        middle = (low + high + 1) // 2
        if one[low:middle] == other[low:middle]:
            low = middle
        else:
            high = middle - 1
    return low
