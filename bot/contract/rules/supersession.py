"""These rules find supersessions and disputes that leave a reader without one answer."""

import re
from collections.abc import Iterator

from bot.contract.change import Change
from bot.contract.findings import Finding, MarkSuperseded, finding_on, ids
from bot.contract.ids import id_key, without_link_targets
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.rules.rule import OLD, REPLACED, SUPERSESSION, Example, Rule, record, records
from bot.contract.rules.steps import IF_MERGED, field_line, mark_as_superseded, marking
from bot.contract.rules.subjects import Facts, MemorySubject
from bot.contract.text import code, listed

missing_mark = Rule(
    "missing-mark",
    "warning",
    when=(
        "A superseded or disputed record's heading or `superseded_by` does not say so, or a "
        "record is marked superseded and nothing supersedes it."
    ),
    why="Someone who opens the file sees the heading, not the later record that replaced it.",
    bad=records(OLD, record(supersedes="D-17")),
    good=SUPERSESSION,
)


@missing_mark.on_memory
def _heading_behind_status(subject: MemorySubject) -> Iterator[Finding]:
    memory = subject.memory
    for r in memory.records:
        if successors := memory.successors(r):
            named = set(map(id_key, r.superseded_by))
            unnamed = [new for new in successors if new.key not in named]
            if r.written_status != "withdrawn" and (unnamed or r.written_status != "superseded"):
                link = field_line("superseded_by", [*r.superseded_by, *(n.id for n in unnamed)])
                says = (
                    f"is superseded by {listed(ids(successors))}, and does not say so. It needs "
                    f"`superseded` in its heading, and the line {link}."
                )
                finding = finding_on(r, says, "status", "superseded")
                finding.fix = MarkSuperseded(r, tuple(new.id for new in unnamed))
                finding.steps = marking(r, finding.fix.successors)
                yield finding
        elif r.written_status == "superseded" or memory.named(r.superseded_by):
            says = (
                f"is marked as superseded, but no record replaces it. Write "
                f"{field_line('supersedes', [r.id])} in a new record, and give that "
                f"record's id here in {field_line('superseded_by')}."
            )
            yield finding_on(r, says, "status", "alone")
        elif r.written_status == "current" and (questions := memory.questions_about(r)):
            says = f"is disputed by {listed(ids(questions))}. End its heading in `disputed`."
            yield finding_on(r, says, "status", "disputed")


unlinked_supersession = Rule(
    "unlinked-supersession",
    "warning",
    when="A new record says in words that it supersedes a current one, and not in `supersedes`.",
    why="Only the field counts, so every view would show both records as current.",
    bad=Example(f"{OLD}\n{record(statement='Use the sequence. This supersedes D-17.')}", OLD),
    good=Example(SUPERSESSION.text, OLD),
)
_IDS = r"[\[`*]*[A-Za-z][\w.-]{0,99}+[\]`*]*"
# The clause must start with the verb or with this record, which rules out a denial or a wish.
_SAYS_SO = re.compile(
    r"(?:^|[.;:,(]\s+|\(|\band\s+|\b(?:this(?: \w+)?|it|which)\s+)[-*_ ]{0,9}"
    rf"(?:supersedes|supercedes|replaces)[*_:]*\s+(?:(?:the )?(?:record|decision|fact)s?\s+)?"
    rf"({_IDS}(?:(?:,\s+(?:and\s+)?|\s+and\s+){_IDS}){{0,19}})(?!['’]s|\s+(?:only|in part|partly))",
    re.IGNORECASE | re.MULTILINE,
)


@unlinked_supersession.on_change
def _only_in_words(change: Change, facts: Facts) -> Iterator[Finding]:
    memory = change.merged
    # An import has read its source's words already, and a proposal replaces nothing yet.
    for r in (r for r in change.added if not r.source_file and r.kind != "proposal"):
        text = without_link_targets(f"{r.statement}\n{r.descriptor or ''}")
        named = memory.cited(" ".join(_SAYS_SO.findall(text)))
        if left := [old for old in named if old.key != r.key and memory.is_active(old)]:
            link = field_line("supersedes", [*r.supersedes, *(old.id for old in left)])
            says = (
                f"says that it supersedes {listed(ids(left))}, but words do not change a status. "
                f"Among its fields, write {link}, and {mark_as_superseded('each old record')}. "
                "If both still hold, reword the statement."
            )
            finding = finding_on(r, says, "statement")
            finding.steps = tuple(step for old in left[:5] for step in marking(old, [r.id]))
            yield finding


proposal_supersedes = Rule(
    "proposal-supersedes",
    "warning",
    when="A proposal names a record of another kind in `supersedes`.",
    why="A proposal can replace only another proposal. Other records hold until someone decides.",
    bad=records(OLD, record("proposal · P-1 · current", supersedes="D-17")),
    good=SUPERSESSION,
)


@proposal_supersedes.on_memory
def _proposal_overreaches(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if r.kind == "proposal" and subject.memory.is_active(r):
            for old in subject.memory.named(r.supersedes):
                if old.kind != "proposal":
                    says = (
                        f"is a proposal, so it does not supersede {code(old.id)}. Remove that id "
                        f"from `supersedes` until a decision is taken. {IF_MERGED}"
                    )
                    yield finding_on(r, says, "supersedes", old.key)


competing_successors = Rule(
    "competing-successors",
    "warning",
    when="Two current records supersede the same one.",
    why="Their authors may not know of each other. People settle it; the bot picks no winner.",
    bad=records(
        SUPERSESSION.text, record("decision · D-32 · current", "Use UUIDs.", supersedes="D-17")
    ),
    good=SUPERSESSION,
)


@competing_successors.on_memory
def _two_successors(subject: MemorySubject) -> Iterator[Finding]:
    memory = subject.memory
    for old in memory.records:
        current = [new for new in memory.successors(old) if memory.status(new) == "current"]
        for later in current[1:]:
            both = f"{current[0].id} {later.id}"
            says = (
                f"and {code(current[0].id)} are both current, and both supersede {code(old.id)}. "
                "If one is not merged yet, add the other's id to its `supersedes` line, and "
                f"{mark_as_superseded('the other')}. Otherwise replace both with "
                f"{code(f'onrecord supersede {both}')}, or ask which one holds with "
                f"{code(f'onrecord dispute {both}')}."
            )
            yield finding_on(later, says, "supersedes", old.key)


_DISPUTED = (
    record("decision · D-17 · disputed", "Invoice numbers are random."),
    record("decision · D-31 · disputed"),
)
incomplete_dispute = Rule(
    "incomplete-dispute",
    "warning",
    when=(
        "A disputed record has no open question, a question has fewer than two sides, or a "
        "resolution is not a decision or leaves a side standing."
    ),
    why="A dispute is an open question that names its sides, until a decision supersedes them.",
    bad=records(*_DISPUTED),
    good=records(
        *_DISPUTED, record("open-question · Q-1 · current", "Which?", disputes="D-17, D-31")
    ),
)


@incomplete_dispute.on_memory
def _dispute_left_hanging(subject: MemorySubject) -> Iterator[Finding]:
    memory = subject.memory
    for r in memory.records:
        if memory.status(r) == r.written_status == "disputed" and not memory.questions_about(r):
            says = (
                "is marked as disputed, but no open question names it. Add a record of the kind "
                f"`open-question` that names both sides in {field_line('disputes')}, and end each "
                "side's heading in `disputed`. Or supersede this record."
            )
            yield finding_on(r, says, "status", "unasked")
        if r.kind == "open-question" and r.disputes and r.written_status != "withdrawn":
            if len(r.disputes) < 2 and memory.is_active(r):
                says = (
                    "disputes only one record. Add the id of the record that disagrees with it to "
                    f"`disputes`, and end that record's heading in `disputed`. {IF_MERGED}"
                )
                yield finding_on(r, says, "disputes", "one side")
            yield from _faulty_resolutions(memory, r)


def _faulty_resolutions(memory: Memory, question: Record) -> Iterator[Finding]:
    sides = memory.sides(question)
    standing = [side for side in sides if memory.is_active(side)]
    # A side that is replaced after its question was settled is no part of the resolution.
    settled = [question, *sides] if memory.is_active(question) else [question]
    for new in dict.fromkeys(new for old in settled for new in memory.successors(old)):
        asks_again = new.kind == "open-question" and new.disputes
        if new in sides or asks_again or not memory.is_active(new):
            continue
        if new.kind != "decision":
            says = (
                f"settles {code(question.id)}, which only a decision can do. Change the kind in "
                f"its heading to `decision`. {IF_MERGED}"
            )
            yield finding_on(new, says, "kind", question.key)
        elif standing:
            says = (
                f"settles {code(question.id)} and leaves {listed(ids(standing))} standing. Add "
                f"each side's id to its `supersedes` line, and {mark_as_superseded('each side')}. "
                f"Restate what still holds. {IF_MERGED}"
            )
            yield finding_on(new, says, "supersedes", question.key)


supersession_cycle = Rule(
    "supersession-cycle",
    "error",
    when="A record supersedes itself, directly or not.",
    why="Every record in the circle is superseded, so none of them says what holds.",
    bad=Example(record(supersedes="D-31")),
    good=records(REPLACED, record(supersedes="D-17")),
)


@supersession_cycle.on_memory
def _circle(subject: MemorySubject) -> Iterator[Finding]:
    for r, target in _links_that_close_a_circle(subject.memory):
        through = "" if target is r else f", by way of {code(target.id)}"
        yield finding_on(
            r, f"supersedes itself{through}. Remove the wrong id from `supersedes`.", "supersedes"
        )


def _links_that_close_a_circle(memory: Memory) -> Iterator[tuple[Record, Record]]:
    # Depth first without recursion, since a chain can be thousands long; and in the order of the
    # ids, so that moving a record does not move the finding.
    is_on_path: dict[str, bool] = {}
    for start in sorted((r for r in memory.records if r.supersedes), key=lambda r: r.key):
        if start.key in is_on_path:
            continue
        is_on_path[start.key] = True
        path = [(start, iter(memory.named(start.supersedes)))]
        while path:
            current, targets = path[-1]
            target = next(targets, None)
            if target is None:
                is_on_path[current.key] = False
                path.pop()
            elif target.key not in is_on_path:
                is_on_path[target.key] = True
                path.append((target, iter(memory.named(target.supersedes))))
            elif is_on_path[target.key]:
                yield current, target
