"""Gather and render a month's digest."""

import calendar
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, tzinfo

from bot.contract.config import IdentityConfig
from bot.contract.file_tags import private_tag
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.secrets import Redactor
from bot.contract.signing import login_of
from bot.views.listing import Listing
from bot.views.templates import render

_FEWEST_FOR_A_CHART = 5


@dataclass(frozen=True, order=True)
class Month:
    year: int
    month: int

    @classmethod
    def of(cls, day: date) -> "Month":
        return cls(day.year, day.month)

    def __str__(self) -> str:
        return f"{self.year:04}-{self.month:02}"

    def __contains__(self, day: date | None) -> bool:
        return day is not None and Month.of(day) == self

    @property
    def name(self) -> str:
        return calendar.month_name[self.month]

    def plus(self, months: int) -> "Month":
        year, index = divmod(self.year * 12 + self.month - 1 + months, 12)
        return Month(year, index + 1)

    def start(self, zone: tzinfo) -> datetime:
        return datetime(self.year, self.month, 1, tzinfo=zone)

    @property
    def weeks(self) -> list[list[int]]:
        """Group the month's days into weeks from Monday to Sunday."""
        weeks = calendar.Calendar().monthdayscalendar(self.year, self.month)
        return [[day for day in week if day] for week in weeks]


@dataclass(frozen=True)
class FiledHandoff:
    number: int
    title: str = field(repr=False)
    login: str
    is_by_bot: bool
    day: date
    is_open: bool
    is_public: bool
    is_complete: bool


@dataclass
class Contributor:
    name: str
    kind: str
    handoffs: list[FiledHandoff] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)


class Digest(Listing):
    """This gathers what happened in a month."""

    def __init__(
        self,
        month: Month,
        zone: str,
        today: date,
        unexamined_after_days: int,
        memory: Memory,
        handoffs: Sequence[FiledHandoff],
        withdrawn_keys: Collection[str],
        *,
        public: bool,
        link: Callable[[Record], str],
        hide: Redactor,
        identities: Mapping[str, IdentityConfig],
        dashboard_url: str | None,
        released: frozenset[str],
    ) -> None:
        super().__init__(memory, public=public, link=link, hide=hide, released=released)
        self.month, self.zone, self.today, self.dashboard_url = month, zone, today, dashboard_url
        self.handoffs = [handoff for handoff in handoffs if handoff.is_public or not public]
        self._listed, active = identities, self.active
        self.added = [r for r in self.records if r.recorded_at in month]
        self.superseded = [r for r in self.records if self._was_superseded(r)]
        self.withdrawn = [r for r in self.records if r.key in withdrawn_keys]
        self.incomplete = [r for r in active if not memory.is_complete(r)]
        self.unexamined = [
            r for r in active if memory.is_unexamined(r, today, unexamined_after_days)
        ]
        self.due = [r for r in active if memory.is_due(r, today)]
        self.counts = {
            "standing": len(active),
            "incomplete": len(self.incomplete),
            "unexamined": len(self.unexamined),
            "due": len(self.due),
            "legacy": 0 if public else len(memory.legacy_entries),
        }
        unsettled = dict.fromkeys([*self.questions, *self.disputed])
        self.later = [r for r in unsettled if r.recorded_at and Month.of(r.recorded_at) > month]
        later = set(self.later)
        self.unsettled = [record for record in unsettled if record not in later]

    def _was_superseded(self, record: Record) -> bool:
        days = [new.recorded_at for new in self.shown(self.memory.successors(record))]
        return min(filter(None, days), default=None) in self.month

    @property
    def is_empty(self) -> bool:
        return not (self.handoffs or self.added)

    @property
    def identities(self) -> list[Contributor]:
        """Group the month's work by author, in alphabetical order so that it is no ranking."""
        agents = {
            r.author.name.lower() for r in self.records if r.author and r.author.kind == "agent"
        }
        found: dict[tuple[str, str], Contributor] = {}

        def identity(name: str, kind: str) -> Contributor:
            if login := login_of(name, self._listed):
                name, kind = login, self._listed[login].kind
            return found.setdefault((name.lower(), kind), Contributor(name, kind))

        for handoff in self.handoffs:
            name = handoff.login.removesuffix("[bot]")
            is_agent = handoff.is_by_bot or name.lower() in agents
            identity(name, "agent" if is_agent else "human").handoffs.append(handoff)
        for record in self.added:
            name, kind = (record.author.name, record.author.kind) if record.author else ("", "")
            identity(name.removeprefix("@").removesuffix("[bot]"), kind).records.append(record)
        return [found[key] for key in sorted(found, key=lambda key: (not key[0], key))]

    @property
    def has_chart(self) -> bool:
        """Tell whether a chart would show more than the list does at a glance."""
        busy_weeks = sum(map(bool, self.weeks.values()))
        return len(self.handoffs) >= _FEWEST_FOR_A_CHART and busy_weeks > 1

    @property
    def weeks(self) -> dict[str, int]:
        days = Counter(handoff.day.day for handoff in self.handoffs)
        return {
            "–".join(map(str, dict.fromkeys((week[0], week[-1])))): sum(days[day] for day in week)
            for week in self.month.weeks
        }


def digest_text(digest: Digest, verdict: str | None) -> str:
    return render("digest.md", d=digest, verdict=verdict)


def digest_json(digest: Digest, verdict: str | None) -> dict[str, object]:
    listed = ("questions", "disputed", "added", "superseded", "withdrawn")
    private = [r.id for name in listed for r in getattr(digest, name) if not r.is_public]
    numbers = [handoff.number for handoff in digest.handoffs if not handoff.is_public]
    return {
        "month": str(digest.month),
        "handoffs": [
            {"number": h.number, "author": h.login, "date": h.day, "complete": h.is_complete}
            for h in digest.handoffs
        ],
        "identities": [
            {"name": i.name, "kind": i.kind, "handoffs": len(i.handoffs), "records": len(i.records)}
            for i in digest.identities
        ],
        **{name: [record.id for record in getattr(digest, name)] for name in listed},
        "counts": digest.counts,
        "verdict": verdict,
        "private_mark": private_tag(dict.fromkeys(private), numbers) or None,
    }
