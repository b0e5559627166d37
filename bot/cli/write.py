"""Define `onrecord add`, `supersede`, `dispute`, `withdraw`, `fill`, `verify` and `reinforce`."""

from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.options import Format, FormatOption, TodayOption, print_json, today_or
from bot.cli.problems import print_findings, refusing, warn_if_no_project
from bot.cli.record_flags import (
    AuthorFlag,
    AuthorKindFlag,
    DescriptorFlag,
    IfMatch,
    ReviewByFlag,
    RightsAssumedFlag,
    RuntimeFlag,
    ScopeFlag,
    SourcesFlag,
    UncertaintyFlag,
    ask_for_reason,
    choice_flag,
    date_flag,
    request_from,
    split_ids,
    text_flag,
    with_record_flags,
)
from bot.contract.findings import Finding
from bot.contract.rules import RULES
from bot.contract.text import listed, printable
from bot.errors import Refusal
from bot.repository.checkout import Checkout
from bot.views.results import SUMMARY_LENGTH, for_agents
from bot.writing import adding, status_updates
from bot.writing.memory_edit import MemoryEdit, writing

Ids = Annotated[list[str], typer.Argument(metavar="ID...", show_default=False)]


@with_record_flags
def add(**flags: Any) -> None:
    """Add a record."""
    _add(flags)


@with_record_flags
def supersede(ids: Ids, **flags: Any) -> None:
    """Add a record that replaces these. Naming a dispute's question settles all its sides."""
    _add(flags | {"supersedes": [*ids, *(flags["supersedes"] or ())]})


@with_record_flags
def dispute(ids: Ids, **flags: Any) -> None:
    """Open a question about records that disagree, and mark them as disputed."""
    _add(flags | {"disputes": [*ids, *(flags["disputes"] or ())]})


def withdraw(
    ids: Ids,
    reason: Annotated[str, typer.Option(help="Why it no longer holds.")] = "",
    if_match: IfMatch = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Mark records as withdrawn, when nothing replaces them."""
    with refusing(format):
        reason = reason or ask_for_reason(split_ids(ids))
    _run(
        lambda write: status_updates.withdraw(write, split_ids(ids), reason),
        if_match,
        format,
        today,
    )


def fill(
    ids: Ids,
    author: AuthorFlag = None,
    author_kind: Annotated[
        str | None, choice_flag("For an author that is a bare name.", ("human", "agent"))
    ] = None,
    sources: SourcesFlag = None,
    uncertainty: UncertaintyFlag = None,
    scope: ScopeFlag = None,
    evidence_date: Annotated[date | None, date_flag("When the evidence was seen.")] = None,
    visibility: Annotated[str | None, choice_flag("Who may see it.", ("private", "public"))] = None,
    rights_assumed: RightsAssumedFlag = None,
    descriptor: DescriptorFlag = None,
    runtime: RuntimeFlag = None,
    review_by: ReviewByFlag = None,
    reason: Annotated[str | None, text_flag("Why it was withdrawn.")] = None,
    if_match: IfMatch = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Fill the fields that records lack. A field that has a value is never changed."""
    given = {
        "author": author,
        "sources": ", ".join(sources) if sources else None,
        "scope": ", ".join(scope) if scope else None,
        "evidence_date": evidence_date,
        "visibility": visibility,
        "rights_assumed": rights_assumed,
        "uncertainty": uncertainty,
        "runtime": runtime,
        "reason": reason,
        "descriptor": descriptor,
        "review_by": review_by,
    }
    values = {name: str(value) for name, value in given.items() if value is not None}

    def act(write: MemoryEdit) -> None:
        status_updates.fill(write, split_ids(ids), values, author_kind)

    _run(act, if_match, format, today, "filled in")


def verify(
    ids: Ids,
    verified: Annotated[date | None, date_flag("When it was checked, if not today.")] = None,
    review_by: Annotated[date | None, date_flag("When to look at it next.")] = None,
    author: AuthorFlag = None,
    author_kind: AuthorKindFlag = None,
    if_match: IfMatch = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Say that records were checked again, and still hold."""

    def act(write: MemoryEdit) -> None:
        day = verified or write.today
        status_updates.verify(write, split_ids(ids), day, review_by, author, author_kind)

    _run(act, if_match, format, today, "verified")


def reinforce(
    ids: Ids,
    reinforced: Annotated[date | None, date_flag("When it was of use, if not today.")] = None,
    if_match: IfMatch = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Say that records were of use."""

    def act(write: MemoryEdit) -> None:
        status_updates.reinforce(write, split_ids(ids), reinforced or write.today)

    _run(act, if_match, format, today, "reinforced")


def _add(flags: dict[str, Any]) -> None:
    if_match, format, today = (flags.pop(name) for name in ("if_match", "format", "today"))
    warn_if_no_project(Checkout.around(Path.cwd()))
    with refusing(format):
        request = request_from(flags)
    _run(lambda write: adding.add(write, request), if_match, format, today)


def _run(
    act: Callable[[MemoryEdit], None],
    if_match: str | None,
    format: Format,
    today: date | None,
    marks_as: str = "",
) -> None:
    with refusing(format), writing(Checkout.around(Path.cwd()), today_or(today)) as write:
        act(write)
        try:
            written = write.finish(if_match)
        except Refusal as refusal:
            raise Refusal(f"{refusal}{_advice(refusal.findings)}", refusal.findings) from None
    if format == Format.JSON:
        print_json(**written.as_json())
        return
    for record in written.added:
        print(f"Added {record.id} at {printable(record.path)}:{record.line}.")
    for record in written.marked:
        place = f"{printable(record.path)}:{record.line}"
        print(f"Marked {record.id} as {marks_as or record.written_status} at {place}.")
    for record in written.similar:
        print(f"Similar: {record.id} {for_agents(record.summary, SUMMARY_LENGTH)}")
    print_findings(written.findings)


def _advice(findings: list[Finding]) -> str:
    """Name the flags that would fix these findings, since a refused record has no lines."""
    names = (
        "author_kind" if (f.rule, f.field) == ("invalid-field", "author") else f.field
        for f in findings
        if RULES[f.rule].is_gap
    )
    flags = [f"--{name.replace('_', '-')}" for name in dict.fromkeys(names) if name]
    return f" Correct it with {listed(flags, len(flags))}." if flags else ""
