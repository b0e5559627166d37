"""These rules find supersessions and disputes that leave a reader without one answer."""

from collections.abc import Iterator

from bot.contract.findings import Finding, MarkSuperseded, finding_on, ids
from bot.contract.ids import id_key
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.rules.examples import OLD, REPLACED, SUPERSESSION, Example, record, records
from bot.contract.rules.rule import Rule
from bot.contract.rules.subjects import MemorySubject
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
                says = (
                    f"is superseded by {listed(ids(successors))}, and does not say so. It needs "
                    "`superseded` in its heading, and that id in `superseded_by:`."
                )
                finding = finding_on(r, says, "status", "superseded")
                finding.fix = MarkSuperseded(r, tuple(new.id for new in unnamed))
                yield finding
        elif r.written_status == "superseded" or memory.named(r.superseded_by):
            says = "is marked as superseded, but no record replaces it. Name it in the "
            yield finding_on(r, f"{says}`supersedes:` of the one that does.", "status", "alone")
        elif r.written_status == "current" and (questions := memory.questions_about(r)):
            says = f"is disputed by {listed(ids(questions))}. Put `disputed` in its heading."
            yield finding_on(r, says, "status", "disputed")


proposal_supersedes = Rule(
    "proposal-supersedes",
    "warning",
    when="A proposal names a record of another kind in `supersedes`.",
    why="Only proposals give way to a proposal. Anything else stands until someone decides.",
    bad=records(OLD, record("proposal · P-1 · current", supersedes="D-17")),
    good=SUPERSESSION,
)


@proposal_supersedes.on_memory
def _proposal_overreaches(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if r.kind == "proposal":
            for old in subject.memory.named(r.supersedes):
                if old.kind != "proposal":
                    says = (
                        f"is a proposal, so it does not supersede {code(old.id)}. Drop the link, "
                        "and record a decision once one is taken."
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
            says = (
                f"and {code(current[0].id)} are both current, and both supersede {code(old.id)}. "
                "Let one supersede the other, or open a question that disputes them."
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
        if memory.status(r) == "disputed" and not memory.questions_about(r):
            says = (
                "is marked as disputed, and no open question says with what. Add one that names "
                "the sides in `disputes:`, or supersede it."
            )
            yield finding_on(r, says, "status", "unasked")
        if r.kind == "open-question" and r.disputes and r.written_status != "withdrawn":
            if len(r.disputes) < 2 and memory.is_active(r):
                says = "disputes only one record. Name the record that disagrees with it too."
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
            says = f"settles {code(question.id)}, which takes a record of the kind `decision`."
            yield finding_on(new, says, "kind", question.key)
        elif standing:
            says = (
                f"settles {code(question.id)} and leaves {listed(ids(standing))} standing. "
                "Supersede every side, and restate what still holds."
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
            r, f"supersedes itself{through}. Drop the link that is wrong.", "supersedes"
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
