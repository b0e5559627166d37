"""Define what an audit detects. It is stored, so it holds hashes and places but no text."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.contract.text import content_hash
from bot.scanner import scan

Kind = Literal[
    "record",
    "handoff",
    "malformed-record",
    "legacy-entry",
    "secret",
    "unreadable-file",
    "source-file",
    # This is an id in the tag of a digest or a generated view.
    "quoted",
    "unread",
    # The file is broken, or of a format that is not read. It is named, and does not block.
    "not-inspected",
]
_SHORTEST_CREDENTIAL = 20
MAX_PLACES = 20
_STORED_NAMES = {"hash": "digest", "by_hash": "by_digest", "part_hashes": "trace"}
# This is pydantic's config as a plain dict, since a local audit does not load pydantic.
_AS_STORED = {
    "alias_generator": lambda name: _STORED_NAMES.get(name, name),
    "populate_by_name": True,
}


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
    # What the issue is if the bot wrote it, such as `dashboard` or `digest`.
    own: str = ""

    @property
    def holder(self) -> tuple[object, ...]:
        """Identify the file or post at this place, so that all its versions count as one place."""
        return self.kind, self.path or self.commit or self.ref, self.url, self.is_earlier


@dataclass(frozen=True, slots=True)
class Detection:
    """A detection is one version of one private thing, or a part that could not be read."""

    __pydantic_config__ = _AS_STORED

    kind: Kind
    id: str
    hash: str
    places: tuple[Place, ...] = ()
    # What a public version must still say for this one to be harmless: see `text_hashes`.
    part_hashes: tuple[str, ...] = ()
    source_file: str = ""
    # For a record: a release of one version covers the others that have the same.
    prose_hash: str = ""
    # For a handoff: what makes it one, if not its sections; and whether it says `private`.
    is_only_named: bool = False
    says_private: bool = False
    why: str = ""

    @property
    def is_private(self) -> bool:
        return self.kind not in ("unread", "not-inspected")

    def at(self, place: Place) -> "Detection":
        return replace(self, places=(place,))


@dataclass(slots=True)
class Detections:
    """A set of detections, in which those of one hash are merged and their places joined."""

    __pydantic_config__ = _AS_STORED

    by_hash: dict[str, Detection] = field(default_factory=dict)

    def add(self, detections: Iterable[Detection]) -> None:
        for detection in detections:
            known = self.by_hash.setdefault(detection.hash, detection)
            if detection.prose_hash and not known.prose_hash:
                # An earlier release of onrecord stored it.
                known = self.by_hash[detection.hash] = replace(detection, places=known.places)
            if known is not detection and len(known.places) < MAX_PLACES:
                places = distinct([*known.places, *detection.places])
                if len(places) > len(known.places):
                    self.by_hash[detection.hash] = replace(known, places=places)

    def listed(self) -> list[Detection]:
        return list(self.by_hash.values())


def distinct(places: Iterable[Place]) -> tuple[Place, ...]:
    first: dict[tuple[object, ...], Place] = {}
    for place in places:
        first.setdefault(place.holder, place)
    return tuple(first.values())


def unread(what: str, why: str, version: str = "") -> Detection:
    """Note a part that could not be read. A waiver of it holds for this `version` only."""
    return Detection("unread", what, content_hash("unread", what, version), why=why)


def id_unless_secret(record_id: str) -> str:
    """Hide an id that is really a token, since ids are stored and shown."""
    is_secret = len(record_id) >= _SHORTEST_CREDENTIAL and scan(record_id)
    return f"hidden-{content_hash(record_id)[:8]}" if is_secret else record_id
