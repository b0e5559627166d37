"""Add a record, and update the status of those that it supersedes or disputes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from bot.contract.findings import ids
from bot.contract.ids import ID, id_key
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.text import code, is_placeholder, listed, plain
from bot.contract.values import KINDS, Kind, Status
from bot.errors import Refusal
from bot.views.record_text import Draft
from bot.writing.memory_edit import MemoryEdit
from bot.writing.naming import file_named, gets_own_file, own_file, usual_file
from bot.writing.status_updates import (
    active_records,
    mark_superseded,
    refuse_future,
    refuse_non_text,
    signature,
)


@dataclass(frozen=True)
class Request:
    """This is a new record as its author gave it. What is None or empty was not given."""

    statement: str = field(default="", repr=False)
    kind: Kind | None = None
    id: str | None = None
    recorded_at: date | None = None
    status: Status = "current"
    supersedes: Sequence[str] = ()
    disputes: Sequence[str] = ()
    author_kind: str | None = None
    file: str | None = None
    # The other fields, by name.
    values: Mapping[str, str] = field(default_factory=dict, repr=False)


def add(write: MemoryEdit, request: Request) -> None:
    refuse_non_text(request.statement, *request.values.values())
    if is_placeholder(request.statement):
        raise Refusal("A record needs a statement: one claim, in plain language. Give --statement.")
    old, sides = active_records(write.memory, request.supersedes), _sides(write.memory, request)
    kind = request.kind or kind_after(old, sides)
    if kind is None:
        raise Refusal(f"A record needs a kind. Give --kind with one of {', '.join(KINDS)}.")
    _refuse_wrong_kind(kind, old, sides)
    if kind == "decision":
        old = _with_rest_of_dispute(write.memory, old)
    related = [*old, *sides]
    day = request.recorded_at or write.today
    checked = filter(None, map(request.values.get, ("verified", "reinforced")))
    refuse_future(write, max([day, *map(date.fromisoformat, checked)]))
    defaults = {
        "scope": ", ".join(dict.fromkeys(str(scope) for r in related for scope in r.scope)),
        "evidence_date": str(day),
        "visibility": "private",
    }
    values = defaults | {name: value for name, value in request.values.items() if value}
    values |= {
        "author": signature(write.checkout, values.get("author"), request.author_kind),
        "fingerprint": write.fingerprint_of(values.get("sources", "")),
        "supersedes": ", ".join(record.id for record in old),
        "disputes": ", ".join(record.id for record in sides),
    }
    new_id = _id(write, request.id, kind)
    draft = Draft(str(day), kind, new_id, request.status, values, request.statement)
    write.append(_file_for(write, draft, request.file, related), draft)
    for record in old:
        mark_superseded(write, record, new_id)
    for record in sides:
        if record.written_status == "current" and request.status == "current":
            write.update(record, "disputed")


def _file_for(write: MemoryEdit, draft: Draft, given: str | None, related: list[Record]) -> str:
    checkout = write.checkout
    if gets_own_file(checkout, given):
        beside = Path(related[0].path).parent.as_posix() if related else None
        words = draft.fields.get("descriptor") or draft.given_statement
        return own_file(checkout, draft.id, words, given or beside)
    if given:
        return file_named(checkout, given)
    return related[0].path if related else usual_file(checkout, write.memory)


def _sides(memory: Memory, request: Request) -> list[Record]:
    sides = active_records(memory, request.disputes)
    if len(sides) == 1:
        raise Refusal("A dispute needs two or more records that disagree.")
    return sides


def kind_after(old: list[Record], sides: list[Record]) -> Kind | None:
    kinds = {record.kind for record in old}
    if sides:
        return "open-question"
    if any(record.disputes or record.written_status == "disputed" for record in old):
        return "decision"
    # What answers a question may be a fact as well as a decision.
    return kinds.pop() if len(kinds) == 1 and kinds != {"open-question"} else None


def _refuse_wrong_kind(kind: Kind, old: list[Record], sides: list[Record]) -> None:
    if sides and kind != "open-question":
        raise Refusal("Only an `open-question` disputes records.")
    if both := [record for record in old if record in sides]:
        raise Refusal(f"{listed(ids(both))} cannot be both superseded and disputed.")
    if kind == "proposal" and (firm := [record for record in old if record.kind != "proposal"]):
        raise Refusal(f"A proposal supersedes only proposals, so not {listed(ids(firm))}.")


def _with_rest_of_dispute(memory: Memory, old: list[Record]) -> list[Record]:
    """Add a question's sides to these records, and each question whose sides are all there."""
    sides = [side for record in old for side in memory.sides(record) if memory.is_active(side)]
    settled = dict.fromkeys([*old, *sides])
    questions = [
        question
        for record in settled
        for question in memory.questions_about(record)
        if all(side in settled or not memory.is_active(side) for side in memory.sides(question))
    ]
    return list(dict.fromkeys([*settled, *questions]))


def _id(write: MemoryEdit, wanted: str | None, kind: Kind) -> str:
    if wanted is None:
        return write.ids.take_next(kind)
    if not ID.fullmatch(wanted) or id_key(plain(wanted)) != id_key(wanted):
        raise Refusal(
            "An id starts with a letter, and goes on with letters, digits, `-`, `_` or `.`."
        )
    if write.ids.is_used(wanted):
        raise Refusal(f"{code(wanted)} is a record's id, or once was. Ids are never reused.")
    return write.ids.take(wanted)
