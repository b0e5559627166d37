"""These rules find a change that rewrites or deletes a record."""

from collections.abc import Iterator
from itertools import zip_longest

from bot.contract.change import Change
from bot.contract.evidence import Moves
from bot.contract.findings import Finding, finding_on
from bot.contract.records import Record
from bot.contract.rewrites import OF_THE_LAST_LOOK, only_follows, rewritten_fields
from bot.contract.rules.rule import OLD, SUPERSESSION, Example, Rule, record
from bot.contract.rules.steps import field_line, free_ids, superseding
from bot.contract.rules.subjects import EditedEntry, Facts
from bot.contract.text import code, listed

record_rewritten = Rule(
    "record-rewritten",
    "error",
    when="A change alters what an existing record says.",
    why="Whoever relied on it must still be able to read what it said, and what replaced it.",
    bad=Example(record("decision · D-17 · current"), before=OLD),
    good=Example(SUPERSESSION.text, before=OLD),
)


@record_rewritten.on_change
def _altered(change: Change, facts: Facts) -> Iterator[Finding]:
    free_id = free_ids(change, facts)
    for old, new in change.pairs:
        if new and (names := _rewritten(old, new, change, facts)):
            says = f"has had its {listed([code(name) for name in names])} changed. Undo that edit."
            # Any other record has a successor already, or is part of a dispute.
            is_current = change.before.status(old) == change.after.status(new) == "current"
            if set(names) <= {"evidence_date", *OF_THE_LAST_LOOK}:
                is_current = False
                says += (
                    f" To say that it still holds, write {field_line('verified')} with today's "
                    f"date, or run {code(f'onrecord verify {old.id}')}."
                )
            if is_current:
                command = code(f"onrecord supersede {old.id}")
                says += f" To say something else, supersede it by hand or with {command}."
            finding = finding_on(new, says, names[0], new.written_status)
            finding.records = (old, new)
            finding.steps = superseding(old, free_id) if is_current else ()
            if names[0] == "statement" and new.statement_line:
                finding.line = new.statement_line + _first_changed_line(old, new)
            yield finding


def _first_changed_line(old: Record, new: Record) -> int:
    """Count the lines of the new statement that come before its first difference."""
    was, now = old.statement.split("\n"), new.statement.split("\n")
    changed = (number for number, (a, b) in enumerate(zip_longest(was, now)) if a != b)
    return min(next(changed, 0), len(now) - 1)


def _rewritten(old: Record, new: Record, change: Change, facts: Facts) -> list[str]:
    moves = facts.code.moves.get(old.key, Moves())
    names = rewritten_fields(old, new, change.before)
    names = [name for name in names if not only_follows(name, old, new, moves)]
    if "sources" in names or "scope" in names:
        earlier = facts.code.earlier_moves(old)
        names = [name for name in names if not only_follows(name, old, new, earlier, moves)]
    return names


record_deleted = Rule(
    "record-deleted",
    "error",
    when="A change removes a record from the memory files.",
    why="Links to it break, and a reader cannot learn that it no longer holds, or why.",
    bad=Example(record(), before=OLD),
    good=Example(SUPERSESSION.text, before=OLD),
)


@record_deleted.on_change
def _gone(change: Change, facts: Facts) -> Iterator[Finding]:
    # Those may still hold their records, and `unreadable-file` reports them.
    unreadable = {file.path for file in change.after.files if file.unreadable}
    for old, new in change.pairs:
        if new is None and old.path not in unreadable:
            says = (
                "has been removed from the memory. Put it back. If it no longer holds, supersede "
                f"it, or end its heading in `withdrawn` and add {field_line('reason')} with why."
            )
            finding = finding_on(old, says)
            finding.line = None
            yield finding


source_edited = Rule(
    "source-edited",
    "warning",
    when="A change edits an entry that was imported, and its record no longer says the same.",
    why="Readers are shown the record, so they would never see the edit.",
    bad=Example(
        "## D-17: Invoice numbers\n\nThey come from the database sequence.\n",
        path="docs/decisions.md",
        given="D-17 was imported from this entry, and says that the numbers are random.",
        facts={"edited_entries": [EditedEntry("docs/decisions.md", 1, "D-17")]},
    ),
    good=Example(SUPERSESSION.text, before=OLD),
)


@source_edited.on_change
def _differs_from_source(change: Change, facts: Facts) -> Iterator[Finding]:
    for entry in facts.edited_entries:
        says = (
            "was imported from an entry that this change edits, and now differs from it. "
            "Supersede or withdraw the record, or undo the edit."
        )
        message = f"{code(entry.record)} {says}"
        yield Finding(message, entry.path, entry.line, entry.record, about=entry.record)
