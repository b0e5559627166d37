"""Gather and render a month's digest."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import date

from bot.contract.file_tags import private_tag
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.secrets import Redactor
from bot.contract.text import code
from bot.views.months import Month
from bot.views.templates import render

# The private items that one row's mark names. One would do to tie the row to the audit.
_TAGGED_IN_A_ROW = 20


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
class Identity:
    name: str
    kind: str
    handoffs: list[FiledHandoff] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)


class Digest:
    """This gathers a month. With `public`, private items are neither listed nor counted."""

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
    ) -> None:
        self.month, self.zone, self.today, self.memory = month, zone, today, memory
        self.public, self.link, self._hide = public, link, hide
        self.handoffs = [handoff for handoff in handoffs if handoff.is_public or not public]
        self._records = self.shown(memory.records)
        active = [record for record in self._records if memory.is_active(record)]
        self.questions = [r for r in active if r.kind == "open-question"]
        self.disputed = [r for r in active if memory.status(r) == "disputed"]
        self.added = [r for r in self._records if r.recorded_at in month]
        self.superseded = [r for r in self._records if self._was_superseded(r)]
        self.withdrawn = [r for r in self._records if r.key in withdrawn_keys]
        self.counts = {
            "standing": len(active),
            "incomplete": sum(not memory.is_complete(r) for r in active),
            "unexamined": sum(
                memory.is_unexamined(r, today, unexamined_after_days) for r in active
            ),
            "due": sum(memory.is_due(r, today) for r in active),
            "legacy": 0 if public else len(memory.legacy_entries),
        }

    def shown(self, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if record.is_public or not self.public]

    def _was_superseded(self, record: Record) -> bool:
        days = [new.recorded_at for new in self.shown(self.memory.successors(record))]
        return min(filter(None, days), default=None) in self.month

    @property
    def is_empty(self) -> bool:
        return not (self.handoffs or self.added)

    @property
    def identities(self) -> list[Identity]:
        """Group the month's work by author, in alphabetical order so that it is no ranking."""
        agents = {
            r.author.name.lower() for r in self._records if r.author and r.author.kind == "agent"
        }
        found: dict[tuple[str, str], Identity] = {}

        def identity(name: str, kind: str) -> Identity:
            return found.setdefault((name.lower(), kind), Identity(name, kind))

        for handoff in self.handoffs:
            name = handoff.login.removesuffix("[bot]")
            is_agent = handoff.is_by_bot or name.lower() in agents
            identity(name, "agent" if is_agent else "human").handoffs.append(handoff)
        for record in self.added:
            name, kind = (record.author.name, record.author.kind) if record.author else ("", "")
            identity(name.removeprefix("@").removesuffix("[bot]"), kind).records.append(record)
        return [found[key] for key in sorted(found, key=lambda key: (not key[0], key))]

    @property
    def weeks(self) -> dict[str, int]:
        days = Counter(handoff.day.day for handoff in self.handoffs)
        return {
            "–".join(map(str, dict.fromkeys((week[0], week[-1])))): sum(days[day] for day in week)
            for week in self.month.weeks
        }

    def quoted(self, text: str) -> str:
        return code(self._hide.word(text), 160)

    def tag(self, records: Sequence[Record] = (), handoffs: Sequence[FiledHandoff] = ()) -> str:
        """Tag one line with its private items, so that the digest can be split anywhere."""
        ids = [self._hide.word(r.id) for r in records if not r.is_public][:_TAGGED_IN_A_ROW]
        numbers = [each.number for each in handoffs if not each.is_public][:_TAGGED_IN_A_ROW]
        return f" <!-- {private_tag(ids, numbers)} -->" if ids or numbers else ""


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
