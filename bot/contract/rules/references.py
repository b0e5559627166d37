"""These rules find ids that are used twice, or that name no record."""

import re
from collections.abc import Iterator

from bot.contract.change import Change
from bot.contract.findings import Finding, finding_on
from bot.contract.handoff import DECISIONS, EVIDENCE
from bot.contract.ids import RANDOM_ID, id_key, words_like_ids
from bot.contract.rules.rule import SUPERSESSION, Example, Rule, in_section, record, records
from bot.contract.rules.steps import free_ids
from bot.contract.rules.subjects import Facts, HandoffSubject, MemorySubject
from bot.contract.text import code, listed
from bot.contract.values import LINKS

_LEADING_ID = re.compile(r"[\W\d]*+([A-Za-z]{1,3}-\d+)[*_`]* ?(?:[:(–—]|- )")
UNMISTAKABLE_ID = re.compile(rf"(?!PR|GH)[A-Z]{{1,2}}-\d+|{RANDOM_ID.pattern}")
_NUMBERED = re.compile(r"[A-Za-z][\w.-]*\d")


def ids_in_evidence(subject: HandoffSubject) -> list[str]:
    text = subject.handoff.text(EVIDENCE)
    if subject.memory is None:
        return [word for word in words_like_ids(text) if UNMISTAKABLE_ID.fullmatch(word)]
    return [cited.id for cited in subject.memory.cited(text)]


def named_decisions(subject: HandoffSubject) -> list[str]:
    """List the words in the Decisions section that are meant as ids, existing or not."""
    memory, named = subject.memory, {}
    for line in subject.handoff.text(DECISIONS).split("\n"):
        found = memory.words_like_own_ids(line) if memory else words_like_ids(line)
        words = [word for word in found if word != "and"]
        # In a sentence, `S3` and `UTF-8` are words like any other.
        is_list, leading = all(map(_NUMBERED.fullmatch, words)), _LEADING_ID.match(line)
        for word in words:
            is_known = memory is not None and (memory.get(word) or memory.is_in_a_series(word))
            is_leading = leading is not None and leading[1] == word
            if is_known or is_leading or is_list or UNMISTAKABLE_ID.fullmatch(word):
                named[id_key(word)] = word
    return list(named.values())


duplicate_id = Rule(
    "duplicate-id",
    "error",
    when="One id is on two records.",
    why="A link to it could mean either. `D-13`, `d13` and `D-013` are one id.",
    bad=records(record(), record("fact · d31 · current", "Refunds take a day.")),
    good=records(record(), record("fact · F-1 · current", "Refunds take a day.")),
)


@duplicate_id.on_memory
def _id_used_twice(subject: MemorySubject) -> Iterator[Finding]:
    memory = subject.memory
    for r in memory.records:
        first = memory.get(r.key)
        if first and first is not r:
            place = f"{code(first.path)}, line {first.line}"
            yield finding_on(
                r, f"is already the id of another record ({place}). Give it an unused id.", "id"
            )


id_taken = Rule(
    "id-taken",
    "warning",
    when="Another open pull request adds the same id.",
    why="Whichever is merged second will fail with `duplicate-id`.",
    bad=Example(record(), "", given="Pull request 12 adds D-31.", facts={"taken": {"d31": [12]}}),
    good=Example(record("decision · D-32 · current"), "", facts={"taken": {"d31": [12]}}),
)


@id_taken.on_change
def _id_in_another_pull(change: Change, facts: Facts) -> Iterator[Finding]:
    free_id = free_ids(change, facts)
    for r in (r for r in change.added if r.key in facts.taken):
        free = free_id(r.id)
        pulls = listed([f"#{number}" for number in facts.taken[r.key]])
        yield finding_on(
            r, f"is also added by {pulls}. Give one of them another id: {code(free)} is free.", "id"
        )


unknown_reference = Rule(
    "unknown-reference",
    "error",
    when="A link names no record. In a handoff this is at most a warning.",
    why="If an id in `supersedes` is mistyped, the old record stays current. A handoff may name "
    "the records of an open pull request that it cites.",
    bad=Example(record(supersedes="D-17")),
    good=SUPERSESSION,
)


@unknown_reference.on_memory
def _link_to_nothing(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        for name in LINKS:
            for target in getattr(r, name):
                if subject.memory.get(target) is None:
                    says = f"names {code(target)} in `{name}`, and no record has that id."
                    yield finding_on(r, f"{says} Correct or remove the id.", name, id_key(target))


@unknown_reference.on_handoff
def _decision_not_on_record(subject: HandoffSubject) -> Iterator[Finding]:
    memory = subject.memory
    if memory is None or not subject.handoff.text(DECISIONS):
        return
    if unknown := [code(word) for word in named_decisions(subject) if not memory.get(word)]:
        says = (
            f"names {listed(unknown)}, which the memory on the default branch does not have. "
            "Correct the id, or cite the open pull request that adds it."
        )
        finding = in_section(subject, DECISIONS, says)
        finding.at_most = "warning"
        yield finding
