"""What an audit comes across. It is stored, so it holds hashes and addresses and no text."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.contract.text import content_hash

Kind = Literal[
    "record",
    "handoff",
    "malformed-record",
    "legacy-entry",
    "secret",
    "unreadable-file",
    "source-file",
    # An id in the mark of a digest or a generated view.
    "quoted",
    "unread",
]
MAX_PLACES = 20


@dataclass(frozen=True, slots=True)
class Place:
    # Such as `file`, `commit message`, `wiki file`, `comment` or `attachment`.
    kind: str
    ref: str = ""
    commit: str = ""
    path: str = ""
    line: int = 0
    issue: int = 0
    url: str = ""
    # An edit has replaced it, and the edit history still shows it.
    is_earlier: bool = False

    @property
    def holder(self) -> tuple[object, ...]:
        """All the versions of one file are one place."""
        return self.kind, self.path or self.commit or self.ref, self.url, self.is_earlier


@dataclass(frozen=True, slots=True)
class Find:
    """One version of one private thing, or something that could not be read."""

    kind: Kind
    id: str
    digest: str
    places: tuple[Place, ...] = ()
    # What a public version must still say for this one to be harmless: see `traces`.
    trace: tuple[str, ...] = ()
    source_file: str = ""
    # For a handoff: what makes it one, if not its sections; and whether it says `private`.
    is_only_named: bool = False
    says_private: bool = False
    why: str = ""

    def at(self, place: Place) -> "Find":
        return replace(self, places=(place,))


@dataclass(slots=True)
class Finds:
    by_digest: dict[str, Find] = field(default_factory=dict)

    def add(self, finds: Iterable[Find]) -> None:
        for find in finds:
            known = self.by_digest.setdefault(find.digest, find)
            if known is not find and len(known.places) < MAX_PLACES:
                places = distinct([*known.places, *find.places])
                if len(places) > len(known.places):
                    self.by_digest[find.digest] = replace(known, places=places)

    def listed(self) -> list[Find]:
        return list(self.by_digest.values())


def distinct(places: Iterable[Place]) -> tuple[Place, ...]:
    first: dict[tuple[object, ...], Place] = {}
    for place in places:
        first.setdefault(place.holder, place)
    return tuple(first.values())


def unread(what: str, why: str, version: str = "") -> Find:
    """A release of it holds for this `version` only, and not for what the thing becomes."""
    return Find("unread", what, content_hash("unread", what, version), why=why)
