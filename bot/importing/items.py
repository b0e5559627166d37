"""Work out the status, date and links of each entry that is being imported.

If one is unclear, the entry is held back, with a reason that tells the user what to decide.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from bot.contract.memory import ACTIVE
from bot.contract.secrets import Redactor
from bot.contract.text import Unreadable, code
from bot.contract.values import Kind, Status, as_kind
from bot.freeform.entries import Entry
from bot.freeform.matching import Match
from bot.freeform.references import EntryIndex
from bot.freeform.statuses import LINK_NAMES, Link, StatedStatus, StatusReader, is_partial
from bot.freeform.vocabulary import folded
from bot.importing.origins import Origin

# A successor that is not among the entries still counts if it is named by a number or a link.
_NAMES_SOMETHING = re.compile(r"\d|\]\(")


@dataclass(frozen=True)
class Options:
    """These are the flags of `onrecord import`. Each fills only what an entry leaves out."""

    status: Status | None = None
    day: date | None = None
    kind: Kind = "decision"
    file: str | None = None
    author: str | None = None
    author_kind: str | None = None
    scope: str = ""
    visibility: str | None = None
    from_git: bool = False
    scope_from_text: bool = False
    # The meaning of each word that `--map` adds.
    status_words: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Need:
    """This is what the user must decide before an entry can be imported."""

    why: str
    # The preview counts the entries that lack the same thing. A link has no remedy of its own.
    lacking: str = ""
    remedy: str = ""


_NO_STATUS = Need(
    "its status is not given", "a status", "Write it in the source, or give --status."
)
_MAP = "Correct the source, or say what its word means with --map WORD=STATUS."


@dataclass(eq=False)
class Item:
    """An item is an entry together with what the import has worked out for its record."""

    entry: Entry
    match: Match | None
    origin: Origin | None
    kind: Kind
    stated: StatedStatus | None
    own_status: Status | None
    day: date | None = None
    # By the name of what is unclear.
    needs: dict[str, Need] = field(default_factory=dict)
    predecessors: list["Item"] = field(default_factory=list)
    successors: list["Item"] = field(default_factory=list)
    # The links that supersede nothing, and stay in the statement.
    loose_links: list[Link] = field(default_factory=list)
    # The ids that its earlier record now comes to supersede.
    gained: list[str] = field(default_factory=list)
    named_paths: list[str] = field(default_factory=list)
    id: str = ""

    @property
    def is_new(self) -> bool:
        return self.match is None and not self.needs

    @property
    def status(self) -> Status:
        own = self.own_status or "current"
        return "superseded" if self.successors and own in ACTIVE else own


def new_item(
    entry: Entry, match: Match | None, origin: Origin | None, options: Options, reader: StatusReader
) -> Item:
    stated = entry.status(reader)
    kind = next(filter(None, map(as_kind, entry.said("kind"))), options.kind)
    kind = "proposal" if stated and stated.meaning == "proposed" else kind
    item = Item(entry, match, origin, kind, stated, stated.status if stated else None)
    item.id = match.record.id if match else ""
    try:
        item.day = entry.date(reader) or (origin.day if origin else options.day)
        if not item.day:
            flags = "commit it or give --date" if options.from_git else "give --from-git or --date"
            remedy = f"Write it in the source, or {flags}."
            item.needs["date"] = Need("its date is not given", "a date", remedy)
    except Unreadable as error:
        if options.day and _is_one_reading(options.day, entry):
            item.day = options.day
        else:
            why = f"its date {str(error).partition('. ')[0]}"
            remedy = "Write it in the source as YYYY-MM-DD."
            item.needs["date"] = Need(why, "a date that can be read", remedy)
    return item


def _is_one_reading(day: date, entry: Entry) -> bool:
    """Tell whether `day` is one way to read the entry's ambiguous date, such as `03/04/2026`."""
    for text in (entry.title.date, *entry.said("date")):
        with suppress(ValueError):
            if sorted(map(int, folded(text).split())) == sorted((day.day, day.month, day.year)):
                return True
    return False


def link_items(items: list[Item], options: Options) -> None:
    index, item_of = EntryIndex(item.entry for item in items), {it.entry: it for it in items}
    for item in items:
        in_status = item.stated.links if item.stated else ()
        in_fields = [Link(name, text) for name in LINK_NAMES for text in item.entry.said(name)]
        for link in (*in_status, *in_fields):
            found = index.find(link.target, item.entry) if link.is_whole else []
            others = [item_of[entry] for entry in found]
            is_forward = link.name == "supersedes"
            joined = [_join(it, item) if is_forward else _join(item, it) for it in others]
            if not (joined and all(joined)):
                item.loose_links.append(link)
            if not is_forward and link in in_fields:
                _apply_successor_field(item, link, options, is_found=bool(others))


def _apply_successor_field(item: Item, link: Link, options: Options, *, is_found: bool) -> None:
    if is_found or (_NAMES_SOMETHING.search(link.target) and not is_partial(link.target)):
        item.own_status = "superseded"
    elif item.own_status in (None, "current") and not (item.stated and options.status == "current"):
        item.own_status, item.stated = None, StatedStatus(None)


def _join(old: Item, new: Item) -> bool:
    is_rejected = new.stated is not None and new.stated.meaning == "rejected"
    if is_rejected or (new.kind == "proposal" and old.kind != "proposal"):
        return False
    if old not in new.predecessors:
        new.predecessors.append(old)
        old.successors.append(new)
    return True


def _unclear_status(entry: Entry, hide: Redactor) -> Need:
    said = "; ".join(entry.said("status") or entry.said("superseded_by"))
    return Need(f"its status {code(hide.word(said), 60)} is not clear", "a clear status", _MAP)


def hold_back_unclear(items: list[Item], options: Options, hide: Redactor) -> None:
    for item in items:
        if not (item.own_status or item.successors):
            item.own_status = None if item.stated else options.status
            if not item.own_status:
                item.needs["status"] = (
                    _unclear_status(item.entry, hide) if item.stated else _NO_STATUS
                )
    # The two ends of a link come in together, so that no superseded entry seems current meanwhile.
    waiting = [item for item in items if item.needs and not item.match]
    for item in waiting:
        for other in (*item.successors, *item.predecessors):
            if other.is_new:
                place = f"{item.entry.path}:{item.entry.line}"
                other.needs["link"] = Need(f"it is linked to {place}, which waits")
                waiting.append(other)
