"""Gather what `onrecord drift`, `show` and `index --base` say about changed code."""

from collections.abc import Sequence
from dataclasses import replace

from bot.check.changed_code import code_change
from bot.contract.change import Change
from bot.contract.evidence import path_pins
from bot.contract.findings import Finding, finding_on
from bot.contract.paths import governing, is_project_wide
from bot.contract.records import Record
from bot.contract.text import code, listed
from bot.drift.pin_states import Versions, pin_state
from bot.repository.checkout import Checkout
from bot.repository.drift import citing, drift_in
from bot.views.drift import DriftedPin
from bot.views.snapshot import Snapshot


def drifted_pins(
    checkout: Checkout,
    snapshot: Snapshot,
    wanted: Sequence[Record],
    *,
    with_differences: bool = False,
) -> dict[Record, list[DriftedPin]]:
    """List, for each of these records that has any, the pins that are not unchanged."""
    with drift_in(checkout, citing(snapshot.memory)) as drift:
        states = drift.states(with_commits={record.key for record in wanted})
        found = {r: [s for s in states.get(r.key, ()) if s.state != "unchanged"] for r in wanted}
        authors = drift.authors(list({s.commit for ss in found.values() for s in ss if s.commit}))
        return {
            record: [
                DriftedPin(
                    state,
                    authors.get(state.commit or ""),
                    drift.difference(record, state) if with_differences else "",
                )
                for state in pins
            ]
            for record, pins in found.items()
            if pins
        }


def concerned_since(checkout: Checkout, snapshot: Snapshot, base: str) -> set[str]:
    """Give the keys of the records that govern or cite what has changed since a commit."""
    tip, memory = checkout.commit(base), snapshot.memory
    # The records are taken as they are now, so that one added since then counts too.
    change = Change(memory, memory, memory)
    with code_change(
        checkout, change, checkout.merge_base(tip), tip, snapshot.config.memory
    ) as changed:
        wide = filter(is_project_wide, memory.records) if changed.paths else ()
        governed = [*governing(memory.records, changed.paths), *wide]
        return {record.key for record in governed} | {
            key for key, pins in changed.pins.items() if pins
        }


def gone_evidence(checkout: Checkout, records: Sequence[Record]) -> list[Finding]:
    """Warn of the cited paths and symbols that the work tree does not have."""
    findings: list[Finding] = []
    if not (checkout.is_git and any(map(path_pins, records))):
        return findings
    with drift_in(checkout, ()) as drift:
        now = Versions(drift.work.files, drift.work.files, drift.work.files)
        for record in records:
            states = (pin_state(pin, now, drift.texts) for pin in path_pins(record))
            if gone := [code(str(s.pin)) for s in states if s and s.state == "gone"]:
                says = (
                    f"cites {listed(gone)}, which is gone. If it has moved, `onrecord check --fix` "
                    "corrects it. If not, supersede the record with one that cites what is there."
                )
                findings.append(replace(finding_on(record, says, "sources"), rule="evidence-gone"))
    return findings
