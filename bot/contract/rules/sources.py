"""These rules find sources that do not exist, or that could not be looked up."""

import re
from collections.abc import Iterator, Mapping, Sequence

from bot.contract.findings import Finding, finding_on
from bot.contract.handoff import DECISIONS, EVIDENCE
from bot.contract.limits import MAX_LOOKUPS
from bot.contract.memory import Memory
from bot.contract.pins import Pin, PinStatus
from bot.contract.rules.rule import Example, Rule, in_section, record
from bot.contract.rules.steps import IF_MERGED
from bot.contract.rules.subjects import HandoffSubject, MemorySubject
from bot.contract.text import code, listed

_CORRECT = "Correct the [source|sources]."


def _reports(rule: Rule, sayings: Mapping[PinStatus, str], *, for_records: str = "") -> None:
    """Make the rule report the pins with these statuses, in records and in handoffs."""

    @rule.on_memory
    def in_records(subject: MemorySubject) -> Iterator[Finding]:
        # Only an id can be missing without any lookup having said so.
        if "missing" not in sayings and sayings.keys().isdisjoint(subject.statuses.values()):
            return
        for r in subject.verified:
            # A merged record's sources cannot be corrected, so superseding it must clear this.
            if r.sources and subject.memory.is_active(r):
                pins = subject.memory.pins_in(r.sources)
                faults = _faults(r.sources.text, pins, subject.statuses, subject.memory)
                for status in filter(faults.__contains__, sayings):
                    says = f"{_citing(faults[status], sayings[status])} {for_records}"
                    yield finding_on(r, says.rstrip(), "sources", status)

    @rule.on_handoff
    def in_handoff(subject: HandoffSubject) -> Iterator[Finding]:
        text, statuses = subject.handoff.text(EVIDENCE), subject.statuses
        for section, faults in (
            (EVIDENCE, _faults(text, subject.pins, statuses, subject.memory)),
            (DECISIONS, _faults("", subject.shared_decisions, statuses, None)),
        ):
            for status in filter(faults.__contains__, sayings):
                yield in_section(subject, section, _citing(faults[status], sayings[status]))


def _citing(pins: list[str], saying: str) -> str:
    """Complete a saying, in which `[one|several]` gives the words that depend on the number."""
    words = re.sub(r"\[(.*?)\|(.*?)\]", r"\2" if pins[1:] else r"\1", saying)
    return f"cites {listed(pins)}, {words}"


def _faults(
    text: str, pins: Sequence[Pin], statuses: Mapping[Pin, PinStatus], memory: Memory | None
) -> dict[PinStatus, list[str]]:
    faults: dict[PinStatus, list[str]] = {}
    has_a_sound_pin = any(statuses.get(pin) != "missing" for pin in pins) or bool(
        memory and memory.cited(text)
    )
    # That nothing at all could be looked up is always worth its note.
    has_an_answer = any(statuses.get(pin) != "unchecked" for pin in pins)
    for pin in pins:
        status = statuses.get(pin, "found")
        # `retry_limit` may never have been meant as a path. That matters only if it stands alone.
        is_excused = pin.is_doubtful and has_a_sound_pin
        if status != "found" and (not is_excused or not has_an_answer):
            faults.setdefault(status, []).append(code(str(pin)))
    # With no pin at all, `missing-sources` has said it.
    if memory and pins:
        named = {pin.name for pin in pins}
        for word in dict.fromkeys(memory.words_like_own_ids(text)):
            is_id = word[-1].isdigit() and memory.is_in_a_series(word) and word.lower() not in named
            if is_id and not memory.get(word):
                faults.setdefault("missing", []).append(code(word))
    return faults


_reports(
    Rule(
        "source-not-found",
        "warning",
        when="A cited pull request, issue, commit, run, file or record does not exist.",
        why="A mistyped or invented source looks like evidence and is none.",
        bad=Example(record(), given="There is no pull request 88.", status="missing"),
    ),
    {
        "missing": "which this repository does not have. Correct or remove [it|them].",
        "not-shared": "which that shared memory does not have. Correct the [id|ids].",
        "not-shared-in-public": "which [is not a public record|are not public records] of that "
        "shared memory. Correct the [id|ids], or cite what a public reader can see.",
    },
    for_records=IF_MERGED,
)

_reports(
    Rule(
        "source-mismatch",
        "warning",
        when="A source exists, but is not what the record or the handoff calls it.",
        why="The reader would find something other than what the author saw.",
        bad=Example(record(), given="Number 88 is an issue.", status="not-a-pull"),
    ),
    {
        "not-a-pull": f"but [that|each] number is an issue, not a pull request. {_CORRECT}",
        "not-an-issue": f"but [that|each] number is a pull request, not an issue. {_CORRECT}",
        "not-merged": f"but [that pull request has|they have] not been merged. {_CORRECT}",
        "other-merge": f"but [that|each] pull request was merged as another commit. {_CORRECT}",
    },
    for_records=IF_MERGED,
)

_reports(
    Rule(
        "source-on-branch",
        "warning",
        when="A cited commit is only on this pull request's branch.",
        why="A squash or a rebase gives it another id, so nobody could find it after the merge.",
        bad=Example(
            record(sources="commit 9c41d7a"),
            given="That commit is one of the pull request's own.",
            status="on-branch",
        ),
    ),
    {
        "on-branch": "which only this branch has, so a squash or a rebase would lose [it|them]. "
        "Cite the pull request instead."
    },
)

_reports(
    Rule(
        "source-unchecked",
        "note",
        when=f"The lookup failed, or the check had already made {MAX_LOOKUPS}.",
        why="The source may or may not exist, and the reader should know that nobody has checked.",
        bad=Example(record(), given="The forge did not answer.", status="unchecked"),
    ),
    {
        "unchecked": "which could not be looked up.",
        "over-cap": f"which [was|were] not looked up: a check makes at most {MAX_LOOKUPS} lookups.",
    },
)
