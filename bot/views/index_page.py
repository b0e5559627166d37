"""Render the index as one page of HTML, which needs no network.

The page is given each record's searched text, key and scopes as the commands work them out. Its
script only has to read what the user types.
"""

import json

from bot import resource
from bot.contract.evidence import PinDrift, has_drifted, path_pins
from bot.contract.records import Record
from bot.contract.text import PLAIN_LETTERS
from bot.contract.values import READERS
from bot.views.handoffs import HandoffView
from bot.views.index import Entry, Index, scopes_in
from bot.views.index_formats import GENERATED_NOTE, place_of, topic_of
from bot.views.query import searched_text
from bot.views.results import EVIDENCE_NOTICE, LEGEND
from bot.views.templates import policy_hash, render

_STYLES = ("theme.css", "page/style.css")
_SCRIPTS = ("page/search.js", "page/cards.js", "page/graph.js", "page/main.js")
_NO_HANDOFFS = "Open handoffs. Add `--repo OWNER/NAME` to read them from the forge."


def as_html(index: Index, *, is_file: bool = False) -> str:
    """Render the page, which is always tagged as generated."""
    positions = {entry.record: number for number, entry in enumerate(index.entries)}
    scopes = {r: found for snapshot in index.snapshots for r, found in scopes_in(snapshot).items()}
    data = {
        "records": [_record(entry, positions, scopes[entry.record]) for entry in index.entries],
        "handoffs": index.handoffs and list(map(_handoff, index.open_handoffs)),
        "fields": ["recorded_at", *(name for name in READERS if name != "descriptor")],
        "checkouts": [snapshot.name for snapshot in index.snapshots[:-1]],
        "legend": LEGEND,
        "plainLetters": PLAIN_LETTERS,
    }
    style, script = _joined(_STYLES), _joined(_SCRIPTS)
    return render(
        "page/index.html",
        generated=GENERATED_NOTE,
        origins=[f"{s.name} at {s.origin}" if s.name else s.origin for s in index.snapshots],
        today=index.snapshots[-1].today,
        notice=EVIDENCE_NOTICE,
        legend=LEGEND,
        omissions=[*index.omissions, *([] if index.handoffs else [_NO_HANDOFFS])],
        tag=index.tag,
        data=_inside_script(json.dumps(data, default=str, separators=(",", ":"))),
        style=style,
        script=script,
        hashes=(policy_hash(style), policy_hash(script)),
    )


def _record(
    entry: Entry, positions: dict[Record, int], scopes: frozenset[str]
) -> dict[str, object]:
    snapshot, record = entry.snapshot, entry.record
    memory = snapshot.memory
    fields = snapshot.as_json(record) | {
        "id": snapshot.id_of(record),
        "key": record.key,
        "checkout": snapshot.name,
        "section": entry.section,
        "place": place_of(entry),
        "topic": topic_of(entry),
        "checked": record.last_checked,
        "searched": searched_text(snapshot, record),
        "scopes": sorted(scopes),
        "drift": _drift(entry),
        # These are positions in the list, since two checkouts can use one id.
        "predecessors": [positions[r] for r in memory.predecessors(record) if r in positions],
        "sides": [positions[r] for r in memory.sides(record) if r in positions],
    }
    return {name: value for name, value in fields.items() if value}


def _drift(entry: Entry) -> list[str]:
    # A public view drops a source that names a private file, so its state is dropped too.
    cited = path_pins(entry.record)
    states = entry.snapshot.pin_states(entry.record)
    return [_said(state) for state in states if state.pin in cited and has_drifted([state])]


def _said(drift: PinDrift) -> str:
    return f"`{drift.pin}` {'is gone' if drift.state == 'gone' else 'has changed'}."


def _handoff(handoff: HandoffView) -> dict[str, object]:
    names = ("number", "title", "url", "author", "updated", "state", "uncertainty", "next_steps")
    return {name: getattr(handoff, name) for name in names} | {
        "has_comments": handoff.comments != []
    }


def _joined(names: tuple[str, ...]) -> str:
    return "".join((resource("templates") / name).read_text(encoding="utf-8") for name in names)


def _inside_script(text: str) -> str:
    return text.replace("<", "\\u003c").replace("onrecord:", "onrecord\\u003a")
