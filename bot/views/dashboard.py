"""Gather and render the dashboard."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bot.contract.documents import GonePaths
from bot.contract.evidence import Moves, PinDrift, beyond_verifying, has_drifted, not_compared
from bot.contract.fingerprints import Fingerprint
from bot.contract.memory import Memory
from bot.contract.pickups import Pickup
from bot.contract.records import Record
from bot.contract.rules.steps import drift_remedy, following, ids_after, replacing, verifying
from bot.contract.secrets import Redactor
from bot.drift.pin_states import moved_sources
from bot.views.drift import not_looked_at
from bot.views.listing import Listing
from bot.views.posts import fitted
from bot.views.templates import render

MOST_IN_A_SECTION = 30


@dataclass(frozen=True)
class Evidence:
    # By the records' keys.
    states: Mapping[str, Sequence[PinDrift]] = field(default_factory=dict)
    # What `verify` would write, for the drifted records that are shown.
    fingerprints: Mapping[Record, Fingerprint | None] = field(default_factory=dict)
    # What `check --fix` would correct in the records that are shown.
    moves: Mapping[Record, Moves] = field(default_factory=dict)


@dataclass(frozen=True)
class OpenHandoff:
    number: int
    url: str
    title: str = field(repr=False)
    is_public: bool
    holder: Pickup | None


class Dashboard(Listing):
    def __init__(
        self,
        memory: Memory,
        now: datetime,
        handoffs: Sequence[OpenHandoff],
        evidence: Evidence,
        gone: GonePaths,
        *,
        public: bool,
        link: Callable[[Record], str],
        line_link: Callable[[str, int], str],
        repository_url: str,
        hide: Redactor,
        released: frozenset[str],
    ) -> None:
        super().__init__(memory, public=public, link=link, hide=hide, released=released)
        self.repository_url, self.line_link = repository_url, line_link
        self.gone, self.not_looked_at = gone.found, not_looked_at(gone)
        self.gone_paths = gone.paths
        self.handoffs = [each for each in reversed(handoffs) if each.is_public or not public]
        self.disputes = [record for record in self.questions if memory.sides(record)]
        self.questions = [record for record in self.questions if not memory.sides(record)]
        asked = {side for question in self.disputes for side in memory.sides(question)}
        self.disputes += [record for record in self.disputed if record not in asked]
        self._evidence, self._now, states = evidence, now, evidence.states
        self.not_compared = not_compared(states.get(record.key, ()) for record in self.active)
        self.pins = {
            record: pins
            for record in self.active
            if (pins := [p for p in states.get(record.key, ()) if p.now or has_drifted([p])])
        }
        self.drifted = [record for record, pins in self.pins.items() if has_drifted(pins)]
        self.moved = [record for record, pins in self.pins.items() if not has_drifted(pins)]
        self.due = [record for record in self.active if memory.is_due(record, now.date())]
        self.gaps: dict[str, list[Record]] = {}
        for record in self.active:
            unsourced = [] if memory.has_sources(record) else ["sources"]
            for name in dict.fromkeys([*record.absent, *record.invalid, *unsourced]):
                if name not in record.unimportable:
                    self.gaps.setdefault(name, []).append(record)
        self.imported_with_gaps = sum(bool(record.unimportable) for record in self.active)

    def remedy(self, record: Record) -> str:
        seen = self._evidence.fingerprints.get(record)
        return drift_remedy(self._hide.word(record.id), self.pins[record], seen)

    def steps(self, record: Record) -> list[str]:
        """List the lines that clear a record's drift, for someone who has only a browser."""
        pins, steps = self.pins[record], []
        if sources := moved_sources(pins):
            steps.append(following(record, self._evidence.moves.get(record, Moves(sources))))
        if has_drifted(pins):
            if not beyond_verifying(pins, seen := self._evidence.fingerprints.get(record)):
                steps.append(verifying(record, seen, self._now))
            steps.append(self._superseding[record])
        return list(map(self._hide.spans, steps))

    @cached_property
    def _superseding(self) -> dict[Record, str]:
        free_id = ids_after([record.key for record in self.memory.records])
        return {record: replacing(record, free_id) for record in self.drifted[:MOST_IN_A_SECTION]}


def dashboard_text(dashboard: Dashboard, most_bytes: int) -> str:
    def text(most: int) -> str:
        return render("dashboard.md", d=dashboard, most=most)

    return fitted(text, MOST_IN_A_SECTION, most_bytes)
