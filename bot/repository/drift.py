"""Compare what records cite with what their authors saw, in a checkout or in a bare clone."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import unified_diff
from functools import cached_property
from typing import TYPE_CHECKING

from bot.contract.evidence import Moves, PinDrift, code_pins, needs_baseline, path_pins
from bot.contract.fingerprints import Fingerprint, Seen
from bot.contract.memory import Memory
from bot.contract.paths import is_memory_path, scope_paths
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.drift.compare import cited_text, lines_now
from bot.drift.comparer import Comparer, States
from bot.drift.files import Files
from bot.drift.outline import Incomparable
from bot.drift.pin_states import (
    look_at,
    moved_scopes,
    moved_sources,
    whole_path,
)
from bot.drift.renames import scope_root
from bot.repository.clone import WORK_TREE, CloneReader
from bot.repository.path_history import PathHistory

# These load the config's library, which is slow, and which a fingerprint does not need.
if TYPE_CHECKING:
    from bot.repository.baselines import Baselines
    from bot.repository.checkout import Checkout


class Drift:
    """This judges records against one commit, or against the work tree.

    A record's fingerprint says what its author saw. The history is read only for a record that has
    none, and for cited code that has left its place. `head` is the history that holds the records.
    """

    def __init__(
        self, clone: CloneReader, commit: str, patterns: Sequence[str], head: str | None = None
    ) -> None:
        self._clone, self._commit, self._patterns = clone, commit, tuple(patterns)
        self._texts, self._head = clone.texts, head or commit
        self.files = clone.listing(commit, self._patterns)
        self.history = PathHistory(clone, commit, self.files)
        self._comparer = Comparer(
            self.files, clone.texts, patterns, self.history, self._at_baseline
        )
        self.fingerprint = self._comparer.fingerprint

    @cached_property
    def _baselines(self) -> "Baselines":
        from bot.repository.baselines import Baselines

        return Baselines(self._clone, self._head, self._patterns)

    def _at_baseline(self, record: Record, pin: Pin) -> Seen | None:
        return self._baselines.seen(record, pin)

    @classmethod
    def of(cls, checkout: "Checkout") -> "Drift":
        """Open a checkout under git. A partial clone fetches nothing for it."""
        clone = checkout.reader(may_fetch=False)
        commit = WORK_TREE if checkout.has_work_tree else checkout.commit("HEAD")
        return cls(clone, commit, checkout.config.memory)

    def states(self, records: Sequence[Record]) -> States:
        """Give the state of each path that these records cite."""
        self.history.load(
            [it for it in self._comparer.differing(records) if not self.files.has(it)]
        )
        unhashed = filter(needs_baseline, records)
        cited = [(record, pin) for record in unhashed for pin in code_pins(record, self._patterns)]
        if not cited:
            return self._comparer.states(records)
        untouched = self._baselines.untouched(cited, self.files)
        known = {(r, pin): PinDrift(pin, "unchanged", found=pin) for r, pin in untouched}
        states = self._comparer.states(records, known)
        self._baselines.save()
        return states

    def moves(self, records: Sequence[Record]) -> dict[Record, Moves]:
        """Find the paths in these records' sources and scopes that are now elsewhere."""
        states, files = self.states(records), self.files
        roots = {scope_root(scope) for record in records for scope in scope_paths(record)}
        self.history.load([root for root in roots if root and not files.has(root)])
        moves = {
            r: Moves(moved_sources(states.get(r.key, ())), moved_scopes(r, files, self.history))
            for r in records
        }
        return {record: it for record, it in moves.items() if it.sources or it.scope}

    def first_fingerprint(self, pins: Iterable[Pin]) -> Fingerprint | None:
        """Hash what a new record's pins name: here, or at the commit that a pin gives."""
        found = {}
        for pin in (it for it in pins if not is_memory_path(it.name, self._patterns)):
            commit = self._clone.git.commit_of(pin.commit) if pin.commit else self._commit
            with suppress(Incomparable):
                if seen := look_at(pin, self._clone.listing(commit, self._patterns), self._texts):
                    found[pin] = seen
        return Fingerprint.of(found)

    def with_commit(self, state: PinDrift) -> PinDrift:
        is_news = state.state in ("changed", "moved", "gone")
        return replace(state, commit=self.history.commit_that_changed(state)) if is_news else state

    def difference(self, state: PinDrift) -> str:
        """Show how what a pin names differs from what was seen, as a unified diff."""
        seen, texts = state.seen, self._texts
        if not (seen and state.state in ("changed", "gone")):
            return ""
        old = self.history.as_seen(state)
        was = whole_path(state.pin, seen)
        was = was if old.has(was) or not state.found else state.found.name
        if not old.has(was):
            return ""

        def lines(path: str, files: Files, symbol: str) -> list[str]:
            run = lines_now(seen, (was, old), (path, files), texts) if seen.length else None
            if seen.length and not run:
                return []
            return cited_text(Pin("path", path, symbol=symbol, lines=run), files, texts).split("\n")

        try:
            before = lines(was, old, seen.symbol or state.pin.symbol)
            after = lines(state.found.name, self.files, state.found.symbol) if state.found else []
        except Incomparable as error:
            return f"The file {error}."
        return "\n".join(list(unified_diff(before, after, lineterm=""))[2:])

    def authors(self, commits: Sequence[str]) -> dict[str, str]:
        options = ("--no-walk", "--stdin", "--format=%H %an")
        rows = self._clone.git.lines("rev-list", *options, given=commits) if commits else []
        return dict(row.partition(" ")[::2] for row in rows)


def citing(memory: Memory) -> list[Record]:
    """List the current and disputed records that cite a path."""
    return [record for record in memory.records if path_pins(record) and memory.is_active(record)]
