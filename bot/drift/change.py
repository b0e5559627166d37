"""Work out what one change does to the code that records cite and govern."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.contract.change import Change
from bot.contract.evidence import CodeChange, Moves, PinDrift, path_pins
from bot.contract.memory import Memory
from bot.contract.paths import covers, is_memory_path, is_pattern, scope_paths
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.drift.files import Files, Texts
from bot.drift.pin_states import Versions, moved_scope, pin_state

# Gives the files at a record's baseline and at the merge base, if the history has them, and a way
# to read them. It is slow, and seldom needed.
Past = Callable[[Record, Pin | None], tuple[Versions | None, Texts]]


def moves_of(
    record: Record, versions: Callable[[Pin | None], Versions | None], texts: Texts
) -> Moves:
    """Find the paths in a record's sources and scope that are now elsewhere."""
    states = (
        pin_state(pin, known, texts)
        for pin in path_pins(record)
        if not pin.commit and (known := versions(pin))
    )
    whole = versions(None)
    return Moves(
        {state.pin: state.now for state in states if state and state.now},
        {
            scope: found
            for scope in scope_paths(record)
            if whole and (found := moved_scope(scope, whole, texts))
        },
    )


@dataclass
class ChangedCode:
    change: Change
    # As the merge would leave it. `change` is empty if no memory file was touched.
    memory: Memory
    at_head: Memory
    memory_patterns: Sequence[str]
    before: Files
    after: Files
    tip: Files
    texts: Texts
    past: Past
    # Many records share a scope, and following one reads files.
    _moved_scopes: dict[str, str | None] = field(default_factory=dict, init=False)

    def effects(self) -> CodeChange:
        added = {record.key for record in self.change.added}
        records = [
            r for r in self.memory.records if r.key not in added and self.memory.is_active(r)
        ]
        # Following a move must not hide what else the change does to the same code.
        originals = [self.change.before.get(record.key) or record for record in records]
        touched = {r.key: list(filter(self._is_touched, path_pins(r))) for r in originals}
        self._load([pin for pins in touched.values() for pin in pins])
        pins = {r.key: list(self._states(r, touched[r.key])) for r in originals if touched[r.key]}
        moves = {r.key: self._moves(r, pins.get(r.key, ())) for r in originals}
        return CodeChange(
            self.memory,
            self._paths,
            pins,
            {key: found for key, found in moves.items() if found.sources or found.scope},
            frozenset(r.key for r in records if not self.at_head.get(r.key)),
            frozenset(filter(self._matches_nothing, self._added_scopes())),
            self._earlier_moves,
        )

    @cached_property
    def _paths(self) -> list[str]:
        changed = {*self.after.changed_since(self.before), *self.before.changed_since(self.after)}
        return sorted(path for path in changed if not is_memory_path(path, self.memory_patterns))

    @cached_property
    def _touched(self) -> Files:
        """Give the files that were there, and that the change alters or removes."""
        return Files.of({path: blob for path in self._paths if (blob := self.before.blob(path))})

    @cached_property
    def _changed(self) -> Files:
        return Files.of(dict.fromkeys(self._paths, "changed"))

    def _is_touched(self, pin: Pin) -> bool:
        path = pin.name.strip("/")
        if self.before.has(path):
            return self._changed.has(path)
        return bool(self._touched.ending_in(path))

    def _load(self, pins: Sequence[Pin]) -> None:
        paths = {path for pin in pins for path in (pin.name, *self._touched.ending_in(pin.name))}
        differing = [path for path in paths if self.before.blob(path) and self.after.blob(path)]
        self.texts.load(files.blob(p) for files in (self.before, self.after) for p in differing)

    def _states(self, record: Record, pins: Sequence[Pin]) -> Iterator[PinDrift]:
        step = Versions(self.before, self.before, self.after)
        for pin in pins:
            state = (
                self._of_lines(record, pin, step) if pin.lines else pin_state(pin, step, self.texts)
            )
            # With no start, it was gone before this change.
            if state and state.state != "unchanged" and (state.was or state.state == "unknown"):
                now = state.now
                if now and pin.lines:
                    now = self._in_renamed_file(pin, now, step)
                yield replace(state, pin=pin, now=now)

    def _in_renamed_file(self, pin: Pin, now: Pin, step: Versions) -> Pin:
        """Keep a pin's line numbers, which are its baseline's, if its whole file was renamed."""
        whole = pin_state(replace(pin, lines=None), step, self.texts)
        is_renamed = whole and whole.now and whole.now.name == now.name
        return replace(pin, name=now.name, commit="") if is_renamed else now

    def _of_lines(self, record: Record, pin: Pin, step: Versions) -> PinDrift | None:
        """Judge what the lines stood for when they were cited, since they may have shifted."""
        versions, texts = self.past(record, pin)
        if versions is None:
            return PinDrift(pin, "unknown", reason="has a baseline that this clone lacks")
        earlier = pin_state(pin, versions, texts)
        if earlier and earlier.found:
            return pin_state(earlier.found, step, self.texts)
        return earlier if earlier and earlier.state == "unknown" else None

    def _moves(self, record: Record, states: Sequence[PinDrift]) -> Moves:
        step = Versions(self.before, self.before, self.after)
        scopes = {scope: self._moved_scope(scope, step) for scope in scope_paths(record)}
        return Moves(
            # A pin that names its commit is right as it stands.
            {state.pin: state.now for state in states if state.now and not state.pin.commit},
            {scope: found for scope, found in scopes.items() if found},
        )

    def _moved_scope(self, scope: str, step: Versions) -> str | None:
        if scope not in self._moved_scopes:
            self._moved_scopes[scope] = (
                moved_scope(scope, step, self.texts) if self._paths else None
            )
        return self._moved_scopes[scope]

    def _earlier_moves(self, record: Record) -> Moves:
        return moves_of(record, lambda pin: self.past(record, pin)[0], self.past(record, None)[1])

    def _added_scopes(self) -> set[str]:
        # A repository of nothing but documents keeps records about code that is elsewhere.
        paths = self.after.paths.all if self.change.added else ()
        if all(path.startswith(".") or path.endswith(".md") for path in paths):
            return set()
        return {scope for record in self.change.added for scope in scope_paths(record)}

    def _matches_nothing(self, scope: str) -> bool:
        for files in (self.after, self.tip):
            paths = filter(files.blob, files.paths.all) if is_pattern(scope) else ()
            if scope in ("", ".") or files.has(scope) or any(covers(scope, p) for p in paths):
                return False
        return not self.after.is_behind(scope)
