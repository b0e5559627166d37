"""From what was found to what blocks publication."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from bot.contract.ids import id_key, id_order
from bot.contract.records import Record
from bot.contract.text import content_hash
from bot.publication.finds import Find, Kind, Place, distinct
from bot.publication.traces import record_parts, survives

Verdict = Literal["clear", "blocked", "unknown"]

NEVER_JUDGED = (
    "prose that is no record, such as introductions, READMEs and code",
    "secrets outside memory files",
    "Git LFS objects, submodules, and formats other than text, zip and tar",
)
_ORDER = get_args(Kind)


@dataclass(frozen=True, slots=True)
class Item:
    kind: Kind
    id: str
    # One for each version that blocks.
    hashes: frozenset[str]
    places: tuple[Place, ...]
    why: str = ""
    is_only_quoted: bool = False


@dataclass(frozen=True)
class Audit:
    items: list[Item]
    inspected: tuple[str, ...] = ()
    not_inspected: tuple[str, ...] = ()
    # How many items would block but for an admin's release.
    released: int = 0

    @property
    def verdict(self) -> Verdict:
        if any(item.kind != "unread" for item in self.items):
            return "blocked"
        return "unknown" if self.items else "clear"

    @cached_property
    def hashes(self) -> frozenset[str]:
        return frozenset(digest for item in self.items for digest in item.hashes)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.hashes)


def fingerprint_of(hashes: Iterable[str]) -> str:
    """Receipts on the forge depend on it, so it never changes."""
    return content_hash("fingerprint", *sorted(set(hashes)))


def record_keys(finds: Iterable[Find]) -> set[str]:
    return {id_key(find.id) for find in finds if find.kind in ("record", "quoted")}


def judge(
    finds: Collection[Find],
    on_default_branch: Iterable[Record],
    *,
    public_handoffs: Collection[int] = (),
    released: Collection[str] = (),
) -> tuple[list[Item], int]:
    """The items that block, and the number that are released."""
    public = {record.key: record_parts(record) for record in on_default_branch if record.is_public}
    standing = [find for find in finds if not _is_published(find, public)]
    sources = {find.source_file for find in standing}
    groups: dict[tuple[Kind, str], list[Find]] = defaultdict(list)
    quotes: dict[tuple[Kind, str], list[Find]] = defaultdict(list)
    for find in standing:
        if find.kind == "quoted":
            quotes["handoff" if find.id[0] == "#" else "record", id_key(find.id)].append(find)
        elif find.kind != "source-file" or find.id in sources:
            key = id_key(find.id) if find.kind in ("record", "handoff") else find.id
            groups[find.kind, key].append(find)
    published = {*public, *(f"#{number}" for number in public_handoffs)}
    for (kind, key), quoting in quotes.items():
        # The item itself is gone, or was never here, and the view still quotes it.
        if (kind, key) not in groups and key not in published:
            groups[kind, key] = quoting
    items = []
    for (kind, key), versions in groups.items():
        if blocking := [find for find in versions if find.digest not in released]:
            holders = (*blocking, *quotes.get((kind, key), ()))
            places = distinct(place for find in holders for place in find.places)
            hashes = frozenset(find.digest for find in blocking)
            first = blocking[0]
            items.append(Item(kind, first.id, hashes, places, first.why, first.kind == "quoted"))
    items.sort(key=_position)
    return items, len(groups) - len(items)


def _is_published(find: Find, public: dict[str, list[str]]) -> bool:
    now = public.get(id_key(find.id)) if public and find.kind == "record" else None
    return now is not None and survives(find.trace, now)


def _position(item: Item) -> tuple[object, ...]:
    if item.kind in ("record", "handoff"):
        return _ORDER.index(item.kind), *id_order(item.id)
    place = item.places[0] if item.places else Place("")
    return _ORDER.index(item.kind), place.path, place.line, item.id
