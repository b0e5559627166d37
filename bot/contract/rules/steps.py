"""Show the lines that a remedy takes, and choose the ids that it suggests.

Each line stands in a code span of its own, since the audit would take a fenced block for a private
record. A value that only the author can know is shown as `…`, which the contract does not accept.
"""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from bot.contract.change import Change
from bot.contract.evidence import Moves, PinDrift
from bot.contract.fingerprints import Fingerprint
from bot.contract.ids import next_free_id
from bot.contract.records import Record
from bot.contract.rewrites import FOLLOWING, with_moves
from bot.contract.rules.subjects import Facts
from bot.contract.text import code, listed
from bot.contract.values import REQUIRED, Status

# This follows a remedy that would be a rewrite once the record is on the default branch.
IF_MERGED = "If the record is already merged, supersede it instead."
_MOST_IDS = 20
_LONGEST_LINE = 10_000


def field_line(name: str, values: Iterable[str] = "…") -> str:
    return code(f"- {name}: {', '.join(list(values)[:_MOST_IDS])}", _LONGEST_LINE)


def mark_as_superseded(whom: str) -> str:
    return f"mark {whom} with `superseded` in its heading and a `superseded_by` line"


def drift_remedy(record_id: str, pins: Sequence[PinDrift] = ()) -> str:
    """Say what clears the drift of these pins, in a finding and on the dashboard alike."""
    verify, supersede, withdraw = (
        code(f"onrecord {command} {record_id}") for command in ("verify", "supersede", "withdraw")
    )
    if any(pin.state == "gone" for pin in pins):
        return f"Run {supersede} to cite what is there now, or {withdraw} if it no longer holds."
    fix = "`onrecord check --fix` and " if any(pin.now for pin in pins) else ""
    return f"If the record still holds, run {fix}{verify}. If not, run {supersede} or {withdraw}."


def verifying(record: Record, fingerprint: Fingerprint | None, now: datetime) -> str:
    """Give the step that says of a record that it still holds. Only the name is left to fill in."""
    # A second look in one day is told from the first by its time.
    when = f"{now:%Y-%m-%d %H:%M:%S}" if record.verified == now.date() else f"{now:%Y-%m-%d}"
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


def replacing(old: Record, new_id: str) -> str:
    """Give the steps of `superseding` as one, for a record that may well still hold."""
    marked = _heading(old.recorded_at or "YYYY-MM-DD", old, old.id, "superseded")
    fields = [field_line("supersedes", [old.id]), *map(field_line, REQUIRED)]
    return (
        f"To supersede it, change its heading to {marked} and write "
        f"{field_line('superseded_by', [new_id])} under it. Then add "
        f"{_heading('YYYY-MM-DD', old, new_id, 'current')} with today's date, the lines "
        f"{listed(fields, len(fields))}, and the new statement."
    )


def _heading(day: object, record: Record, record_id: str, status: Status) -> str:
    return code(f"## {day} · {record.kind} · {record_id} · {status}", _LONGEST_LINE)


def marking(old: Record, successors: Iterable[str]) -> tuple[str, ...]:
    """List the steps that mark a record as superseded."""
    heading = _heading(old.recorded_at or "YYYY-MM-DD", old, old.id, "superseded")
    link = field_line("superseded_by", [*old.superseded_by, *successors])
    return f"Change the heading of {code(old.id)} to {heading}", f"Under it, write {link}"


def superseding(old: Record, new_id: str) -> tuple[str, ...]:
    """List the steps that replace a record with a new one."""
    fields = listed([field_line(name) for name in REQUIRED], len(REQUIRED))
    return (
        *marking(old, [new_id]),
        f"Start the new record with today's date: {_heading('YYYY-MM-DD', old, new_id, 'current')}",
        f"Under it, write {field_line('supersedes', [old.id])}, and fill in {fields}",
        "After a blank line, write the new statement.",
    )


def free_ids(change: Change, facts: Facts) -> Callable[[Record], str]:
    memories = filter(None, (change.after, change.tip, facts.code.memory))
    return ids_after([*facts.taken, *(r.key for memory in memories for r in memory.records)])


def ids_after(used: Sequence[str]) -> Callable[[Record], str]:
    """Give a function that returns another unused id in a record's series at each call."""
    # After the first, a series' highest id is all that the next suggestion needs.
    latest: dict[str, list[str]] = {}

    def free_id(like: Record) -> str:
        stem = like.key.rstrip("0123456789")
        latest[stem] = [next_free_id(like.id, latest.get(stem, used))]
        return latest[stem][0]

    return free_id
