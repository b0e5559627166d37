"""These rules find what a record or a handoff leaves out or gives an invalid value."""

from collections.abc import Iterator

from bot.contract import handoff as sections
from bot.contract.findings import Finding, finding_on
from bot.contract.headings import FORM
from bot.contract.limits import MAX_PINS, MAX_STATEMENT_CHARACTERS
from bot.contract.records import Record
from bot.contract.rules.references import ids_in_evidence, named_decisions
from bot.contract.rules.rule import Example, Rule, in_section, record
from bot.contract.rules.steps import IF_MERGED, field_line
from bot.contract.rules.subjects import HandoffSubject, MemorySubject
from bot.contract.text import content_hash, is_none, unwrap
from bot.contract.values import declares_opinion

_A_PIN = "the pull request, issue, commit, run, file, record or URL that shows it"
_MERGE_DAMAGE = (
    " It lacks fields too, as happens when a merge fuses two new records: compare it with "
    "the branch that added it."
)


def _state(record: Record, name: str) -> str:
    if name in record.field_lines:
        return f"Replace the placeholder in its `{name}` line with"
    return f"Among its fields, add the line {field_line(name)} with"


def _lacks(subject: HandoffSubject, name: str) -> str | None:
    if name not in subject.handoff.sections:
        if name in subject.handoff.run_in:
            return "shares a line with its text. Make it a heading, and put under it"
        return "is missing. Add a section of that name with"
    if subject.handoff.text(name):
        return None
    if subject.handoff.sections[name].has_placeholder:
        return "holds only a placeholder. Replace that with"
    return "is empty. Fill it in with"


missing_sources = Rule(
    "missing-sources",
    "warning",
    when="`sources` or Evidence is absent, is a placeholder, or names nothing to look up.",
    why="A reader can check a claim only if they can find its evidence.",
    bad=Example(record(sources="agreed in a call")),
    is_gap=True,
)


@missing_sources.on_memory
def _record_without_sources(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if r.sources is None:
            yield finding_on(r, f"names no source. {_state(r, 'sources')} {_A_PIN}.", "sources")
        elif not subject.memory.has_sources(r):
            yield finding_on(r, f"has sources that nobody can look up. Name {_A_PIN}.", "sources")


@missing_sources.on_handoff
def _handoff_without_evidence(subject: HandoffSubject) -> Iterator[Finding]:
    if lack := _lacks(subject, sections.EVIDENCE):
        yield in_section(subject, sections.EVIDENCE, f"{lack} {_A_PIN}.")
    elif not (subject.pins or ids_in_evidence(subject) or _is_opinion(subject)):
        says = f"has nothing that a reader can look up. Name {_A_PIN}."
        yield in_section(subject, sections.EVIDENCE, says)


missing_uncertainty = Rule(
    "missing-uncertainty",
    "warning",
    when="`uncertainty` or Open uncertainty is absent or a placeholder.",
    why="Silence about what was not checked reads as if everything was.",
    bad=Example(record(uncertainty="TBD")),
    is_gap=True,
)


@missing_uncertainty.on_memory
def _record_without_uncertainty(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if not r.uncertainty:
            remedy = f"{_state(r, 'uncertainty')} what you did not check."
            yield finding_on(r, f"does not say what is unverified. {remedy}", "uncertainty")


@missing_uncertainty.on_handoff
def _handoff_without_uncertainty(subject: HandoffSubject) -> Iterator[Finding]:
    if lack := _lacks(subject, sections.UNCERTAINTY):
        yield in_section(subject, sections.UNCERTAINTY, f"{lack} what you did not check.")


missing_field = Rule(
    "missing-field",
    "warning",
    when="Any other required field or section is absent or a placeholder.",
    why="A claim needs an author, a scope and a date before a stranger can weigh it.",
    bad=Example(record(author=None)),
    is_gap=True,
)
_FIELD_HOLDS = {
    "author": "who claims it, then `(human)` or `(agent)`",
    "scope": "the project, repository, path or component that it is about",
    "evidence_date": "the day on which the evidence was seen",
    "visibility": "`private` or `public`. Until then it counts as private",
}
_SECTION_HOLDS = {
    sections.STATE: "where the work stands",
    sections.NEXT_STEPS: "what you propose to do next",
    sections.SESSION: "the id or the name of your session",
    sections.DECISIONS: "the ids of the records that were added or superseded, or `none`",
    sections.VISIBILITY: _FIELD_HOLDS["visibility"],
}


@missing_field.on_memory
def _record_without_field(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        for name in r.absent:
            if name == "statement":
                # Git cuts a record off after the last line in which it differs from the next.
                hint = _MERGE_DAMAGE if len(r.absent) > 1 else ""
                yield finding_on(
                    r, f"has no statement. Write the claim under its fields.{hint}", name
                )
            elif name in _FIELD_HOLDS:
                yield finding_on(r, f"has no {name}. {_state(r, name)} {_FIELD_HOLDS[name]}.", name)


@missing_field.on_handoff
def _handoff_without_section(subject: HandoffSubject) -> Iterator[Finding]:
    for name, holds in _SECTION_HOLDS.items():
        lack = _lacks(subject, name)
        # An issue form writes None for a dropdown that was left alone.
        if name == sections.VISIBILITY and is_none(subject.handoff.text(name)):
            lack = "is empty. Fill it in with"
        if lack:
            yield in_section(subject, name, f"{lack} {holds}.")


invalid_field = Rule(
    "invalid-field",
    "warning",
    when=(
        "A value cannot be read: an author with no kind, an ambiguous or impossible date, "
        "evidence later than the record, or a supersession of part of a record."
    ),
    why="A value that could mean two things is never guessed at.",
    bad=Example(record(evidence_date="02/11/2026")),
    is_gap=True,
)


@invalid_field.on_memory
def _record_with_invalid_value(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        for name, problem in r.invalid.items():
            yield finding_on(r, f"has a value for `{name}` that {problem}.", name)


@invalid_field.on_handoff
def _handoff_with_invalid_value(subject: HandoffSubject) -> Iterator[Finding]:
    handoff = subject.handoff
    visibility = handoff.text(sections.VISIBILITY)
    if visibility and not (handoff.visibility or is_none(visibility)):
        says = "should be just `private` or `public`. Until then the handoff is private."
        yield in_section(subject, sections.VISIBILITY, says)
    decisions = handoff.sections.get(sections.DECISIONS)
    is_named = subject.shared_decisions or named_decisions(subject)
    if decisions and decisions.text and not (decisions.is_none or is_named):
        says = (
            "names no record. Put each decision in a memory file, and give its id here. "
            "If there was none, write just `none`."
        )
        yield in_section(subject, sections.DECISIONS, says)
    if len(subject.pins) > MAX_PINS:
        says = f"has more than {MAX_PINS} sources. Keep those that a reader needs."
        yield in_section(subject, sections.EVIDENCE, says)


legacy_entry = Rule(
    "legacy-entry",
    "warning",
    when="A memory file holds free-form text.",
    why="It has no author, source or status, so no view shows it, and it counts as private.",
    bad=Example("## 2026-02-19: Invoice numbers\n\nWe went with the database sequence.\n"),
    is_gap=True,
)


@legacy_entry.on_memory
def _free_form_text(subject: MemorySubject) -> Iterator[Finding]:
    for entry in subject.memory.legacy_entries:
        remedy = (
            "The record in it is inside a code fence. Remove the fence's first and last line."
            if entry.has_fenced_record
            else f"Write it as a record, or let `onrecord import FILE` draft one. {FORM}"
        )
        yield Finding(
            "This section is free-form text, so a reader cannot tell whether to trust it. "
            + remedy,
            entry.path,
            entry.line,
            about=content_hash(unwrap(entry.body)),
            loosely_about=content_hash(unwrap(entry.title)),
        )


opinion = Rule(
    "opinion",
    "note",
    when="Sources are declared `none`.",
    why="An opinion is allowed, and views mark it as one.",
    bad=Example(record(sources="none")),
    is_gap=True,
)


@opinion.on_memory
def _record_is_opinion(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if r.sources and r.sources.is_opinion:
            yield finding_on(r, "has no source, and counts as an opinion.", "sources")


@opinion.on_handoff
def _handoff_is_opinion(subject: HandoffSubject) -> Iterator[Finding]:
    if _is_opinion(subject):
        yield in_section(subject, sections.EVIDENCE, "has no source, so this is an opinion.")


def _is_opinion(subject: HandoffSubject) -> bool:
    evidence = subject.handoff.sections.get(sections.EVIDENCE)
    return bool(evidence and not subject.pins and declares_opinion(evidence.answer))


missing_reason = Rule(
    "missing-reason",
    "warning",
    when="A record is withdrawn without a reason.",
    why="Without the reason, the next reader may well make the same claim again.",
    bad=Example(record("decision · D-31 · withdrawn")),
    good=Example(record("decision · D-31 · withdrawn", reason="billing moved to a vendor")),
)


@missing_reason.on_memory
def _withdrawn_without_reason(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if r.written_status == "withdrawn" and not r.reason:
            says = f"is withdrawn and does not say why. {_state(r, 'reason')} the reason."
            yield finding_on(r, says, "reason")


oversized_record = Rule(
    "oversized-record",
    "warning",
    when=f"A statement has over {MAX_STATEMENT_CHARACTERS:,} characters, and was not imported.",
    why="A record is one claim. Logs and transcripts are linked, not pasted.",
    bad=Example(record(statement="12:00:01 worker started\n" * 200)),
)


@oversized_record.on_memory
def _long_statement(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        # An imported statement is its source's text, which the import must not cut.
        is_too_long = len(r.statement) > MAX_STATEMENT_CHARACTERS and not r.source_file
        if is_too_long and subject.memory.is_active(r):
            says = (
                f"has a statement of {len(r.statement):,} characters. Keep it to one claim of "
                f"at most {MAX_STATEMENT_CHARACTERS:,}, and link to logs and transcripts. "
                f"{IF_MERGED}"
            )
            yield finding_on(r, says, "statement")
