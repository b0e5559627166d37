"""Render the index as one page of HTML, which needs no network.

The page is given each record's entry for a search, and the tables by which a task is read. Its
script only has to do the arithmetic.
"""

import json

from bot import resource
from bot.contract import terms
from bot.contract.evidence import PinDrift, has_drifted, path_pins
from bot.contract.ids import RANDOM_ID
from bot.contract.paths import AROUND_A_PATH, globs_of, is_pattern
from bot.contract.pins import read_pins
from bot.contract.records import Record
from bot.contract.text import PLAIN_LETTERS
from bot.contract.values import READERS
from bot.search import ranking
from bot.search.index import ROLES, WEIGHTS, SearchEntry
from bot.views.documents import DocumentEntry
from bot.views.handoffs import HandoffView
from bot.views.index import Index, ListedRecord, searchable
from bot.views.index_formats import GENERATED_NOTE, place_of, topic_of
from bot.views.results import DOCUMENT_NOTICE, EVIDENCE_NOTICE, LEGEND
from bot.views.snapshot import Snapshot
from bot.views.templates import policy_hash, render

_STYLES = ("theme.css", "page/style.css")
_SCRIPTS = ("page/search.js", "page/cards.js", "page/graph.js", "page/main.js")
# The public constants of the two modules, and what those take from others.
_RULES = {
    name: value
    for name, value in (vars(terms) | vars(ranking)).items()
    if name.isupper() and isinstance(value, str | float | int | tuple) and name[0] != "_"
} | {
    "AROUND_A_PATH": AROUND_A_PATH,
    "PLAIN_LETTERS": PLAIN_LETTERS,
    "RANDOM_ID": RANDOM_ID.pattern,
    "WEIGHTS": WEIGHTS,
}
_NO_HANDOFFS = "Open handoffs. Add `--repo OWNER/NAME` to read them from the forge."


def as_html(index: Index, *, is_file: bool = False) -> str:
    """Render the page, which is always tagged as generated."""
    positions = {entry.record: number for number, entry in enumerate(index.entries)}
    entries = {r: it for each in index.snapshots for r, it in _searchable(each).items()}
    places = {place for each in entries.values() for role in ROLES for place in getattr(each, role)}
    places |= {place for each in index.documents for place in each.scope}
    handoffs = list(map(_handoff, index.open_handoffs))
    data = {
        "records": [_record(entry, positions, entries[entry.record]) for entry in index.entries]
        + list(map(_document, index.documents)),
        "documentNotice": DOCUMENT_NOTICE,
        "handoffs": index.handoffs and handoffs,
        "fields": ["recorded_at", *(name for name in READERS if name != "descriptor")],
        "checkouts": [snapshot.name for snapshot in index.snapshots[:-1]],
        "legend": LEGEND,
        "globs": {place: globs_of(place) for place in sorted(filter(is_pattern, places))},
        "rules": _RULES,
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
        is_public=index.snapshots[-1].is_public_view,
        data=_inside_script(json.dumps(data, default=str, separators=(",", ":"))),
        style=style,
        script=script,
        hashes=(policy_hash(style), policy_hash(script)),
    )


def _searchable(snapshot: Snapshot) -> dict[Record, SearchEntry]:
    entries = searchable(snapshot)
    if snapshot.shared or not snapshot.name:
        return entries
    # The whole of another checkout is none of this one's paths.
    return {r: it._replace(scopes=list(filter(None, it.scopes))) for r, it in entries.items()}


def _entry(entry: SearchEntry) -> dict[str, object]:
    names = ("source", "key", "columns", *ROLES, "precedence", "is_active", "brings")
    return {name: getattr(entry, name) for name in names}


def _record(
    entry: ListedRecord, positions: dict[Record, int], searched: SearchEntry
) -> dict[str, object]:
    snapshot, record = entry.snapshot, entry.record
    memory = snapshot.memory
    fields = snapshot.as_json(record) | {
        "id": snapshot.id_of(record),
        "checkout": snapshot.name,
        "section": entry.section,
        "place": place_of(entry),
        "topic": topic_of(entry),
        "checked": record.last_checked,
        "entry": _entry(searched),
        "drift": _drift(entry),
        # These are positions in the list, since two checkouts can use one id.
        "predecessors": [positions[r] for r in memory.predecessors(record) if r in positions],
        "sides": [positions[r] for r in memory.sides(record) if r in positions],
    }
    return {name: value for name, value in fields.items() if value}


def _document(entry: DocumentEntry) -> dict[str, object]:
    return {
        **{
            name: getattr(entry, name)
            for name in ("id", "status", "line", "scope", "superseded_by")
        },
        "kind": "document",
        "descriptor": entry.title,
        "statement": entry.text,
        "recorded_at": entry.date,
        "section": "document" if entry.is_active else "past",
        "place": entry.file,
        "topic": entry.file.rpartition("/")[0] + "/",
        "entry": _entry(entry.search_entry),
    }


def _drift(entry: ListedRecord) -> list[str]:
    # A public view drops a source that names a private file, so its state is dropped too.
    cited = path_pins(entry.record)
    states = entry.snapshot.pin_states(entry.record)
    return [_said(state) for state in states if state.pin in cited and has_drifted([state])]


def _said(drift: PinDrift) -> str:
    return f"`{drift.pin}` {'is gone' if drift.state == 'gone' else 'has changed'}."


def _handoff(handoff: HandoffView) -> dict[str, object]:
    text = " ".join([handoff.state, handoff.uncertainty, *handoff.next_steps])
    pins = (pin.name.strip("/") for pin in read_pins(handoff.body) if pin.kind == "path")
    cited, number = [path for path in pins if not is_pattern(path)], f"#{handoff.number}"
    entry = SearchEntry(
        "", number, number, handoff.title, text, f"{number} {handoff.author}", cited=cited
    )
    return handoff.json_of() | {
        "entry": _entry(entry._replace(precedence=str(handoff.updated))),
    }


def _joined(names: tuple[str, ...]) -> str:
    return "".join((resource("templates") / name).read_text(encoding="utf-8") for name in names)


def _inside_script(text: str) -> str:
    return text.replace("<", "\\u003c").replace("onrecord:", "onrecord\\u003a")
