"""Work out what one step, from a merge base to a later commit, does to a pin."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property

from bot.contract.evidence import PinDrift, State, has_drifted
from bot.contract.fingerprints import Seen
from bot.contract.pins import Pin
from bot.drift.compare import compare, file_hash, member_code
from bot.drift.files import Files, Texts, extension
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Step, look_at, pin_state, resolve, whole_path

# Gives a pin's state at the merge base from the history, for a record that has no fingerprint.
FromHistory = Callable[[], PinDrift | None]


class StepEffects:
    """This reads only the cited files that the step touches. Earlier drift is not its doing."""

    def __init__(self, before: Files, after: Files, texts: Texts) -> None:
        self._before, self._after, self._texts = before, after, texts
        self.step = Step(before, after, texts)

    @cached_property
    def paths(self) -> list[str]:
        before, after = self._before, self._after
        return sorted({*after.changed_since(before), *before.changed_since(after)})

    @cached_property
    def _changed(self) -> Files:
        return Files(dict.fromkeys(self.paths, "changed"))

    @cached_property
    def _touched(self) -> Files:
        """Give the files that were there, and that the step alters or removes."""
        return Files({path: blob for path in self.paths if (blob := self._before.blob(path))})

    @cached_property
    def _among_touched(self) -> Step:
        return Step(Files({}), self._touched, self._texts)

    @cached_property
    def _touched_types(self) -> set[str]:
        return set(map(extension, self._touched.blobs))

    def touches(self, pin: Pin) -> bool:
        path = pin.name.strip("/")
        if self._before.has(path):
            return self._changed.has(path)
        return bool(self._touched.ending_in(path))

    def load(self, pins: Iterable[Pin]) -> None:
        """Read both versions of the cited files in one go, which saves calls to a forge."""
        paths = {path for pin in pins for path in (pin.name, *self._touched.ending_in(pin.name))}
        edited = [path for path in paths if self._touched.blob(path) and self._after.blob(path)]
        self._texts.load(it.blob(path) for it in (self._before, self._after) for path in edited)

    def state(self, pin: Pin, seen: Seen | None, history: FromHistory | None) -> PinDrift | None:
        """Say what the step does to a pin. None means nothing."""
        try:
            start = self._start(pin, seen, history)
            state = self._from(pin, *start) if start else None
        except Incomparable as error:
            return PinDrift(pin, "unknown", reason=str(error))
        if state and seen and has_drifted([state]):
            # The step may put back what the author saw.
            since_seen = pin_state(pin, seen, self._after, self._texts, self.step)
            state = since_seen if since_seen.state in ("unchanged", "moved") else state
        return replace(state, pin=pin) if state and state.state != "unchanged" else None

    def _start(
        self, pin: Pin, seen: Seen | None, history: FromHistory | None
    ) -> tuple[Pin, Seen | None] | None:
        """Find what a pin comes to at the merge base, if the step touches that."""
        whole = replace(pin, name=whole_path(pin, seen)) if seen and seen.path else pin
        if self.touches(whole) and (here := resolve(whole, self._before)):
            if not (pin.lines and history) or self._is_only_renamed(here.name):
                return here, seen
        elif not self._may_have_moved_here(whole, seen):
            return None
        state = history() if history else None
        if seen:
            state = pin_state(pin, seen, self._touched, self._texts, self._among_touched)
        if state and state.state == "unknown" and self.touches(whole):
            raise Incomparable(state.reason)
        is_touched = state and state.found and self.touches(state.found)
        return (state.found, state.seen) if state and state.found and is_touched else None

    def _may_have_moved_here(self, pin: Pin, seen: Seen | None) -> bool:
        """Tell whether a pin's file had left already, and may be one that the step touches."""
        path = pin.name.strip("/")
        is_missing = not (self._before.has(path) or self._before.ending_in(path))
        return (
            is_missing
            and extension(path) in self._touched_types
            and bool(seen or not pin.is_doubtful)
        )

    def _is_only_renamed(self, path: str) -> bool:
        now = self._after.blob(self.step.current_path(path) or "")
        return now is not None and self._texts.id_of(now) == self._before.blob(path)

    def _from(self, pin: Pin, start: Pin, seen: Seen | None) -> PinDrift | None:
        before, texts = self._before, self._texts
        if not before.blob(start.name):
            return self._of_folder(pin, start.name)
        is_in_place = f"/{start.name}".endswith(f"/{pin.name.strip('/')}")
        pin = pin if is_in_place else replace(pin, name=start.name)
        if seen and seen.symbol and start.symbol in ("", pin.symbol):
            start = replace(start, symbol=seen.symbol, lines=None)
        base: Seen | None
        if self._is_only_renamed(start.name):
            base = Seen(file_hash(start.name, before, texts), path=start.name)
        elif start.lines:
            # Lines that had drifted already can no longer be told from the others.
            kept = seen and compare(start, seen, before, texts)
            base = replace(seen, path=start.name) if seen and kept and kept.is_same else None
        else:
            base = look_at(pin, before, texts, start) or look_at(pin, before, texts)
        return pin_state(pin, base, self._after, texts, self.step) if base else None

    def _of_folder(self, pin: Pin, folder: str) -> PinDrift:
        """Compare a folder by the files that differ, since its hash would read them all."""
        if not (path := self.step.current_path(folder)):
            return PinDrift(pin, "gone")
        was = {it[len(folder) :]: self._before.blobs[it] for it in self._before.under(folder)}
        now = {it[len(path) :]: self._after.blobs[it] for it in self._after.under(path)}
        is_same = was.keys() == now.keys() and all(
            member_code(name, was[name], self._texts) == member_code(name, blob, self._texts)
            for name, blob in now.items()
            if blob != was[name]
        )
        slash = "/" * pin.name.endswith("/")
        moved = replace(pin, name=path + slash, commit="") if path != folder else None
        state: State = "changed" if not is_same else "moved" if moved else "unchanged"
        return PinDrift(pin, state, moved, found=replace(pin, name=path))
