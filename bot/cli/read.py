"""Define `onrecord list` and `onrecord show`."""

import sys
from collections.abc import Sequence
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import (
    Format,
    FormatOption,
    TodayOption,
    gc_paused,
    parse_date,
    print_json,
    today_or,
)
from bot.cli.problems import print_findings, refusing, warn_of_unread
from bot.cli.saved_output import refuse_publishing
from bot.contract.evidence import not_compared
from bot.contract.text import keyword
from bot.contract.values import KINDS, STATUSES, as_kind
from bot.reading.details import document_details, record_details, snapshots_for
from bot.reading.load import damage, only_public
from bot.reading.paths import code_paths
from bot.reading.shared import all_snapshots
from bot.repository.checkout import Checkout
from bot.views import tables
from bot.views.query import COUNTABLE, Page, Query, count_by, page_of, select
from bot.views.results import tag_json
from bot.views.snapshot import Snapshot, origins, origins_json, tag_for

Public = Annotated[bool, typer.Option("--public", help="Leave out every private record.")]
Paths = Annotated[
    list[str] | None,
    typer.Option("--path", metavar="PATH", help="Only records that concern this path."),
]


class ListFormat(StrEnum):
    TABLE = "table"
    TEXT = "text"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"


def list_records(
    words: Annotated[
        list[str] | None,
        typer.Argument(help="Only records with all these words, in any case or accent."),
    ] = None,
    kind: Annotated[list[str] | None, typer.Option(help=f"{', '.join(KINDS)}.")] = None,
    status: Annotated[list[str] | None, typer.Option(help=f"{', '.join(STATUSES)}.")] = None,
    all: Annotated[bool, typer.Option("--all", help="Include superseded and withdrawn.")] = False,
    author: Annotated[list[str] | None, typer.Option(help="A name, `human` or `agent`.")] = None,
    path: Paths = None,
    since: Annotated[
        date | None, typer.Option(parser=parse_date, metavar="DATE", help="Recorded on or after.")
    ] = None,
    until: Annotated[
        date | None, typer.Option(parser=parse_date, metavar="DATE", help="Recorded on or before.")
    ] = None,
    incomplete: Annotated[bool, typer.Option("--incomplete", help="Only those with gaps.")] = False,
    unexamined: Annotated[
        bool, typer.Option("--unexamined", help="Only those that nobody has checked lately.")
    ] = False,
    due: Annotated[bool, typer.Option("--due", help="Only those past `review_by`.")] = False,
    by: Annotated[
        str | None,
        typer.Option(
            "--count-by",
            metavar="FIELD",
            help="Count by a field, or by author_kind, month, path, complete or unexamined.",
        ),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="List at most this many.")] = None,
    after: Annotated[str | None, typer.Option(metavar="ID", help="Continue after this.")] = None,
    public: Public = False,
    format: Annotated[ListFormat, typer.Option(help="How to print the result.")] = ListFormat.TABLE,
    today: TodayOption = None,
) -> None:
    """List the current and disputed records, oldest first."""
    field = by and keyword(by).replace("-", "_")
    if field is not None and field not in COUNTABLE:
        raise typer.BadParameter(f"--count-by takes one of {', '.join(COUNTABLE)}.")
    if field and (limit or after):
        raise typer.BadParameter("--count-by counts all that match, so it takes no limit.")
    checkout = Checkout.around(Path.cwd())
    query = Query(
        kinds=_among("--kind", kind, KINDS),
        statuses=_among("--status", status, STATUSES),
        all=all,
        authors=author or (),
        paths=code_paths(checkout.root, path or (), Path.cwd()),
        since=since,
        until=until,
        words=words or (),
        incomplete=incomplete,
        unexamined=unexamined,
        due=due,
    )
    with refusing(format), gc_paused():
        snapshots = to_show(checkout, all_snapshots(checkout, today_or(today)), public=public)
        page = page_of(snapshots, select(snapshots, query), limit, after)
        if field:
            _print_counts(page, field, format)
        else:
            _print_records(page, format)
    if words and not page.total:
        hint = "`list` needs every word as it is written. `onrecord search` finds what is closest."
        print(f"onrecord: {hint}", file=sys.stderr)


def show(
    id: Annotated[
        str, typer.Argument(help="An id such as D-1, team:D-1 or ADR-7, or a document's path.")
    ],
    public: Public = False,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Show a record, what it replaced, what replaced it, and its history. Or show a document."""
    checkout = Checkout.around(Path.cwd())
    with refusing(format), gc_paused():
        snapshots = snapshots_for(checkout, today_or(today), id, public=public)
        document = None if public else document_details(checkout, snapshots, id)
        view = document or record_details(
            checkout, to_show(checkout, snapshots, public=public), id, public=public
        )
    if format == Format.JSON:
        print_json(**view.as_json())
    else:
        print(view.text())


def to_show(checkout: Checkout, snapshots: list[Snapshot], *, public: bool) -> list[Snapshot]:
    """Warn of what could not be read, and leave out the private records if so asked."""
    warn_of_unread(snapshots)
    if public:
        return only_public(snapshots)
    refuse_publishing(checkout, snapshots)
    if findings := damage(snapshots[-1]):
        print_findings(findings)
        print("onrecord: Until that is fixed, this result may be wrong.", file=sys.stderr)
    return snapshots


def _among(flag: str, given: list[str] | None, choices: Sequence[str]) -> list[str]:
    words = [as_kind(word) or keyword(word) for text in given or () for word in text.split(",")]
    if not set(words) <= set(choices):
        raise typer.BadParameter(f"{flag} takes {', '.join(choices)}.")
    return words


def _print_records(page: Page, format: ListFormat) -> None:
    if format == ListFormat.JSON:
        print_json(**page.as_json())
    elif format == ListFormat.CSV:
        print(tables.records_csv(page))
        for origin in origins(page.snapshots[:-1]):
            print(f"With {origin}.", file=sys.stderr)
        if page.next:
            print(f"Continue with `--after {page.next}`.", file=sys.stderr)
    else:
        _print_table(tables.records_table(page), format)
    if unknown := not_compared(row.snapshot.pin_states(row.record) for row in page.rows):
        print(unknown, file=sys.stderr)


def _print_counts(page: Page, field: str, format: ListFormat) -> None:
    counts = count_by(page.rows, field)
    if format == ListFormat.JSON:
        print_json(
            **origins_json(page.snapshots),
            total=page.total,
            count_by=field,
            counts=[{"value": value or None, "count": count} for value, count in counts],
            **tag_json(tag_for(page.rows)),
        )
    elif format == ListFormat.CSV:
        print(tables.counts_csv(page, field, counts))
    else:
        _print_table(tables.counts_table(page, field, counts), format)


def _print_table(table: tables.Table, format: ListFormat) -> None:
    print(table.markdown() if format == ListFormat.MARKDOWN else table.text())
