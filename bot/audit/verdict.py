"""Turn detections into a verdict, and into the items that block publication with their remedies."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from bot.audit.detections import Detection, Kind, Place, distinct
from bot.audit.text_hashes import is_contained_in, record_parts
from bot.contract.ids import id_key, id_order
from bot.contract.records import Record
from bot.contract.text import content_hash

AuditVerdict = Literal["clear", "blocked", "unknown"]

NEVER_JUDGED = (
    "prose that is no record, such as introductions, READMEs and code",
    "secrets outside memory files",
    "Git LFS objects, submodules, and formats other than text, HTML, Word, zip and tar",
)
_ORDER = get_args(Kind)

KINDS: dict[Kind, str] = {
    "record": "private record",
    "handoff": "private handoff",
    "malformed-record": "malformed record",
    "legacy-entry": "legacy entry",
    "secret": "secret",
    "unreadable-file": "unreadable memory file",
    "source-file": "source of a private record",
    "unread": "not read",
}
_READ_IT = "Read it, and release it if it may be published."
_REMEDIES: dict[Kind, str] = {
    "record": "Mark it public on the default branch, keeping all of its text, or release it.",
    "handoff": "Set its Visibility to public, keeping all of its text; or delete or release it.",
    "secret": "Revoke the credential, then release the item.",
    "source-file": "Publish the records that were imported from it, or release it.",
    "unread": "Fix the cause and audit again, or look at it yourself and release it.",
}


@dataclass(frozen=True, slots=True)
class AuditItem:
    kind: Kind
    id: str
    # One for each version that blocks.
    hashes: frozenset[str]
    places: tuple[Place, ...]
    why: str = ""
    is_only_quoted: bool = False
    # A record was imported from this file.
    source_file: str = ""
    # The default branch has the record as public, without all of an earlier version's text.
    is_public_now: bool = False


@dataclass(frozen=True)
class Audit:
    items: list[AuditItem]
    inspected: tuple[str, ...] = ()
    not_inspected: tuple[str, ...] = ()
    # How many items would block but for an admin's release.
    waived: int = 0
    # A part was unread because of a temporary failure.
    may_improve: bool = False
    # These files are broken, or of a format that is not read.
    skipped: tuple[tuple[str, str], ...] = ()

    @property
    def verdict(self) -> AuditVerdict:
        if any(item.kind != "unread" for item in self.items):
            return "blocked"
        return "unknown" if self.items else "clear"

    @cached_property
    def sources(self) -> dict[str, AuditItem]:
        """Map a record's id to the file that it alone was imported from, as one ADR is."""
        uses = Counter(item.source_file for item in self.items)
        files = {it.id: it for it in self.items if it.kind == "source-file" and uses[it.id] == 1}
        return {it.id: files[it.source_file] for it in self.items if it.source_file in files}

    @cached_property
    def listed(self) -> list[AuditItem]:
        """List the items, leaving out each source file that is shown beside its record."""
        beside_a_record = set(self.sources.values())
        return [item for item in self.items if item not in beside_a_record]

    @cached_property
    def hashes(self) -> frozenset[str]:
        return frozenset(hashed for item in self.items for hashed in item.hashes)

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.hashes)


def fingerprint_of(hashes: Iterable[str]) -> str:
    """Hash a set of item hashes. Receipts on the forge depend on this, so it never changes."""
    return content_hash("fingerprint", *sorted(set(hashes)))


def record_keys(detections: Iterable[Detection]) -> set[str]:
    return {
        id_key(detection.id) for detection in detections if detection.kind in ("record", "quoted")
    }


def judge(
    detections: Collection[Detection],
    on_default_branch: Iterable[Record],
    *,
    public_handoffs: Collection[int] = (),
    waived: Collection[str] = (),
) -> tuple[list[AuditItem], int]:
    """Return the items that block publication, and the number that an admin has waived."""
    public = {record.key: record_parts(record) for record in on_default_branch if record.is_public}
    unpublished = [
        detection
        for detection in detections
        if detection.kind != "not-inspected" and not _is_published(detection, public)
    ]
    sources = {detection.source_file for detection in unpublished}
    groups: dict[tuple[Kind, str], list[Detection]] = defaultdict(list)
    quotes: dict[tuple[Kind, str], list[Detection]] = defaultdict(list)
    for detection in unpublished:
        if detection.kind == "quoted":
            quotes["handoff" if detection.id[0] == "#" else "record", id_key(detection.id)].append(
                detection
            )
        elif detection.kind != "source-file" or detection.id in sources:
            key = id_key(detection.id) if detection.kind in ("record", "handoff") else detection.id
            groups[detection.kind, key].append(detection)
    published = {*public, *(f"#{number}" for number in public_handoffs)}
    for (kind, key), quoting in quotes.items():
        # The item itself is gone, or was never here, and the view still quotes it.
        if (kind, key) not in groups and key not in published:
            groups[kind, key] = quoting
    released = {it.prose_hash for it in detections if it.prose_hash and it.hash in waived}
    items = []
    for (kind, key), versions in groups.items():
        if blocking := [
            it for it in versions if it.hash not in waived and it.prose_hash not in released
        ]:
            holders = (*blocking, *quotes.get((kind, key), ()))
            # A release covers every version, so each is shown, even if all are in one file.
            firsts = [detection.places[0] for detection in blocking if detection.places]
            others = distinct(place for detection in holders for place in detection.places)
            places = tuple(dict.fromkeys([*firsts, *others]))
            hashes = frozenset(detection.hash for detection in blocking)
            first = blocking[0]
            item = AuditItem(
                kind,
                first.id,
                hashes,
                places,
                first.why,
                is_only_quoted=first.kind == "quoted",
                source_file=first.source_file,
                is_public_now=kind == "record" and key in public,
            )
            items.append(item)
    items.sort(key=_position)
    return items, len(groups) - len(items)


def skipped_files(detections: Iterable[Detection]) -> tuple[tuple[str, str], ...]:
    """List the name of each file that was not fully inspected, with the reason."""
    named = {
        (place.path or detection.id, detection.why)
        for detection in detections
        if detection.kind == "not-inspected"
        for place in detection.places[:1]
    }
    return tuple(sorted(named))


def _is_published(detection: Detection, public: dict[str, list[str]]) -> bool:
    now = public.get(id_key(detection.id)) if public and detection.kind == "record" else None
    return now is not None and is_contained_in(detection.part_hashes, now)


def _position(item: AuditItem) -> tuple[object, ...]:
    if item.kind in ("record", "handoff"):
        return _ORDER.index(item.kind), *id_order(item.id)
    place = item.places[0] if item.places else Place("")
    return _ORDER.index(item.kind), place.path, place.line, item.id


def by_remedy(items: Iterable[AuditItem]) -> dict[str, list[AuditItem]]:
    groups: dict[str, list[AuditItem]] = {}
    for item in items:
        groups.setdefault(remedy(item), []).append(item)
    return groups


def remedy(item: AuditItem) -> str:
    if item.is_only_quoted:
        return "Only a digest or a generated view still quotes it. Delete that, or release it."
    if item.is_public_now:
        return (
            "It is public now, but a private version has other text, such as a path that has since "
            "moved. Read that version, and release it if it may be published."
        )
    if item.kind == "handoff" and not item.id.startswith("#"):
        return _READ_IT
    if item.kind == "handoff" and all(place.is_earlier for place in item.places):
        return "The edit history holds text that was private. Delete the issue, or release it."
    return _REMEDIES.get(item.kind, _READ_IT)
