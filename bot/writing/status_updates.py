"""Change a record that exists already: withdraw, verify, reinforce, supersede or fill it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime

from bot.contract.evidence import another_time, beyond_verifying, path_pins
from bot.contract.findings import finding_on, ids
from bot.contract.ids import id_key
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.text import Unreadable, code, is_none, is_placeholder, listed, unwrap
from bot.contract.values import READERS, read_author
from bot.errors import Refusal
from bot.git.run import GitFailed, git_line
from bot.repository.checkout import Checkout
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


def verify(
    write: MemoryEdit,
    record_ids: Iterable[str],
    day: date,
    review_by: date | None,
    author: str | None = None,
    author_kind: str | None = None,
) -> None:
    refuse_future(write, day)
    refuse_non_text(author or "")
    name = signature(write.checkout, author, author_kind)
    # Git's user may be the person for whom an agent works, so its name alone says nothing.
    name = name if author or has_kind(name) else ""
    for record in active_records(write.memory, record_ids):
        if record.last_checked and day < record.last_checked:
            raise Refusal(f"{code(record.id)} was checked later than that, {record.last_checked}.")
        seen = _seen_now(write, record)
        dates = {"verified": day, "review_by": review_by}
        news = {n: str(on) for n, on in dates.items() if on and on != getattr(record, n)}
        for field, value in (("verified_by", name), ("fingerprint", seen)):
            if value != record.text_of(field):
                # What the last look left must not pass for this one's.
                news[field] = value or "none"
        if day == record.verified and (path_pins(record) or "verified_by" in news):
            news["verified"] = f"{day} {another_time(record, datetime.now().astimezone())}"
        write.update(record, None, **news)


def _seen_now(write: MemoryEdit, record: Record) -> str:
    """Give a record's new fingerprint, and warn of what it cites that is gone."""
    if not (write.drift and path_pins(record)):
        return str(record.fingerprint or "")
    states, seen = write.drift.states([record]).get(record.key, ()), write.drift.fingerprint(record)
    if gone := [code(str(state.pin)) for state in beyond_verifying(states, seen)]:
        says = (
            f"cites {listed(gone)}, which cannot be found, so it stays drifted. "
            "Supersede it with one that cites what is there."
        )
        write.warnings.append(replace(finding_on(record, says, "sources"), rule="evidence-gone"))
    return str(seen or "")


def signature(checkout: Checkout, given: str | None, kind: str | None) -> str:
    """Name whoever writes or verifies a record, with their kind if that is known."""
    name = given or ""
    if not name:
        with suppress(GitFailed):
            name = git_line(checkout.root, "config", "user.name")
    if kind and not name:
        raise Refusal("The author needs a name, and git has no `user.name` here. Give --author.")
    return _with_kind(name, kind)


def _with_kind(name: str, kind: str | None) -> str:
    if kind and has_kind(name) and read_author(name).kind != kind:
        raise Refusal("The author is given as both a human and an agent.")
    return f"{name} ({kind})" if kind and not has_kind(name) else name


def has_kind(author: str) -> bool:
    with suppress(Unreadable):
        return bool(read_author(author))
    return False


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


def fill(
    edit: MemoryEdit, record_ids: Iterable[str], values: Mapping[str, str], author_kind: str | None
) -> None:
    """Give these values to each record. Refuse if one would replace what a record says."""
    refuse_non_text(*values.values())
    if not (values or author_kind):
        raise Refusal("Give a field to fill, such as --scope or --uncertainty.")
    if placeholders := [name for name, value in values.items() if is_placeholder(value)]:
        raise Refusal(f"The value for `{placeholders[0]}` is a placeholder, and fills nothing.")
    for record in dict.fromkeys(record_with_id(edit.memory, it) for it in record_ids):
        own = {**values, **_author_with_kind(record, values.get("author"), author_kind)}
        seen = own.get("evidence_date")
        if seen and record.recorded_at and date.fromisoformat(seen) > record.recorded_at:
            raise Refusal(f"{code(record.id)} was recorded before that day. Give an earlier date.")
        news = {name: it for name, it in own.items() if _is_news(record, name, it)}
        if fingerprint := edit.fingerprint_of(news.get("sources", "")):
            news["fingerprint"] = fingerprint
        edit.update(record, None, **news)


def _author_with_kind(record: Record, given: str | None, kind: str | None) -> dict[str, str]:
    if not kind:
        return {}
    name = given or (record.author.name if record.author else record.text_of("author"))
    if not name:
        raise Refusal(f"{code(record.id)} has no author. Give --author too.")
    return {"author": _with_kind(name, kind)}


def _is_news(record: Record, name: str, value: str) -> bool:
    """Tell whether the field is absent. Repeating what it says already is no change."""
    there = record.text_of(name)
    if not there:
        return True
    if name == "author" and unwrap(value) in (f"{there} (human)", f"{there} (agent)"):
        return name in record.invalid
    if there == unwrap(value) or (name == "scope" and record.scope == READERS[name](value)):
        return False
    raise Refusal(
        f"{code(record.id)} has a value for `{name}` already, and `fill` changes none. "
        "Supersede the record instead."
    )
