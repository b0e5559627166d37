"""Find the commits at which each record was written and last verified."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from bot.contract.limits import MAX_MEMORY_FILE_BYTES
from bot.contract.paths import fixed_folder, is_memory_path
from bot.drift.baselines import written_and_verified
from bot.git.run import GitFailed
from bot.repository.timeline import FileChange, Timeline
from bot.repository.work_tree import WorkTree

# This stands in place of a commit for what has not been committed.
WORK_TREE = "work tree"


class Baseline(NamedTuple):
    # None if that was before the first commit that this clone has.
    written: str | None
    verified: str | None


class BaselineSearch:
    def __init__(self, timeline: Timeline, work: WorkTree, patterns: Sequence[str]) -> None:
        self._timeline, self._work, self._patterns = timeline, work, patterns
        self._folders = tuple(map(fixed_folder, patterns))
        # The paths that memory files had before they were moved to where the config now looks.
        self._former: set[str] = set()

    def uncommitted(self) -> tuple[set[str], set[str]]:
        return self._written_and_verified(self._work.changes)

    def committed(
        self, keys: Collection[str], known_at: str | None, known: Mapping[str, Baseline]
    ) -> dict[str, Baseline]:
        """Walk back until each record was written, or to a commit whose baselines are known."""
        found = dict(known) if known_at == self._timeline.head else {}
        missing, verified = set(keys) - found.keys(), dict[str, str]()
        for commit, changes in self._timeline.steps if missing else ():
            if commit == known_at:
                for key in missing & known.keys():
                    found[key] = Baseline(known[key][0], verified.get(key, known[key][1]))
                missing -= known.keys()
            if commit in self._timeline.cut_off_at or not missing:
                break
            written, checked = self._written_and_verified(changes)
            for key in checked:
                verified.setdefault(key, commit)
            for key in written & missing:
                found[key] = Baseline(commit, verified.get(key))
                missing.remove(key)
        return found | {key: Baseline(None, verified.get(key)) for key in missing}

    def _written_and_verified(self, changes: Sequence[FileChange]) -> tuple[set[str], set[str]]:
        own = [change for change in changes if self._is_memory(change.path)]
        if any(change.old is None for change in own):
            removed = (c for c in changes if c.new is None and c.path.endswith(".md"))
            moved_in = [change for change in removed if not self._is_memory(change.path)]
            self._former.update(change.path for change in moved_in)
            own += moved_in
        return written_and_verified((self._data(c.old), self._data(c.new)) for c in own)

    def _is_memory(self, path: str) -> bool:
        is_near = path.startswith(self._folders)
        return (is_near and is_memory_path(path, self._patterns)) or path in self._former

    def _data(self, blob: str | None) -> bytes:
        try:
            return (self._work.data(blob, MAX_MEMORY_FILE_BYTES) or b"") if blob else b""
        except KeyError:
            raise GitFailed("this clone lacks an earlier version of a memory file") from None
