"""Render a handoff for the index, for `prime`, and for `handoff list` and `show`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from datetime import date

from bot.contract.pickups import Pickup
from bot.contract.text import code, counted
from bot.views.results import EVIDENCE_NOTICE, SUMMARY_LENGTH, tag_json
from bot.views.snapshot import tag_for
from bot.views.templates import render

_MOST_STEPS = 10


@dataclass(frozen=True)
class HandoffComment:
    author: str
    date: date
    url: str
    body: str = field(repr=False)


@dataclass(frozen=True, eq=False)
class HandoffView:
    number: int
    url: str
    author: str
    created: date
    updated: date
    is_open: bool
    is_public: bool
    title: str = field(repr=False)
    body: str = field(repr=False)
    state: str = field(repr=False)
    uncertainty: str = field(repr=False)
    next_steps: Sequence[str] = field(repr=False)
    # None until they have been read. Pickups and the bot's own comments are not among them.
    comments: Sequence[HandoffComment] | None = None
    holder: Pickup | None = None
    strangers_comments: int = 0
    # What has become of its evidence, a sentence each. None until that has been looked up.
    since: Sequence[str] | None = None

    def json_of(self, *keys: str) -> dict[str, object]:
        """Give these keys of a handoff's JSON, or all of those that do not depend on the day."""
        names = ("number", "title", "url", "author", "created", "updated", "state", "uncertainty")
        whole = {name: getattr(self, name) for name in names} | {
            "open": self.is_open,
            "proposals": self.next_steps,
            "picked_up_by": self.holder and self.holder.as_json(),
            "comments": None if self.comments is None else list(map(asdict, self.comments)),
            "strangers_comments": self.strangers_comments,
            "since": self.since,
        }
        return {key: whole[key] for key in keys or whole}

    def as_json(self, today: date) -> dict[str, object]:
        return self.json_of() | {"age_days": self.age(today)}

    def age(self, today: date) -> int:
        return max((today - self.created).days, 0)


@dataclass(frozen=True)
class HandoffList:
    # The latest first.
    handoffs: list[HandoffView]
    # How many were left out of a public repository's, because strangers wrote them.
    by_strangers: int = 0

    @property
    def tag(self) -> str:
        return tag_for((), (each.number for each in self.handoffs if not each.is_public))

    @property
    def omissions(self) -> list[str]:
        count = counted(self.by_strangers, "handoff")
        return [f"{count} by strangers to this public repository."] if self.by_strangers else []

    def as_json(self, today: date) -> dict[str, object]:
        return {
            "handoffs": [handoff.as_json(today) for handoff in self.handoffs],
            "left_out": {"strangers": self.by_strangers},
            **tag_json(self.tag),
        }

    def text(self, today: date) -> str:
        blocks = [handoff_item(handoff, today) for handoff in self.handoffs]
        start = [EVIDENCE_NOTICE] if blocks else ["No handoff is open."]
        left_out = (f"Left out: {line}" for line in self.omissions)
        return "\n\n".join(filter(None, [*start, *blocks, *left_out, self.tag]))


def handoff_item(handoff: HandoffView, today: date, *, is_brief: bool = False) -> str:
    """Render a handoff as a list item. A brief one has only its title and its next steps."""
    return render(
        "handoff_item.md",
        handoff=handoff,
        age=handoff.age(today),
        is_brief=is_brief,
        most_steps=_MOST_STEPS,
        length=SUMMARY_LENGTH,
    )


def whole_json(handoff: HandoffView, today: date) -> dict[str, object]:
    return handoff.as_json(today) | {"body": handoff.body, **tag_json(HandoffList([handoff]).tag)}


def whole_text(handoff: HandoffView, today: date) -> str:
    return render(
        "handoff_whole.md",
        handoff=handoff,
        age=handoff.age(today),
        notice=EVIDENCE_NOTICE,
        tag=HandoffList([handoff]).tag,
        title=code(handoff.title, 300),
    )
