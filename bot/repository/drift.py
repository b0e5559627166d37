"""Compare what records cite with their baselines, in a checkout or in a bare clone."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from difflib import unified_diff
from functools import cached_property
from pathlib import Path

import bot.drift
from bot.contract.evidence import Moves, PinDrift, path_pins
from bot.contract.memory import Memory
from bot.contract.paths import is_memory_path, scope_paths
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.contract.text import content_hash
from bot.drift.change import moves_of
from bot.drift.compare import cited_text, compare
from bot.drift.files import Files, Texts
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Versions, pin_state, resolve
from bot.git.objects import GitFolder
from bot.git.run import GitFailed
from bot.reading.history import head_of
from bot.repository.baselines import WORK_TREE, Baseline, BaselineSearch
from bot.repository.checkout import Checkout
from bot.repository.drift_cache import DriftCache
from bot.repository.files import git_folder
from bot.repository.timeline import Timeline
from bot.repository.work_tree import WorkTree

_MOST_SEARCHED = 5_000


class Drift:
    """This works out the state of these records' pins.

    With no `root`, they are compared with the timeline's head and not with a work tree.
    """

    def __init__(
        self,
        timeline: Timeline,
        root: Path | None,
        records: Sequence[Record],
        patterns: Sequence[str],
    ) -> None:
        self.timeline, self._records, self._patterns = timeline, records, patterns
        self._is_bare = root is None
        self.work = WorkTree(timeline, root)
        self.texts = Texts(self.work.read, _MOST_SEARCHED)

    @cached_property
    def _cache(self) -> DriftCache:
        program = [str(path.stat().st_mtime_ns) for path in Path(*bot.drift.__path__).glob("*.py")]
        stamp = content_hash(*sorted(program), *self._patterns, *self.timeline.cut_off_at)
        return DriftCache(self.timeline.git.path / "onrecord-drift.json", stamp)

    @cached_property
    def _baselines(self) -> dict[str, Baseline]:
        search, cache = BaselineSearch(self.timeline, self.work, self._patterns), self._cache
        written, verified = search.uncommitted()
        for record in self._records:
            # Git ignores its file. In a submodule, though, it has a history that is not this one.
            if not self.work.files.blob(record.path) and not self.work.files.is_behind(record.path):
                written.add(record.key)
        keys = {record.key for record in self._records} - written
        found = search.committed(keys, cache.head, cache.baselines)
        if (cache.head, cache.baselines) != (self.timeline.head, found):
            cache.head, cache.baselines, cache.has_news = self.timeline.head, found, True
        return {
            **found,
            **{key: Baseline(found[key].written, WORK_TREE) for key in verified & keys},
            **dict.fromkeys(written, Baseline(WORK_TREE, None)),
        }

    @cached_property
    def _named_commits(self) -> dict[str, str]:
        pins = (pin for record in self._records for pin in path_pins(record))
        return self.timeline.resolve(list({pin.commit for pin in pins if pin.commit}))

    def _commits(self, record: Record, pin: Pin | None) -> tuple[str, str] | None:
        """Give the commit at which a pin was written, and its baseline."""
        written, verified = self._baselines.get(record.key, (None, None))
        if pin and pin.commit:
            written = self._named_commits.get(pin.commit)
        baseline = verified or written
        return (written or baseline, baseline) if baseline else None

    def _files_at(self, commit: str) -> Files:
        return self.work.files if commit == WORK_TREE else self.timeline.files_at(commit)

    def versions(
        self, record: Record, pin: Pin | None, now: Files | None = None
    ) -> Versions | None:
        if commits := self._commits(record, pin):
            written, baseline = map(self._files_at, commits)
            return Versions(written, baseline, now or self.work.files)
        return None

    def moves(self, record: Record) -> Moves:
        if not path_pins(record) and all(map(self.work.files.has, scope_paths(record))):
            return Moves()
        return moves_of(record, lambda pin: self.versions(record, pin), self.texts)

    def states(self, *, with_commits: Collection[str] = ()) -> dict[str, list[PinDrift]]:
        """Give the state of each path that the records cite, by the records' keys.

        The commit that changed a pin takes longer to find, so it is found only for these keys.
        """
        cited = [(r, pin) for r in self._records for pin in self._pins(r)]
        found: dict[tuple[Record, Pin], PinDrift | None] = {}
        kept, self._cache.states = self._cache.states, {}
        # Pins of one file follow each other, so that it is parsed once.
        for record, pin in sorted(cited, key=lambda pair: pair[1].name):
            try:
                found[record, pin] = self._state(record, pin, kept, record.key in with_commits)
            except GitFailed as error:
                # The bot's own clone is whole, so there the failure is one to try again.
                if self._is_bare:
                    raise
                reason = f"has a history that cannot be read ({error})"
                return _by_record((each, self._unknown(it, reason)) for each, it in cited)
        self._cache.save()
        return _by_record((record, found[record, pin]) for record, pin in cited)

    def _pins(self, record: Record) -> list[Pin]:
        # A memory file changes with every record that it gains.
        return [pin for pin in path_pins(record) if not is_memory_path(pin.name, self._patterns)]

    def _unknown(self, pin: Pin, reason: str) -> PinDrift | None:
        is_a_path = not pin.is_doubtful or self._blob_now(pin) != ""
        return PinDrift(pin, "unknown", reason=reason) if is_a_path else None

    def _state(
        self,
        record: Record,
        pin: Pin,
        kept: dict[str, tuple[str, PinDrift | None]],
        with_commit: bool,
    ) -> PinDrift | None:
        if not (commits := self._commits(record, pin)):
            is_shallow = bool(self.timeline.cut_off_at)
            return self._unknown(
                pin, f"has a baseline that this {'shallow ' * is_shallow}clone lacks"
            )
        key = content_hash(repr(pin), *commits)
        basis, state = self._cache.states.get(key) or kept.get(key, ("?", None))
        if basis != self._basis(pin, state):
            versions = self.versions(record, pin)
            state = pin_state(pin, versions, self.texts) if versions else None
            self._cache.has_news = True
        if (
            with_commit
            and state
            and state.was
            and state.state != "unchanged"
            and state.commit is None
        ):
            state = replace(state, commit=self._commit_that_changed(state, commits[1]))
            self._cache.has_news = True
        # What a partial clone lacks today it may have tomorrow.
        if not (state and "clone" in state.reason):
            self._cache.states[key] = self._basis(pin, state), state
        return state

    def _blob_now(self, pin: Pin) -> str | None:
        """Give the blob of a pin's file, nothing if there is none, or None for anything else."""
        try:
            here = resolve(pin, self.work.files)
        except Incomparable:
            return None
        return self.work.files.blob(here.name) if here else ""

    def _basis(self, pin: Pin, state: PinDrift | None) -> str:
        """Name what a state depends on: one file if the pin is still in place, and else all."""
        is_in_place = state is None or (state.state in ("unchanged", "changed") and not state.now)
        blob = self._blob_now(pin) if is_in_place else None
        return self._everything if blob is None else blob

    @cached_property
    def _everything(self) -> str:
        return content_hash(str(self.timeline.head), *map(str, self.work.changes))

    def _commit_that_changed(self, state: PinDrift, baseline: str) -> str:
        """Bisect the commits to a pin's file. The answer is empty if the change is uncommitted."""
        was = state.was or state.pin
        if baseline == WORK_TREE:
            return ""
        old = self._files_at(baseline)

        def differs(commit: str) -> bool:
            try:
                result = compare(was, old, self._files_at(commit), self.texts)
            except Incomparable:
                return False
            if state.state == "moved":
                return not result.found or (result.found.name, result.found.symbol) != (
                    was.name,
                    was.symbol,
                )
            return not (result.found if state.state == "gone" else result.is_same)

        commits = self.timeline.commits_changing({was.name, (state.found or was).name}, baseline)
        if baseline not in self.timeline.places:
            # The baseline is on a side branch, so the commits before it differ as well.
            same = (n for n in reversed(range(len(commits))) if not differs(commits[n]))
            commits = commits[next(same, len(commits)) :]
        return "".join(commits[bisect_left(commits, True, key=differs) :][:1])

    def authors(self, commits: Sequence[str]) -> dict[str, str]:
        options = ("--no-walk", "--stdin", "--format=%H %an")
        rows = self.timeline.git.lines("rev-list", *options, given=commits) if commits else []
        return dict(row.partition(" ")[::2] for row in rows)

    def difference(self, record: Record, state: PinDrift) -> str:
        """Show how what a pin names differs from its baseline, as a unified diff."""
        versions = self.versions(record, state.pin)
        if not (versions and state.was and state.state in ("changed", "gone")):
            return ""
        try:
            old = cited_text(state.was, versions.baseline, self.texts).split("\n")
            new = (
                cited_text(state.found, versions.now, self.texts).split("\n") if state.found else []
            )
        except Incomparable as error:
            return f"The file {error}."
        return "\n".join(list(unified_diff(old, new, lineterm=""))[2:])


def _by_record(states: Iterable[tuple[Record, PinDrift | None]]) -> dict[str, list[PinDrift]]:
    grouped: dict[str, list[PinDrift]] = {}
    for record, state in states:
        if state:
            grouped.setdefault(record.key, []).append(state)
    return grouped


def citing(memory: Memory) -> list[Record]:
    """List the current and disputed records that cite a path."""
    return [record for record in memory.records if path_pins(record) and memory.is_active(record)]


@contextmanager
def drift_in(
    checkout: Checkout, records: Sequence[Record], base: str | None = None
) -> Iterator[Drift]:
    """Open the history of a checkout under git, up to its work tree or else to this commit."""
    git = GitFolder(git_folder(checkout.root) or checkout.root / ".git")
    with closing(Timeline(git, base or head_of(checkout))) as timeline:
        root = checkout.root if checkout.has_work_tree and not base else None
        yield Drift(timeline, root, records, checkout.config.memory)
