"""Work out what one change does to the code that records cite and govern."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

from bot.contract.change import Change
from bot.contract.evidence import (
    CodeChange,
    Moves,
    PinDrift,
    code_pins,
    has_drifted,
    is_verified_again,
    needs_baseline,
    seen_by,
)
from bot.contract.fingerprints import Seen
from bot.contract.memory import Memory
from bot.contract.paths import covers, is_pattern, scope_paths
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.drift.comparer import Comparer
from bot.drift.files import Files, Texts
from bot.drift.outline import Incomparable
from bot.drift.pin_states import look_at, moved_scopes, moved_sources
from bot.drift.step import StepEffects


class History(Protocol):
    """This judges records at one commit, with all that git remembers. It is seldom needed."""

    def states(self, records: Sequence[Record]) -> dict[str, list[PinDrift]]: ...

    def moves(self, records: Sequence[Record]) -> dict[Record, Moves]: ...


@dataclass
class ChangedCode:
    change: Change
    # As the merge would leave it. `change` is empty if no memory file was touched.
    memory: Memory
    at_head: Memory
    memory_patterns: Sequence[str]
    # These leave the memory files out.
    before: Files
    after: Files
    tip: Files
    texts: Texts
    at_merge_base: Callable[[], History]
    # None if the change is a single commit, which is then the baseline of all that it writes.
    at_head_commit: Callable[[], History] | None

    @cached_property
    def _own(self) -> StepEffects:
        return StepEffects(self.before, self.after, self.texts)

    @cached_property
    def _bases(self) -> StepEffects:
        return StepEffects(self.before, self.tip, self.texts)

    def effects(self) -> CodeChange:
        added = {record.key for record in self.change.added}
        active = list(filter(self.memory.is_active, self.memory.records))
        # Following a move must not hide what else the change does to the same code.
        older = [self.change.before.get(r.key) or r for r in active if r.key not in added]
        signed = [record for record in active if self._is_signed(record)]
        self._own.load(pin for record in older for pin in self._pins(record))
        pins = {record.key: list(self._step_states(record)) for record in older}
        since_signed = {record.key: self._since_signed(record) for record in signed}
        moves = {
            r.key: self._moves(r, pins.get(r.key) or since_signed.get(r.key, ())) for r in older
        }
        moves |= {key: Moves(moved_sources(since_signed.get(key, ()))) for key in added}
        return CodeChange(
            memory=self.memory,
            paths=self._own.paths,
            pins={key: states for key, states in pins.items() if states},
            outdated={key: _drifted(states) for key, states in since_signed.items()},
            outdated_on_base={r.key: _drifted(self._on_base(r)) for r in signed},
            watched=sorted({path for record in signed for path in self._cited_files(record)}),
            removed_scopes={r.key: gone for r in older if (gone := self._removed_scopes(r))},
            moves={key: found for key, found in moves.items() if found.sources or found.scope},
            only_on_base=frozenset(r.key for r in older if not self.at_head.get(r.key)),
            unmatched_scopes=frozenset(filter(self._matches_nothing, self._added_scopes())),
            earlier_moves=lambda record: self.at_merge_base().moves([record]).get(record, Moves()),
            fingerprint=self._at_head.fingerprint,
        )

    def _pins(self, record: Record) -> list[Pin]:
        return code_pins(record, self.memory_patterns)

    def _cited_files(self, record: Record) -> Iterator[str]:
        for pin in self._pins(record):
            yield from [pin.name] if self.before.blob(pin.name) else self.before.ending_in(pin.name)

    def _is_signed(self, record: Record) -> bool:
        """Tell whether the change adds a record or verifies it."""
        old, new = self.change.before.get(record.key), self.change.after.get(record.key)
        return new is not None and (old is None or is_verified_again(old, new))

    def _step_states(self, record: Record) -> Iterator[PinDrift]:
        seen = seen_by(record)
        for pin in self._pins(record):
            history = partial(self._from_history, record, pin) if needs_baseline(record) else None
            if state := self._own.state(pin, seen.get(pin), history):
                yield state

    def _from_history(self, record: Record, pin: Pin) -> PinDrift | None:
        states = self.at_merge_base().states([record]).get(record.key, ())
        return next((state for state in states if state.pin == pin), None)

    def _since_signed(self, record: Record) -> list[PinDrift]:
        """Compare the head with what was seen by whoever added or verified the record here."""
        if not needs_baseline(record):
            states = self._at_head.states([record]).get(record.key, [])
        elif self.at_head_commit and self._pins(record):
            states = self.at_head_commit().states([record]).get(record.key, [])
        else:
            states = []
        # A new record that names a commit speaks of that commit, whatever has happened since.
        return [it for it in states if it.seen and (record.verified or not it.pin.commit)]

    def _on_base(self, record: Record) -> Iterator[PinDrift]:
        """Yield what the base branch has done meanwhile to the code that a signed record cites."""
        stored = seen_by(record)
        for pin in filter(self._bases.touches, self._pins(record)):
            with suppress(Incomparable):
                seen = stored.get(pin) or look_at(pin, self.after, self.texts)
                if not pin.commit and seen and (state := self._bases.state(pin, seen, None)):
                    yield state

    def _moves(self, record: Record, states: Sequence[PinDrift]) -> Moves:
        scopes = moved_scopes(record, self.after, self._own.step) if self._own.paths else {}
        return Moves(moved_sources(states), scopes)

    def _removed_scopes(self, record: Record) -> list[str]:
        own = filter(self.before.blob, scope_paths(record))
        return [path for path in own if not self._own.step.current_path(path)]

    @cached_property
    def _at_head(self) -> Comparer:
        return Comparer(self.after, self.texts, self.memory_patterns, self._own.step, self._seen)

    def _seen(self, record: Record, pin: Pin) -> Seen | None:
        """Stand in for a missing fingerprint, well enough to tell what a pin has come to."""
        if record in self.change.added:
            return None
        if not pin.lines:
            return look_at(pin, self.before, self.texts)
        earlier = self._from_history(record, pin)
        return earlier.seen if earlier else None

    def _added_scopes(self) -> set[str]:
        # A repository of nothing but documents keeps records about code that is elsewhere.
        paths = self.after.paths if self.change.added else ()
        if all(path.startswith(".") or path.endswith(".md") for path in paths):
            return set()
        return {scope for record in self.change.added for scope in scope_paths(record)}

    def _matches_nothing(self, scope: str) -> bool:
        memory = Files({file.path: file.version or "-" for file in self.at_head.files})
        for files in (self.after, self.tip, memory):
            paths = files.paths if is_pattern(scope) else ()
            if scope in ("", ".") or files.has(scope) or any(covers(scope, p) for p in paths):
                return False
        return not self.after.is_behind(scope)


def _drifted(states: Iterable[PinDrift]) -> list[PinDrift]:
    return [state for state in states if has_drifted([state])]
