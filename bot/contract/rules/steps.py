"""Show the lines that a remedy takes, and choose the ids that it suggests.

Each line stands in a code span of its own, since the audit would take a fenced block for a private
record. A value that only the author can know is shown as `…`, which the contract does not accept.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from bot.contract.change import Change
from bot.contract.evidence import Moves, PinDrift, another_time, beyond_verifying
from bot.contract.fingerprints import Fingerprint
from bot.contract.ids import id_key, next_free_id
from bot.contract.records import Record
from bot.contract.rewrites import FOLLOWING, with_moves
from bot.contract.rules.subjects import Facts
from bot.contract.text import code, listed
from bot.contract.values import REQUIRED

# This follows a remedy that would be a rewrite once the record is on the default branch.
IF_MERGED = "If the record is already merged, supersede it instead."
FreeId = Callable[[str], str]
_MOST_IDS = 20
_LONGEST_LINE = 10_000


def field_line(name: str, values: Iterable[str] = "…") -> str:
    return code(f"- {name}: {', '.join(list(values)[:_MOST_IDS])}", _LONGEST_LINE)


def mark_as_superseded(whom: str) -> str:
    return f"mark {whom} with `superseded` in its heading and a `superseded_by` line"


def drift_remedy(
    record_id: str, pins: Sequence[PinDrift] = (), verified: Fingerprint | None = None
) -> str:
    """Say what clears the drift of these pins. `verified` is what a `verify` would write."""
    verify, supersede, withdraw = (
        code(f"onrecord {command} {record_id}") for command in ("verify", "supersede", "withdraw")
    )
    if beyond_verifying(pins, verified):
        return f"Run {supersede} to cite what is there now, or {withdraw} if it no longer holds."
    fix = "`onrecord check --fix` and " if any(pin.now for pin in pins) else ""
    return f"If the record still holds, run {fix}{verify}. If not, run {supersede} or {withdraw}."


def verifying(record: Record, fingerprint: Fingerprint | None, now: datetime) -> str:
    """Give the step that says of a record that it still holds. Only the name is left to fill in."""
    when = f"{now:%Y-%m-%d}" + f" {another_time(record, now)}" * (record.verified == now.date())
    lines = [field_line("verified", [when]), field_line("verified_by", ["… (human)"])]
    lines += [field_line("fingerprint", [str(fingerprint)])] if fingerprint else []
    return f"If it still holds, {_writing(record, lines)}"


def following(record: Record, moves: Moves) -> str:
    """Give the step that corrects a record's moved paths."""
    written = {name: line.text for name, line in record.field_lines.items() if name in FOLLOWING}
    moved = {name: with_moves(text, name, moves) for name, text in written.items()}
    lines = [field_line(name, [text]) for name, text in moved.items() if text != written[name]]
    return f"To correct the path, {_writing(record, lines)}"


def _writing(record: Record, lines: list[str]) -> str:
    return f"write {listed(lines)} under {code(record.id)}, in place of any line of the same name."


def replacing(old: Record, free_id: FreeId) -> str:
    """Give the steps of `superseding` as one, for a record that may well still hold."""
    marked, (new_id, new) = _marked(old), _successor(old, free_id)
    fields = [field_line("supersedes", [old.id]), *map(field_line, REQUIRED)]
    return (
        f"To supersede it, change its heading to {marked} and write "
        f"{field_line('superseded_by', [new_id])} under it. Then add "
        f"{new} with today's date, the lines "
        f"{listed(fields, len(fields))}, and the new statement."
    )


def _marked(old: Record) -> str:
    return code(f"## {old.recorded_at or 'YYYY-MM-DD'} · {old.kind} · {old.id} · superseded")


def _successor(old: Record, free_id: FreeId) -> tuple[str, str]:
    """Give the id and the heading of a record to replace this one. A question gets an answer."""
    is_answer = old.kind == "open-question"
    new_id, kind = (free_id("D-1"), "decision") if is_answer else (free_id(old.id), old.kind)
    heading = code(f"## YYYY-MM-DD · {kind} · {new_id} · current")
    return new_id, heading + " (or as a fact)" * (is_answer and not old.disputes)


def marking(old: Record, successors: Iterable[str]) -> tuple[str, ...]:
    """List the steps that mark a record as superseded."""
    heading = _marked(old)
    link = field_line("superseded_by", [*old.superseded_by, *successors])
    return f"Change the heading of {code(old.id)} to {heading}", f"Under it, write {link}"


def superseding(old: Record, free_id: FreeId) -> tuple[str, ...]:
    """List the steps that replace a record with a new one."""
    new_id, heading = _successor(old, free_id)
    fields = listed([field_line(name) for name in REQUIRED], len(REQUIRED))
    return (
        *marking(old, [new_id]),
        f"Start the new record with today's date: {heading}",
        f"Under it, write {field_line('supersedes', [old.id])}, and fill in {fields}",
        "After a blank line, write the new statement.",
    )


def free_ids(change: Change, facts: Facts) -> FreeId:
    memories = filter(None, (change.after, change.tip, facts.code.memory))
    keys = (r.key for memory in memories for r in memory.records)
    next_id = ids_after([*facts.taken, *keys, *change.suggested_ids])

    def free_id(like: str) -> str:
        change.suggested_ids.append(next_id(like))
        return change.suggested_ids[-1]

    return free_id


def ids_after(used: Sequence[str]) -> FreeId:
    """Give a function that returns another unused id in an id's series at each call."""
    # After the first, a series' highest id is all that the next suggestion needs.
    latest: dict[str, list[str]] = {}

    def free_id(like: str) -> str:
        stem = id_key(like).rstrip("0123456789")
        latest[stem] = [next_free_id(like, latest.get(stem, used))]
        return latest[stem][0]

    return free_id
