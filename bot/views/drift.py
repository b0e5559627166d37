"""Render the records whose cited code has changed or moved, for `drift` and `show`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bot.contract.evidence import PinDrift, has_drifted, not_compared
from bot.contract.records import Record
from bot.contract.text import counted, printable
from bot.views.results import tag_json
from bot.views.snapshot import Row, Snapshot, tag_for
from bot.views.tables import shortened

# Finding the commit behind a change reads the history, so `drift` does it for at most so many.
MOST_TRACED = 50
_UNTRACED = "To see who changed the code, narrow this with `--path`, or run `onrecord show ID`."
_ADVICE = {
    "changed": "If a record still holds, run `onrecord verify ID`. If not, supersede or "
    "withdraw it.",
    "gone": "A record whose evidence is gone stays listed until it is superseded or withdrawn.",
    "moved": "`onrecord check --fix` corrects the paths that have moved.",
}


@dataclass(frozen=True)
class DriftedPin:
    drift: PinDrift
    author: str | None = None
    difference: str = field(default="", repr=False)

    def as_json(self) -> dict[str, object]:
        drift = self.drift
        return {
            "pin": str(drift.pin),
            "state": drift.state,
            "now": drift.now and str(drift.now),
            "commit": drift.commit or None,
            "author": self.author,
            "reason": f"The file {drift.reason}." if drift.reason else None,
        }

    def text(self) -> str:
        drift = self.drift
        said = [f"{drift.state:8}{drift.pin}"]
        said += [f"now {drift.now}"] if drift.now else []
        said += [f"the file {drift.reason}"] if drift.reason else []
        if drift.commit is not None:
            said.append(
                f"in {drift.commit[:12]} by {self.author}" if drift.commit else "uncommitted"
            )
        return printable(", ".join(said))


@dataclass(frozen=True)
class DriftReport:
    snapshot: Snapshot
    # The pins that are not unchanged.
    pins: Mapping[Record, Sequence[DriftedPin]]
    compared: int

    @property
    def _tag(self) -> str:
        return tag_for(Row(self.snapshot, record) for record in self.pins)

    def as_json(self) -> dict[str, object]:
        records = [
            {"id": r.id, "descriptor": r.summary, "pins": [pin.as_json() for pin in pins]}
            for r, pins in self.pins.items()
        ]
        return {**self.snapshot.origin_json(), "records": records, **tag_json(self._tag)}

    def text(self) -> str:
        blocks = [
            "\n".join(
                [printable(f"{r.id}  {shortened(r.summary)}"), *(f"  {p.text()}" for p in pins)]
            )
            for r, pins in self.pins.items()
        ]
        states = {pin.drift.state for pins in self.pins.values() for pin in pins}
        cite = (
            f"{counted(self.compared, 'record')} that {'cites' if self.compared == 1 else 'cite'}"
        )
        pins = [[pin.drift for pin in own] for own in self.pins.values()]
        count = sum(has_drifted(own) or any(pin.now for pin in own) for own in pins)
        unknown = not_compared(pins)
        # What could not be compared may need a look too.
        verdict = f" {count or 'None'} {'need' if count > 1 else 'needs'} a look."
        opening = f"{'Read' if unknown else 'Compared'} {cite} a path."
        closing = [
            opening + verdict if count or not unknown else opening,
            *filter(None, [unknown]),
            *[_UNTRACED] * (count > MOST_TRACED),
            *(advice for state, advice in _ADVICE.items() if state in states),
        ]
        return "\n\n".join(filter(None, [*blocks, "\n".join(closing), self._tag]))
