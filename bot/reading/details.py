"""Gather what `show` tells of one record, which may be a shared one, or of a document."""

import posixpath
from collections.abc import Sequence
from datetime import date

from bot.contract.ids import ID, id_key
from bot.contract.shared import name_and_id
from bot.contract.text import code, listed
from bot.errors import CannotRun
from bot.reading.drift_report import drifted_pins
from bot.reading.history import history_of
from bot.reading.indexing import documents_in, has_documents
from bot.reading.load import snapshot_of
from bot.reading.search import ask_index
from bot.reading.shared import all_snapshots, snapshot_with_ids
from bot.reading.shared_clones import OriginRemote
from bot.repository.checkout import Checkout
from bot.views.documents import DocumentDetails, DocumentEntry
from bot.views.query import find
from bot.views.show import RecordDetails
from bot.views.snapshot import Snapshot


def snapshots_for(
    checkout: Checkout, today: date, record_id: str, *, public: bool
) -> list[Snapshot]:
    """Read the memories needed to show this record. With `public`, read them all."""
    name, bare = name_and_id(record_id)
    shared = [name.lower()] if name.lower() in checkout.config.shared else []
    found = [snapshot_with_ids(checkout, today, each, [bare]) for each in shared]
    return all_snapshots(checkout, today) if public else [*found, snapshot_of(checkout, today)]


def documents_of(checkout: Checkout, today: date) -> tuple[list[DocumentEntry], list[str]]:
    """Give the decisions and notes, and a sentence for each that could not be read."""
    return ask_index(checkout.root, today, documents_in) if has_documents(checkout) else ([], [])


def document_details(
    checkout: Checkout, snapshots: Sequence[Snapshot], name: str
) -> DocumentDetails | None:
    """Find a document by its id or its file, unless a record has that id."""
    if find(snapshots, name):
        return None
    entries, _ = documents_of(checkout, snapshots[-1].today)
    key = id_key(name) if ID.fullmatch(name) else name
    path = posixpath.normpath(name)
    found = [it for it in entries if path in (it.file, it.place) or key == it.key]
    found = found or [it for it in entries if it.file.endswith(f"/{path}")]
    if found[1:]:
        places = listed([code(entry.place, 300) for entry in found])
        raise CannotRun(f"{code(name)} could be several entries. Give one of {places}.")
    return DocumentDetails(found[0]) if found else None


def record_details(
    checkout: Checkout, snapshots: Sequence[Snapshot], record_id: str, *, public: bool
) -> RecordDetails:
    found = find(snapshots, record_id)
    if found is None:
        name = name_and_id(record_id)[0].lower()
        if problem := next((each.problem for each in snapshots if each.name == name), ""):
            raise CannotRun(f"{code(record_id)} could not be looked up. {problem}")
        is_unknown = bool(name) and name not in checkout.config.shared
        hint = f" The config has no {code(name)} under `shared`." * is_unknown
        raise CannotRun(f"No {'public ' * public}record has the id {code(record_id)}.{hint}")
    snapshot, record = found
    if public:
        return RecordDetails(snapshot, record, None)
    if snapshot.shared:
        checkout = OriginRemote(checkout.root).clone_of(snapshot.shared.repository)
    has_news = any(pin.state != "unchanged" for pin in snapshot.pin_states(record))
    pins = drifted_pins(checkout, [record], with_differences=True) if has_news else {}
    return RecordDetails(snapshot, record, history_of(checkout, record), pins.get(record, ()))
