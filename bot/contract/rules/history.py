"""These rules find a change that rewrites or deletes a record."""

from collections.abc import Iterator

from bot.contract.change import Change
from bot.contract.findings import Finding, finding_on
from bot.contract.rewrites import rewritten_fields
from bot.contract.rules.examples import OLD, SUPERSESSION, Example, record
from bot.contract.rules.rule import Rule
from bot.contract.rules.subjects import Facts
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
    for old, new in change.pairs:
        if new and (names := rewritten_fields(old, new, change.before)):
            says = (
                f"was changed in its {listed([code(name) for name in names])}. Put that back, "
                "and add a new record that supersedes it."
            )
            finding = finding_on(new, says, names[0], new.written_status)
            finding.records = (old, new)
            yield finding


record_deleted = Rule(
    "record-deleted",
    "error",
    when="A record at the merge base is in no memory file at the head.",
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
            says = "is in no memory file any more. Put it back, and withdraw or supersede it."
            finding = finding_on(old, says)
            finding.line = None
            yield finding
