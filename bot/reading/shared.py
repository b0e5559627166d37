"""Read the shared memories that a checkout's config names. One that fails stops no command."""

import time
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime
from functools import partial

from bot.contract.config import Config
from bot.contract.memory import Memory
from bot.contract.pins import Pin, PinStatus
from bot.contract.shared import name_and_id, shared_status
from bot.contract.text import printable
from bot.errors import CannotRun
from bot.reading.load import damage, snapshot_of
from bot.reading.shared_clones import FRESH_SECONDS, OriginRemote
from bot.repository.checkout import Checkout
from bot.views.results import age_in_words
from bot.views.snapshot import SharedCopy, Snapshot


def shared_snapshots(
    checkout: Checkout,
    today: date,
    *,
    without: Collection[str] = (),
    older_than: float | None = FRESH_SECONDS,
    deadline: float | None = None,
) -> list[Snapshot]:
    """Read each shared memory, first fetching any copy that is over `older_than` seconds old.

    With `older_than=None`, nothing is fetched.
    """
    origin = OriginRemote(checkout.root)
    wanted = {
        name: it for name, it in shared_names(checkout, origin).items() if name not in without
    }

    def read(name: str) -> Snapshot:
        return _snapshot(origin, name, wanted[name], today, older_than, deadline)

    if deadline is None:
        return list(map(read, wanted))
    # One that hangs must not use up the others' time.
    with ThreadPoolExecutor() as pool:
        return list(pool.map(read, wanted))


def shared_names(checkout: Checkout, origin: OriginRemote) -> dict[str, str]:
    """Map the shared memories to their repositories. An owner's config may name this very one."""
    named = checkout.config.shared.items()
    return {
        name: repository for name, repository in named if repository.lower() != origin.full_name
    }


def _snapshot(
    origin: OriginRemote,
    name: str,
    repository: str,
    today: date,
    older_than: float | None,
    deadline: float | None,
) -> Snapshot:
    copy = SharedCopy(repository)
    try:
        clone = origin.clone_of(repository)
        # A sandbox may let the cache be read and not written.
        with suppress(*[OSError] * clone.fetched_file.exists()):
            if older_than is not None:
                clone.refresh(older_than=older_than, deadline=deadline)
        if not clone.fetched_file.exists():
            cause = clone.failure.rstrip(".") or "it has not been fetched yet"
            is_cut_short = older_than is None or deadline is not None
            raise CannotRun(cause + ". Run `onrecord index` to fetch it" * is_cut_short)
        snapshot, fetched = snapshot_of(clone, today), clone.fetched_file.stat().st_mtime
    except (CannotRun, OSError) as error:
        copy = replace(copy, problem=f"was not read: {_cause(error)}")
        return Snapshot(Memory(), Config(), today, name=name, shared=copy)
    problem = f"could not be fetched again: {_cause(clone.failure)}" if clone.failure else ""
    if not snapshot.memory.files:
        problem = "has no memory file"
    if damage(snapshot):
        problem = "is damaged, so records may be missing or out of date. Run `onrecord check` there"
    own = origin.full_name.rpartition("/")[2]
    copy = SharedCopy(
        repository,
        problem,
        datetime.fromtimestamp(int(fetched), UTC),
        age_in_words(time.time() - fetched),
        # The last name is that of the repository which a fork was made from.
        (origin.full_name, own, f"{repository.partition('/')[0].lower()}/{own}"),
    )
    return replace(snapshot, name=name, shared=copy)


def _cause(error: object) -> str:
    return printable(str(error))[:400].rstrip(".")


def snapshot_with_ids(checkout: Checkout, today: date, name: str, ids: Sequence[str]) -> Snapshot:
    """Read one shared memory, and fetch it again before taking any of these ids for missing."""
    read = partial(
        _snapshot, OriginRemote(checkout.root), name, checkout.config.shared[name], today
    )
    snapshot = read(FRESH_SECONDS, None)
    is_worth_a_fetch = snapshot.commit and not all(map(snapshot.memory.get, ids))
    return read(0, None) if is_worth_a_fetch else snapshot


def shared_statuses(
    checkout: Checkout, pins: Sequence[Pin], today: date, *, is_public: bool
) -> dict[Pin, PinStatus]:
    """Look up pins to shared records. A copy with a problem cannot show that one is missing."""
    statuses: dict[Pin, PinStatus] = {}
    for name in checkout.config.shared:
        ids = {pin: name_and_id(pin.name)[1] for pin in pins if name_and_id(pin.name)[0] == name}
        if ids:
            snapshot = snapshot_with_ids(checkout, today, name, list(ids.values()))
            for pin, record_id in ids.items():
                record = snapshot.memory.get(record_id)
                status = shared_status(record, is_cited_in_public=is_public)
                is_found = status in ("found", "private-record")
                statuses[pin] = "unchecked" if snapshot.problem and not is_found else status
    return statuses


def all_snapshots(checkout: Checkout, today: date) -> list[Snapshot]:
    """Read the shared memories, and last the checkout's own."""
    return [*shared_snapshots(checkout, today), snapshot_of(checkout, today)]
