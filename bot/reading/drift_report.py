"""Gather what `onrecord drift` and `show` say about changed code."""

from collections.abc import Sequence

from bot.contract.records import Record
from bot.repository.checkout import Checkout
from bot.repository.drift import Drift
from bot.views.drift import MOST_TRACED, DriftedPin


def drifted_pins(
    checkout: Checkout, records: Sequence[Record], *, with_differences: bool = False
) -> dict[Record, list[DriftedPin]]:
    """List, for each of these records that has any, the pins that are not unchanged."""
    drift = Drift.of(checkout)
    states = drift.states(records)
    news = {r: [s for s in states.get(r.key, ()) if s.state != "unchanged"] for r in records}
    found = {record: pins for record, pins in news.items() if pins}
    traced = [r for r, pins in found.items() if any(s.state != "unknown" for s in pins)]
    if len(traced) <= MOST_TRACED:
        found |= {record: list(map(drift.with_commit, found[record])) for record in traced}
    authors = drift.authors(list({s.commit for ss in found.values() for s in ss if s.commit}))
    return {
        record: [
            DriftedPin(
                state,
                authors.get(state.commit or ""),
                drift.difference(state) if with_differences else "",
            )
            for state in pins
        ]
        for record, pins in found.items()
    }
