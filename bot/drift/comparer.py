"""Compare records with one version of the files, and hash what they cite in it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.contract.evidence import PinDrift, code_pins, needs_baseline, seen_by
from bot.contract.fingerprints import Fingerprint, Seen
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.drift.compare import file_hash
from bot.drift.files import Files, Texts
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Past, pin_state, seen_again, unseen_state, whole_path

# By the records' keys.
States = dict[str, list[PinDrift]]


@dataclass
class Comparer:
    # These leave the memory files out.
    files: Files
    texts: Texts
    memory_patterns: Sequence[str]
    past: Past
    # Gives what was seen for a record that has no fingerprint. Raises `Incomparable`.
    at_baseline: Callable[[Record, Pin], Seen | None] = lambda record, pin: None

    def differing(self, records: Iterable[Record]) -> set[str]:
        """List the cited paths that are not byte for byte as their fingerprints have them."""
        seen = {(whole_path(pin, it), it.file) for r in records for pin, it in seen_by(r).items()}
        return {path for path, was in seen if file_hash(path, self.files, self.texts) != was}

    def states(
        self, records: Sequence[Record], known: Mapping[tuple[Record, Pin], PinDrift] | None = None
    ) -> States:
        """Give the state of each path that these records cite."""
        cited = [(r, pin) for r in records for pin in code_pins(r, self.memory_patterns)]
        seen = {record: seen_by(record) for record in records}
        found: dict[tuple[Record, Pin], PinDrift | None] = dict(known or {})
        self.texts.load(map(self.files.blob, self.differing(records)))
        # Pins of one file follow each other, so that it is parsed once.
        for record, pin in sorted(cited, key=lambda pair: pair[1].name):
            if (record, pin) not in found:
                found[record, pin] = self._state(record, pin, seen[record].get(pin))
        states: States = {}
        for record, pin in cited:
            if state := found[record, pin]:
                states.setdefault(record.key, []).append(state)
        return states

    def _state(self, record: Record, pin: Pin, seen: Seen | None) -> PinDrift | None:
        try:
            if needs_baseline(record):
                seen = self.at_baseline(record, pin)
            elif not record.fingerprint:
                raise Incomparable("is cited by a record whose `fingerprint` is damaged")
        except Incomparable as error:
            is_a_path = not pin.is_doubtful or unseen_state(pin, self.files, self.texts)
            return PinDrift(pin, "unknown", reason=str(error)) if is_a_path else None
        if seen is None:
            return unseen_state(pin, self.files, self.texts)
        return pin_state(pin, seen, self.files, self.texts, self.past)

    def fingerprint(self, record: Record) -> Fingerprint | None:
        """Hash what a record's pins have come to, for someone who has checked it again."""
        states = {state.pin: state for state in self.states([record]).get(record.key, ())}
        found = {}
        for pin in code_pins(record, self.memory_patterns):
            state = states.get(pin, PinDrift(pin, "unknown"))
            if seen := seen_again(state, self.files, self.texts, self.past):
                found[pin] = seen
        return Fingerprint.of(found)
