"""Gather and render the dashboard."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from bot.contract.evidence import PinDrift, has_drifted
from bot.contract.memory import Memory
from bot.contract.pickups import Pickup
from bot.contract.records import Record
from bot.contract.rules.steps import drift_remedy
from bot.contract.secrets import Redactor
from bot.views.listing import Listing
from bot.views.pagination import fitted
from bot.views.templates import render

_MOST_IN_A_SECTION = 30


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
        today: date,
        handoffs: Sequence[OpenHandoff],
        states: Mapping[str, Sequence[PinDrift]],
        *,
        public: bool,
        link: Callable[[Record], str],
        repository_url: str,
        hide: Redactor,
    ) -> None:
        super().__init__(memory, public=public, link=link, hide=hide)
        self.repository_url = repository_url
        self.handoffs = [each for each in reversed(handoffs) if each.is_public or not public]
        self.disputes = [record for record in self.questions if memory.sides(record)]
        self.questions = [record for record in self.questions if not memory.sides(record)]
        asked = {side for question in self.disputes for side in memory.sides(question)}
        self.disputes += [record for record in self.disputed if record not in asked]
        self.pins = {
            record: pins
            for record in self.active
            if (pins := [p for p in states.get(record.key, ()) if p.state != "unchanged"])
        }
        self.drifted = [record for record, pins in self.pins.items() if has_drifted(pins)]
        self.moved = [record for record, pins in self.pins.items() if not has_drifted(pins)]
        self.due = [record for record in self.active if memory.is_due(record, today)]
        self.gaps: dict[str, list[Record]] = {}
        for record in self.active:
            unsourced = [] if memory.has_sources(record) else ["sources"]
            for name in dict.fromkeys([*record.absent, *record.invalid, *unsourced]):
                self.gaps.setdefault(name, []).append(record)

    def remedy(self, record: Record) -> str:
        return drift_remedy(self._hide.word(record.id), self.pins[record])


def dashboard_text(dashboard: Dashboard, most_bytes: int) -> str:
    def text(most: int) -> str:
        return render("dashboard.md", d=dashboard, most=most)

    return fitted(text, _MOST_IN_A_SECTION, most_bytes)
