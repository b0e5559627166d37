"""Build the hook's cache: one line of text for each record, with the paths that it governs.

`edit_context` imports this only when its cache is out of date, since it is slow to load.
"""

from contextlib import suppress
from datetime import date
from pathlib import Path

from bot.agents.edit_context import Line, Lines, files_stamp, memory_stamp, short_hash
from bot.contract.ids import id_key
from bot.contract.paths import is_project_wide, scope_paths
from bot.errors import CannotRun
from bot.reading.load import damage_line, snapshot_of
from bot.reading.shared import shared_snapshots
from bot.reading.shared_clones import Remote, SharedClone
from bot.repository.checkout import Checkout
from bot.repository.files import git_folder
from bot.views.index import Entry, build_index, by_importance, disputes_in
from bot.views.index_formats import LINE_KEY, entry_line
from bot.views.snapshot import EVIDENCE_NOTICE, LEGEND

_LONGEST_LINE = 1_000


def build_lines(root: Path, today: date) -> Lines:
    checkout = Checkout(root)
    patterns = checkout.config.memory
    # Taken first, so that a write during the reading makes the result stale.
    clones = _clones(checkout)
    watched = [str(file) for clone in clones.values() for file in clone.changing_files]
    stamp = memory_stamp(root, patterns, today, watched)
    snapshots = [*shared_snapshots(checkout, today, older_than=None), snapshot_of(checkout, today)]
    entries = by_importance(build_index(snapshots))
    # A record about this very path or project says more than a general one.
    entries.sort(key=lambda entry: (is_project_wide(entry.record), bool(entry.snapshot.shared)))
    places = {entry.record: place for place, entry in enumerate(entries)}
    return Lines(
        patterns=list(patterns),
        watched=watched,
        stamp=stamp,
        fetched={name: str(clone.fetched_file) for name, clone in clones.items()},
        heading=f"These records govern what you are about to edit. {EVIDENCE_NOTICE}\n{LINE_KEY}",
        legend=LEGEND,
        problem=" ".join([damage_line(snapshots[-1]), *(s.problem for s in snapshots)]).strip(),
        lines=[_line(root, entry) for entry in entries],
        disputes=[
            [places[party] for party in dispute if party in places]
            for snapshot in snapshots
            for dispute in disputes_in(snapshot.memory)
        ],
    )


def _clones(checkout: Checkout) -> dict[str, SharedClone]:
    remote = Remote(checkout.root)
    with suppress(CannotRun):
        return {name: remote.clone_of(it) for name, it in checkout.config.shared.items()}
    return {}


def _line(root: Path, entry: Entry) -> Line:
    record, record_id = entry.record, entry.snapshot.id_of(entry.record)
    pins = record.sources.pins if record.sources else ()
    found = (state.found for state in entry.snapshot.pin_states(record))
    cited = list({pin.name for pin in (*pins, *found) if pin and pin.kind == "path"})
    # A shared record cites its own repository's files, which change only with its clone.
    cited = [] if entry.snapshot.shared else cited
    # An amend or a reset moves a baseline and touches no file but this one.
    if cited and (private := git_folder(root)):
        cited.append(str(private / "logs/HEAD"))
    cited_stamp, marks = files_stamp(root, cited), entry.snapshot.marks(record)
    return Line(
        id=record_id,
        token=short_hash([id_key(record_id), entry.section, marks]),
        text=entry_line(entry, marks)[:_LONGEST_LINE],
        marks=marks,
        is_public=record.is_public,
        scopes=[""] if is_project_wide(record) else scope_paths(record),
        cited=cited,
        cited_stamp=cited_stamp,
    )
