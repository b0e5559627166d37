"""Withdraw, verify, reinforce or supersede a record that exists already."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from bot.contract.evidence import path_pins, verification
from bot.contract.findings import ids
from bot.contract.ids import id_key
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.text import code, is_none, is_placeholder, listed, unwrap
from bot.errors import Refusal
from bot.reading.drift_report import gone_evidence
from bot.writing.memory_edit import MemoryEdit

# Python keeps an argument's bytes that are not UTF-8 as lone surrogates.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def withdraw(write: MemoryEdit, record_ids: Iterable[str], reason: str) -> None:
    refuse_non_text(reason)
    is_given = not (is_placeholder(reason) or is_none(reason))
    for record in active_records(write.memory, record_ids):
        if record.reason and is_given and unwrap(reason) != record.reason:
            raise Refusal(f"{code(record.id)} has a reason already. Leave out --reason.")
        if not (record.reason or is_given):
            raise Refusal(
                "A withdrawal needs a reason, or the next reader makes the claim again. "
                "Give --reason."
            )
        write.update(record, "withdrawn", **({} if record.reason else {"reason": reason}))


def verify(write: MemoryEdit, record_ids: Iterable[str], day: date, review_by: date | None) -> None:
    refuse_future(write, day)
    records = active_records(write.memory, record_ids)
    for record in records:
        if record.last_checked and day < record.last_checked:
            raise Refusal(f"{code(record.id)} was checked later than that, {record.last_checked}.")
        dates = {"verified": day, "review_by": review_by}
        news = {n: str(on) for n, on in dates.items() if on and on != getattr(record, n)}
        if day == record.verified and path_pins(record):
            news["verified"] = _again(record, day)
        write.update(record, None, **news)
    write.warnings += gone_evidence(write.checkout, records)


def _again(record: Record, day: date) -> str:
    """Add the time to a second `verified` in a day, since only a change sets a new baseline."""
    now = datetime.now().astimezone()
    if f"{now:%H:%M:%S}" in verification(record):
        now += timedelta(seconds=1)
    return f"{day} {now:%H:%M:%S}"


def reinforce(write: MemoryEdit, record_ids: Iterable[str], day: date) -> None:
    refuse_future(write, day)
    for record in active_records(write.memory, record_ids):
        if problem := record.invalid.get("reinforced"):
            raise Refusal(f"{code(record.id)} has a value for `reinforced` that {problem}.")
        if day in record.reinforced:
            write.update(record)
        else:
            write.extend(record, "reinforced", str(day))


def mark_superseded(write: MemoryEdit, record: Record, successor: str) -> None:
    write.update(record, "superseded")
    if id_key(successor) not in map(id_key, record.superseded_by):
        write.extend(record, "superseded_by", successor)


def active_records(memory: Memory, record_ids: Iterable[str]) -> list[Record]:
    """Look up these ids. Refuse one that does not name exactly one current or disputed record."""
    return list(dict.fromkeys(_active_record(memory, record_id) for record_id in record_ids))


def record_with_id(memory: Memory, record_id: str) -> Record:
    record = memory.get(record_id)
    if record is None:
        raise Refusal(f"No record has the id {code(record_id)}.")
    if sum(other.key == record.key for other in memory.records) > 1:
        raise Refusal(f"Several records have the id {code(record.id)}. Give each its own first.")
    return record


def _active_record(memory: Memory, record_id: str) -> Record:
    record = record_with_id(memory, record_id)
    if not memory.is_active(record):
        successors = memory.successors(record)
        by = f" by {listed(ids(successors))}" if successors else ""
        raise Refusal(f"{code(record.id)} is already {memory.status(record)}{by}.")
    return record


def refuse_non_text(*values: str) -> None:
    if any(map(_NOT_TEXT.search, values)):
        raise Refusal("A value is not UTF-8 text.")


def refuse_future(write: MemoryEdit, day: date | None) -> None:
    """Refuse a date in the future, since no later change may move it back."""
    if day and day > write.today:
        raise Refusal(f"{day} is in the future.")
