"""Draw the index's lines in the form in which the hook caches them."""

from datetime import date
from pathlib import Path

from bot.agents.edit_context import Line, Lines, files_stamp, memory_stamp, short_hash
from bot.contract.paths import is_project_wide, scope_paths
from bot.local.checkout import Checkout
from bot.local.files import git_folder
from bot.local.read import damage_line, snapshot_of
from bot.views.index import Entry, build_index, by_importance, disputes_in
from bot.views.index_formats import LINE_KEY, entry_line
from bot.views.snapshot import EVIDENCE_NOTICE, LEGEND

_LONGEST_LINE = 1_000


def draw_lines(root: Path, today: date) -> Lines:
    checkout = Checkout(root)
    patterns = checkout.config.memory
    # Taken first, so that a write during the reading makes the result stale.
    stamp = memory_stamp(root, patterns, today)
    snapshot = snapshot_of(checkout, today)
    entries = by_importance(build_index([snapshot]))
    # A record about this very path says more than one about the whole project.
    entries.sort(key=lambda entry: is_project_wide(entry.record))
    places = {entry.record: place for place, entry in enumerate(entries)}
    return Lines(
        patterns=list(patterns),
        stamp=stamp,
        heading=f"These records govern what you are about to edit. {EVIDENCE_NOTICE}\n{LINE_KEY}",
        legend=LEGEND,
        problem=damage_line(snapshot),
        lines=[_line(root, entry) for entry in entries],
        disputes=[
            [places[party] for party in dispute if party in places]
            for dispute in disputes_in(snapshot.memory)
        ],
    )


def _line(root: Path, entry: Entry) -> Line:
    record = entry.record
    pins = record.sources.pins if record.sources else ()
    found = (state.found for state in entry.snapshot.pin_states(record))
    cited = list({pin.name for pin in (*pins, *found) if pin and pin.kind == "path"})
    # An amend or a reset moves a baseline and touches no file but this one.
    if cited and (private := git_folder(root)):
        cited.append(str(private / "logs/HEAD"))
    cited_stamp, marks = files_stamp(root, cited), entry.snapshot.marks(record)
    return Line(
        id=record.id,
        token=short_hash([record.key, entry.section, marks]),
        text=entry_line(entry, marks)[:_LONGEST_LINE],
        marks=marks,
        is_public=record.is_public,
        scopes=[""] if is_project_wide(record) else scope_paths(record),
        cited=cited,
        cited_stamp=cited_stamp,
    )
