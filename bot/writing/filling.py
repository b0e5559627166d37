"""Fill the fields that a record lacks."""

from collections.abc import Iterable, Mapping
from datetime import date

from bot.contract.records import Record
from bot.contract.text import code, is_placeholder, unwrap
from bot.contract.values import READERS
from bot.errors import Refusal
from bot.writing.memory_edit import MemoryEdit
from bot.writing.status_updates import has_kind, record_with_id, refuse_non_text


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
    if has_kind(name) and f"({kind})" not in name.lower():
        raise Refusal("The author is given as both a human and an agent.")
    return {"author": name if has_kind(name) else f"{name} ({kind})"}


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
