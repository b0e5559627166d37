"""Render the records and documents whose code has changed or moved, for `drift` and `show`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from bot.contract.documents import SORTS, GonePath, GonePaths, Sort
from bot.contract.evidence import PinDrift, has_drifted, not_compared
from bot.contract.paths import CONFIG_PATH
from bot.contract.records import Record
from bot.contract.text import code, counted, listed, printable
from bot.views.results import tag_json
from bot.views.snapshot import Row, Snapshot, tag_for
from bot.views.tables import shortened

# Finding the commit behind a change reads the history, so `drift` does it for at most so many.
MOST_TRACED = 50
_UNTRACED = "To see who changed the code, narrow this with `--path`, or run `onrecord show ID`."
_MOST_SKIPPED = 10
_NOTHING = (
    "Found no ADR, note or instruction file either. If yours are in an unusual place, "
    f"name it in {CONFIG_PATH}, as in `documents: [docs/design]`."
)
_ADVICE = {
    "changed": "If a record still holds, run `onrecord verify ID`. If not, supersede or "
    "withdraw it.",
    "gone": "A record whose evidence is gone stays listed until it is superseded or withdrawn.",
    "moved": "`onrecord check --fix` corrects the paths that have moved.",
}


def documents_in_words(documents: Counter[Sort], gone: GonePaths) -> str:
    nouns = {"decision": "decision", "note": "note", "instruction": "instruction file"}
    counts = [counted(documents[sort], nouns[sort]) for sort in SORTS[::-1] if documents[sort]]
    paths = counted(len(gone.paths), "path that has gone", "paths that have gone")
    return f"Found {listed(counts if gone.obstacle else [*counts, paths])}."


def not_looked_at(gone: GonePaths) -> list[str]:
    return list(filter(None, [gone.obstacle, *skipped_documents(gone.skipped)]))


def skipped_documents(skipped: Mapping[str, str]) -> list[str]:
    lines = [f"{code(file)} was skipped, as it {why}." for file, why in skipped.items()]
    more = f"{counted(len(lines[_MOST_SKIPPED:]), 'more document')} could not be read."
    return lines[:_MOST_SKIPPED] + [more] * (len(lines) > _MOST_SKIPPED)


def _gone_line(gone: GonePath) -> str:
    state = f"moved to {gone.now}" if gone.now else "was removed"
    when = f" in {gone.commit[:12]}" if gone.commit else ", uncommitted"
    return f"  line {gone.line}: {gone.path} {state}{when}"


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
    gone: GonePaths
    # How many documents there are of each sort.
    documents: Counter[Sort]

    @property
    def _tag(self) -> str:
        return tag_for(Row(self.snapshot, record) for record in self.pins)

    def as_json(self) -> dict[str, object]:
        records = [
            {"id": r.id, "descriptor": r.summary, "pins": [pin.as_json() for pin in pins]}
            for r, pins in self.pins.items()
        ]
        documents = [
            {"file": it.file, "line": it.line, "path": it.path}
            | {"state": "moved" if it.now else "gone", "now": it.now, "commit": it.commit}
            for it in self.gone.found
        ]
        keys = {"records": records, "documents": documents, "problems": not_looked_at(self.gone)}
        return {**self.snapshot.origin_json(), **keys, **tag_json(self._tag)}

    def text(self) -> str:
        blocks = [
            *(self._of_documents() if self.documents else ()),
            *(self._of_records() if self.snapshot.memory.files else ()),
        ]
        return "\n\n".join(filter(None, [*blocks, self._tag])) or _NOTHING

    def _of_documents(self) -> Iterator[str]:
        found = self.gone.found
        for file, own in groupby(found, lambda it: it.file):
            yield "\n".join(map(printable, [file, *map(_gone_line, own)]))
        closing = [documents_in_words(self.documents, self.gone), *not_looked_at(self.gone)]
        if found:
            closing.append("Correct each line, or end it with <!-- onrecord:ignore -->.")
        if any(it.sort == "decision" for it in found):
            closing.append("A decision that no longer holds can be marked as superseded.")
        if fixable := sum(bool(it.corrections) for it in found):
            closing.append(f"`onrecord check --fix` corrects {counted(fixable, 'line')}.")
        yield "\n".join(closing)

    def _of_records(self) -> list[str]:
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
        return [*blocks, "\n".join(closing)]
