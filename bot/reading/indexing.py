"""Read what has changed into the search index, and compare the code that results cite.

These need the parser and the config, so `search` imports this module only when it must.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

from bot import scanner
from bot.contract.documents import Sort, lasting_name
from bot.contract.evidence import needs_baseline, path_pins, seen_by
from bot.contract.findings import Finding
from bot.contract.ids import id_key, words_like_ids
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile
from bot.contract.records import Record
from bot.contract.secrets import Scan
from bot.contract.text import content_hash
from bot.errors import CannotRun
from bot.reading.load import damage, damage_line, only_public
from bot.reading.shared import all_snapshots, shared_names, shared_snapshots
from bot.reading.shared_clones import OriginRemote, SharedClone
from bot.repository.checkout import Checkout
from bot.repository.clone import WORK_TREE, disk_entry
from bot.repository.files import document_files, tracked_files
from bot.search.index import SHARED, SearchEntry, SearchIndex, Source
from bot.search.records import index_of
from bot.views import index as listing
from bot.views.documents import DocumentEntry
from bot.views.index_formats import line_parts
from bot.views.record_text import Draft
from bot.views.results import Result
from bot.views.snapshot import Snapshot, no_drift


def update(
    index: SearchIndex,
    root: Path,
    today: date,
    present_stamps: Callable[[], dict[str, str]],
    scan: Scan | None = None,
) -> None:
    checkout = Checkout(root)
    index.settings = _settings(checkout)
    # Taken before the reading, so that a write during it makes the index stale.
    stamps, stored = present_stamps(), index.stamps()
    stale = {name for name in stamps.keys() | stored.keys() if stamps.get(name) != stored.get(name)}
    documents = {name: it for name, it in index.settings["documents"].items() if name in stamps}
    keys = {name: [_import_key(name)] for name in documents}
    memory, linked = _linked_files(checkout, stale - {SHARED}, keys | index.named_keys())
    own = Snapshot(memory, checkout.config, today)
    index.remove(stale | linked)
    findings: dict[str | None, list[Finding]] = defaultdict(list)
    for finding in damage(own):
        findings[finding.path].append(finding)
    index.add(
        entries_in(own),
        [
            Source(it.path, stamps.get(it.path, ""), _keys(it), damage_line(findings[it.path]))
            for it in memory.files
        ],
    )
    if changed := {name: sort for name, sort in documents.items() if name in linked}:
        _add_documents(index, checkout, changed, memory, stamps, scan or scanner.scan)
    if SHARED in stale:
        _add_whole(index, shared_snapshots(checkout, today, older_than=None), stamps[SHARED])


def _add_documents(
    index: SearchIndex,
    checkout: Checkout,
    sorts: Mapping[str, Sort],
    memory: Memory,
    stamps: Mapping[str, str],
    scan: Scan,
) -> None:
    # The readers of documents take time to load.
    from bot.reading.documents import entries_of
    from bot.repository.documents import read_documents
    from bot.views.drift import skipped_documents

    reader = checkout.reader(may_fetch=False)
    on_disk = {name: disk_entry(name, (checkout.root / name).lstat()) for name in sorts}
    for name, file in read_documents(reader, on_disk).items():
        entries = entries_of(file, sorts[name], memory, reader.listing(WORK_TREE), scan)
        problem = "".join(skipped_documents({name: file.problem} if file.problem else {}))
        source = Source(name, stamps[name], [_import_key(name)], problem)
        index.add((entry.search_entry for entry in entries), [source])


def _import_key(path: str) -> str:
    """Give the key that ties a document to the records that were imported from it."""
    return f"file:{content_hash(lasting_name(path))}"


def documents_in(index: SearchIndex) -> tuple[list[DocumentEntry], list[str]]:
    """Give the decisions and notes, and a sentence for each that could not be read."""
    names = index.settings["documents"]
    entries = [DocumentEntry.from_shown(it) for name in names for it in index.shown_from(name)]
    return entries, index.problems(names)


def has_documents(checkout: Checkout) -> bool:
    """Tell whether there is a decision or a note, which is quicker than opening the index."""
    root, config = checkout.root, checkout.config
    return bool(document_files(root, tracked_files(root), config.documents, config.memory))


def _add_whole(index: SearchIndex, snapshots: Sequence[Snapshot], stamp: str = "") -> None:
    problem = " ".join(filter(None, (each.problem for each in snapshots)))
    entries = (entry for each in snapshots for entry in entries_in(each))
    index.add(entries, [Source(SHARED, stamp, (), problem)])


@contextmanager
def public_index(root: Path, today: date) -> Iterator[SearchIndex]:
    """Index the public records alone, so that no private word moves a result."""
    with index_of(()) as index:
        _add_whole(index, only_public(all_snapshots(Checkout(root), today)))
        yield index


def refresh_shared(root: Path) -> None:
    for clone in _clones(Checkout(root)).values():
        with suppress(CannotRun, OSError):
            clone.refresh()


def _clones(checkout: Checkout) -> dict[str, SharedClone]:
    origin = OriginRemote(checkout.root)
    with suppress(CannotRun):
        return {name: origin.clone_of(it) for name, it in shared_names(checkout, origin).items()}
    return {}


def _settings(checkout: Checkout) -> dict[str, Any]:
    """Give what it takes to tell, without the config, whether the index is up to date."""
    clones = _clones(checkout)
    return {
        "memory": list(checkout.config.memory),
        "document_patterns": checkout.config.documents,
        "listed_at": None,
        # The remote in git's config says where the shared memories are.
        "watched": [".git/config"] * bool(checkout.config.shared)
        + [str(file) for clone in clones.values() for file in clone.changing_files],
        "fetched": {name: str(clone.fetched_file) for name, clone in clones.items()},
    }


def _linked_files(
    checkout: Checkout, changed: Collection[str], stored: Mapping[str, Collection[str]]
) -> tuple[Memory, set[str]]:
    """Read the changed files, and all that share an id with one, since a status depends on both.

    It also names all the sources that it came to, documents among them.
    """
    entries = checkout.memory_entries(checkout.config.memory)
    naming = defaultdict(set)
    for name, keys in stored.items():
        for key in keys:
            naming[key].add(name)
    files: list[MemoryFile] = []
    waiting, seen = set(changed), set(changed)
    while waiting:
        read = checkout.load({name: entries[name] for name in waiting & entries.keys()}).files
        named = set[str]().union(*map(_keys, read), *(stored.get(name, ()) for name in waiting))
        waiting = {name for key in named for name in naming.pop(key, ())} - seen
        seen |= waiting
        files += read
    memory = Memory(sorted(files, key=lambda file: file.path))
    return memory.sharing(checkout.config.shared), seen


def _keys(file: MemoryFile) -> set[str]:
    """Give the keys of a file's records, and of the ids that they link to or rest on."""
    keys = {record.key for record in file.records}
    keys |= {_import_key(record.source_file) for record in file.records if record.source_file}
    for record in file.records:
        sources = record.sources
        cited = words_like_ids(sources.text) if sources and not sources.pins else ()
        keys.update(
            map(id_key, (*record.supersedes, *record.superseded_by, *record.disputes, *cited))
        )
    return keys


def entries_in(snapshot: Snapshot) -> Iterator[SearchEntry]:
    """Make the entries of a snapshot's records, with what is shown of each, apart from drift."""
    memory, without_drift = snapshot.memory, replace(snapshot, drift=no_drift)
    for record, entry in listing.searchable(snapshot).items():
        shown = Result(
            **line_parts(
                listing.ListedRecord(snapshot, record, listing.section_of(snapshot, record))
            ),
            type="record",
            checkout=snapshot.name or None,
            file=record.path,
            line=record.line,
            status=memory.status(record),
            excerpt=record.statement,
            marks=without_drift.marks(record),
            is_public=record.is_public,
            citing=_for_drift(record) if entry.is_active and path_pins(record) else "",
            file_hashes=_file_hashes(record),
        )
        yield entry._replace(shown=shown)


def _file_hashes(record: Record) -> dict[str, str]:
    seen = seen_by(record)
    return {pin.name: seen[pin].file if pin in seen else "" for pin in path_pins(record)}


def _for_drift(record: Record) -> str:
    """Write as much of a record as drift needs. A baseline is found by the statement too."""
    fields = {name: line.text for name, line in record.field_lines.items()}
    statement = record.statement if needs_baseline(record) else ""
    return Draft(record.written_date, record.kind, record.id, "current", fields, statement).text
