"""Render the index as Markdown and as JSON. `index_page` renders it as HTML."""

import json
from collections.abc import Iterable

from bot.contract.claims import as_prose
from bot.contract.file_tags import GENERATED, is_generated
from bot.contract.text import code
from bot.views.documents import DocumentEntry
from bot.views.handoffs import HandoffView, handoff_item
from bot.views.index import Index, ListedRecord
from bot.views.results import (
    DOCUMENT_NOTICE,
    EVIDENCE_NOTICE,
    LEGEND,
    LINE_KEY,
    SUMMARY_LENGTH,
    LineParts,
    Quote,
    record_line,
    tag_json,
)
from bot.views.snapshot import origins, origins_json
from bot.views.templates import render

GENERATED_NOTE = f"{GENERATED} by `onrecord index`. Edit the records, not this file."
_JSON_START = json.dumps({"version": 1, "generated": GENERATED}).removesuffix("}")
_MOST_SIDES = 10
_OF_A_DOCUMENT = ("id", "title", "status", "file", "line")


def is_generated_index(start: str) -> bool:
    return is_generated(start) or start.startswith(_JSON_START)


def as_markdown(index: Index, *, is_file: bool = False, quote: Quote = as_prose) -> str:
    marks = {entry: entry.snapshot.marks(entry.record) for entry in index.entries}
    used = {mark for found in marks.values() for mark in found}

    def lines(entries: Iterable[ListedRecord | DocumentEntry]) -> list[str]:
        return [
            record_line(each.line_parts, (), quote)
            if isinstance(each, DocumentEntry)
            else record_line(line_parts(each), marks[each], quote)
            for each in entries
        ]

    start, today = index.start, index.snapshots[-1].today
    handoffs = [handoff_item(each, today, is_brief=not start) for each in index.open_handoffs]
    branch = f"branch {code(start.branch)}, " if start and start.branch else ""
    *others, own = origins(index.snapshots)
    by_place: dict[str, list[ListedRecord]] = {}
    closest = index.named(start.closest if start else ())
    for entry in index.section("current"):
        if entry not in closest:
            by_place.setdefault(topic_of(entry), []).append(entry)
    return render(
        "index.md",
        is_start=start is not None,
        problems=start.problems if start else (),
        line_key=LINE_KEY,
        has_handoffs=bool(handoffs or index.handoffs_left_out),
        has_questions=bool(index.questions_left_out),
        generated=GENERATED_NOTE if is_file else "",
        origins=[*others, branch + own],
        today=today,
        notice=EVIDENCE_NOTICE,
        legend={mark: meaning for mark, meaning in LEGEND.items() if mark in used},
        closest=lines(closest),
        questions=lines(index.section("question")),
        disputed=lines(index.section("disputed")),
        handoffs=index.handoffs and handoffs,
        length=SUMMARY_LENGTH,
        files=[(place, lines(entries)) for place, entries in by_place.items()],
        documents=lines(entry for entry in index.documents if entry not in closest),
        document_notice=DOCUMENT_NOTICE if index.documents else "",
        omissions=index.omissions,
        tag=index.tag,
    )


def place_of(entry: ListedRecord) -> str:
    return ": ".join(filter(None, [entry.snapshot.name, entry.record.path]))


def topic_of(entry: ListedRecord) -> str:
    """Name a record's topic: its file, or its folder where each record has a file."""
    place = place_of(entry)
    if entry.snapshot.config.layout == "file-per-record" and "/" in place:
        return f"{place.rpartition('/')[0]}/"
    return place


def line_parts(entry: ListedRecord) -> LineParts:
    memory, record, id_of = entry.snapshot.memory, entry.record, entry.snapshot.id_of
    links = []
    if entry.section == "past":
        successors = ", ".join(map(id_of, memory.successors(record)[:_MOST_SIDES]))
        links.append(f"superseded by {successors}" if successors else memory.status(record))
    elif sides := memory.sides(record):
        more = f" and {len(sides) - _MOST_SIDES:,} more" if sides[_MOST_SIDES:] else ""
        links.append(f"between {', '.join(map(id_of, sides[:_MOST_SIDES]))}{more}")
    if entry.section != "past" and (questions := memory.questions_about(record)):
        links.append(f"see {', '.join(map(id_of, questions))}")
    elif entry.section == "disputed":
        links.append("disputed")
    claim = f"{record.kind} by {record.author.kind}" if record.author else record.kind
    about = f"{claim} · {record.last_checked or 'no check on record'}"
    return LineParts(id=id_of(record), title=record.summary, about=about, links=" · ".join(links))


def as_json(index: Index, *, is_file: bool = False) -> str:
    handoffs = index.handoffs
    keys = {
        "version": 1,
        **({"generated": GENERATED} if is_file else {}),
        **origins_json(index.snapshots),
        "open_questions": list(map(_entry_json, index.section("question"))),
        "disputed": list(map(_entry_json, index.section("disputed"))),
        "handoffs": None if handoffs is None else list(map(_handoff_json, handoffs.handoffs)),
        "current": list(map(_entry_json, index.section("current"))),
        "documents": [
            {name: getattr(it, name) for name in _OF_A_DOCUMENT} for it in index.documents
        ],
        "left_out": {**index.left_out, "handoffs": index.handoffs_left_out}
        | ({"documents": index.documents_left_out} if index.documents_left_out else {})
        | ({"strangers": handoffs.by_strangers} if handoffs and handoffs.by_strangers else {}),
        **tag_json(index.tag),
    }
    return json.dumps(keys, default=str)


def _entry_json(entry: ListedRecord) -> dict[str, object]:
    record = entry.record
    return {
        "id": record.id,
        "kind": record.kind,
        "author_kind": record.author and record.author.kind,
        "descriptor": record.summary,
        "last_checked": record.last_checked,
        "marks": entry.snapshot.marks(record),
        "disputes": [side.id for side in entry.snapshot.memory.sides(record)],
        "checkout": entry.snapshot.name or None,
        "path": record.path,
        "line": record.line,
    }


def _handoff_json(handoff: HandoffView) -> dict[str, object]:
    return handoff.json_of("number", "title", "url", "updated", "proposals")
