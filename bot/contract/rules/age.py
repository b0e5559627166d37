"""These rules find records that nobody has checked lately. They give only notes."""

from collections.abc import Iterator
from datetime import date

from bot.contract.findings import Finding, finding_on
from bot.contract.rules.rule import Example, Rule, record
from bot.contract.rules.subjects import MemorySubject

_NEXT_SUMMER = {"today": date(2027, 6, 1)}
_REMEDY = "Check it again, and if it still holds, run `onrecord verify ID` with its id."

unexamined = Rule(
    "unexamined",
    "note",
    when="A current record was last checked more than `unexamined_after_days` ago. That is its "
    "`verified` date or, if it has none, its `evidence_date`.",
    why="It may be as true as ever. A reader should know that nobody has looked.",
    bad=Example(record(), given="Today is 2027-06-01.", facts=_NEXT_SUMMER),
    good=Example(record(verified="2027-05-20"), facts=_NEXT_SUMMER),
)


@unexamined.on_memory
def _not_checked_lately(subject: MemorySubject) -> Iterator[Finding]:
    memory = subject.memory
    for r in memory.records:
        if memory.is_unexamined(r, subject.facts.today, subject.unexamined_after_days):
            field = "verified" if r.verified else "evidence_date"
            yield finding_on(r, f"was last checked on {r.last_checked}. {_REMEDY}", field)


review_due = Rule(
    "review-due",
    "note",
    when="`review_by` has passed.",
    why="Its author expected it to go out of date by then.",
    bad=Example(record(review_by="2027-01-31"), given="Today is 2027-06-01.", facts=_NEXT_SUMMER),
    good=Example(record(verified="2027-05-20", review_by="2027-12-31"), facts=_NEXT_SUMMER),
)


@review_due.on_memory
def _past_review_date(subject: MemorySubject) -> Iterator[Finding]:
    for r in subject.memory.records:
        if subject.memory.is_due(r, subject.facts.today):
            says = f"was due for review on {r.review_by}. If it still holds, give "
            yield finding_on(
                r, f"{says}`review_by` a later date. If not, supersede it.", "review_by"
            )
