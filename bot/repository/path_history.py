"""Ask a clone's history what has become of a path, and which commit changed what a pin names."""

from bisect import bisect_left
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from bot.contract.evidence import PinDrift
from bot.contract.fingerprints import Seen, in_letters
from bot.contract.pins import Pin
from bot.drift.compare import compare
from bot.drift.files import Files, extension, grouped
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Step, whole_path
from bot.git.objects import Edit
from bot.repository.clone import WORK_TREE, CloneReader

# How far back to look for code whose file was never committed just as its author had it.
_MOST_COMPARED = 50


class PathHistory:
    """This is the `Past` of one commit or of the work tree. It follows first parents."""

    def __init__(self, clone: CloneReader, commit: str, files: Files) -> None:
        self._clone, self._files = clone, files
        self._head = clone.head if commit == WORK_TREE else commit
        self._edits: dict[str, list[Edit]] = {}
        self._by_extension: dict[str, list[str]] = {}
        self._step = lru_cache(4)(self._step_between)

    def _step_between(self, old: str | None, new: str | None) -> Step:
        files = self._clone.listing(new) if new else self._files
        return Step(self._clone.listing(old), files, self._clone.texts)

    def load(self, paths: Collection[str]) -> None:
        """Read the edits of these files and folders in one walk."""
        if not (wanted := {path for path in paths if path not in self._edits}):
            return
        self._edits |= {path: [] for path in wanted}
        for edit in self._clone.git.edits(self._head, wanted) if self._head else ():
            place = edit.path
            while place:
                if place in wanted:
                    self._edits[place].append(edit)
                place = place.rpartition("/")[0]

    def edits(self, path: str) -> list[Edit]:
        self.load([path])
        return self._edits[path]

    def current_path(self, path: str) -> str | None:
        return self._files.follow(path, self._successor)

    def _successor(self, path: str) -> str | None:
        if self._clone.listing(self._head).has(path):
            return self._step(self._head, None).current_path(path)
        last = next(iter(self.edits(path)), None)
        return last and self._step(f"{last.commit}^", last.commit).current_path(path)

    def searched(self, kind: str) -> list[str]:
        self._by_extension = self._by_extension or grouped(self._files.paths, extension)
        return self._by_extension.get(kind, [])

    def had(self, copy: Pin, pin: Pin, seen: Seen) -> bool:
        commit = self._last_with(replace(pin, name=whole_path(pin, seen)), seen)
        with suppress(Incomparable):
            return commit is not None and self._step(commit, None).had(copy, pin, seen)
        return False

    def _last_with(self, pin: Pin, seen: Seen) -> str | None:
        """Name the last commit in which what a pin names was still in its file."""
        versions = {self._head: self._clone.listing(self._head).blob(pin.name)}
        versions |= {f"{edit.commit}^": edit.old for edit in self.edits(pin.name)}
        commits = [commit for commit, blob in versions.items() if blob]

        def has_it(commit: str | None) -> bool:
            with suppress(Incomparable):
                files = Files({pin.name: versions[commit] or ""})
                return compare(pin, seen, files, self._clone.texts) is not None
            return True

        exact = (n for n, it in enumerate(commits) if in_letters(versions[it] or "") == seen.file)
        since_seen = commits[: next(exact, _MOST_COMPARED) + 1]
        return next(iter(since_seen[bisect_left(since_seen, True, key=has_it) :]), None)

    def _is_as_seen(self, state: PinDrift, commit: str | None) -> bool | None:
        """Compare a pin at a commit, in its old place or its new. None means that it is absent."""
        assert state.seen
        files = self._clone.listing(commit)
        old = replace(state.pin, name=whole_path(state.pin, state.seen))
        for pin in (old, *([state.found] if state.found and state.state != "moved" else ())):
            with suppress(Incomparable):
                if files.has(pin.name) and (
                    it := compare(pin, state.seen, files, self._clone.texts)
                ):
                    return it.is_same
        return None

    def _commits_since_seen(self, state: PinDrift) -> list[str | None]:
        """List a commit that has the code as it was seen, and then the later ones to its file."""
        if not (state.seen and self._head):
            return []
        path, file = whole_path(state.pin, state.seen), state.seen.file
        edits = list(
            self._clone.git.edits(self._head, {path, state.found.name if state.found else path})
        )
        commits = list(dict.fromkeys(edit.commit for edit in edits))
        exact = (it.commit for it in edits if it.path == path and in_letters(it.new) == file)
        alike = (it for it in commits[:_MOST_COMPARED] if self._is_as_seen(state, it))
        first = next(exact, None) or next(alike, None)
        return list(commits[commits.index(first) :: -1]) if first else []

    def as_seen(self, state: PinDrift) -> Files:
        """Give the files of a commit that has a pin's code as it was seen, if the clone has one."""
        return self._clone.listing(next(iter(self._commits_since_seen(state)), None))

    def commit_that_changed(self, state: PinDrift) -> str | None:
        """Find the commit that gave a pin its state. It is empty for an uncommitted change."""
        if not (commits := self._commits_since_seen(state)):
            return None

        def has_its_state(commit: str | None) -> bool:
            is_same = self._is_as_seen(state, commit)
            return is_same is None if state.state == "gone" else not is_same

        later = commits[bisect_left(commits, True, lo=1, key=has_its_state) :]
        return later[0] if later else ""
