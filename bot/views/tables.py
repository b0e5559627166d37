"""Render records and counts as a terminal's table, as Markdown and as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bot.contract.claims import as_prose
from bot.contract.text import counted, printable
from bot.contract.values import READERS
from bot.views.query import Page
from bot.views.results import SUMMARY_LENGTH
from bot.views.snapshot import Row, Snapshot, origins, tag_for

# A reader may count the columns, so the fields that came later have none.
_CSV_FIELDS = [name for name in READERS if name not in ("verified_by", "fingerprint")]
_CSV_COLUMNS = (
    *("id", "kind", "status", "recorded_at", "statement", *_CSV_FIELDS),
    *("complete", "unexamined", "due", "path", "line"),
)
_ORIGIN_COLUMNS = ("commit", "uncommitted")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    # The column whose cells somebody wrote.
    quoted: int
    footer: str
    mark: str

    def text(self) -> str:
        rows = [
            [printable(cell) for cell in row]
            for row in ([name.upper() for name in self.columns], *self.rows)
        ]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([*(lines if self.rows else ()), self.footer, self.mark]).strip()

    def markdown(self) -> str:
        rows = [self.columns, ["---"] * len(self.columns)]
        rows += (
            [_cell(cell) if n == self.quoted and cell else cell for n, cell in enumerate(row)]
            for row in self.rows
        )
        lines = [f"| {' | '.join(row)} |" for row in rows]
        mark = ["", f"<!-- {self.mark} -->"] if self.mark else []
        return "\n".join([*lines, "", self.footer, *mark])


def _cell(text: str) -> str:
    # Renderers disagree about a backslash before an escaped bar.
    return as_prose(text, SUMMARY_LENGTH).replace("\\|", "\\ |").replace("|", "\\|")


def shortened(text: str) -> str:
    return text if len(text) <= SUMMARY_LENGTH else f"{text[: SUMMARY_LENGTH - 1]}…"


def records_table(page: Page) -> Table:
    rows = [
        (
            snapshot.id_of(record),
            str(record.recorded_at or "?"),
            record.kind,
            snapshot.memory.status(record),
            ", ".join(mark for mark in snapshot.marks(record) if mark != record.kind),
            shortened(record.summary),
        )
        for snapshot, record in page.rows
    ]
    part = f"{len(rows):,} of " if len(rows) < page.total else ""
    footer = f"{part}{counted(page.total, 'record')}, from {'; '.join(origins(page.snapshots))}."
    if page.next:
        footer += f" Continue with `--after {page.next}`."
    columns = ("id", "recorded", "kind", "status", "marks", "descriptor")
    return Table(columns, rows, 5, footer, tag_for(page.rows))


def counts_table(page: Page, name: str, counts: Iterable[tuple[str, int]]) -> Table:
    rows = [(shortened(value) or "(none)", str(count)) for value, count in counts]
    footer = f"{counted(page.total, 'record')}, from {'; '.join(origins(page.snapshots))}."
    return Table((name, "count"), rows, 0, footer, tag_for(page.rows))


def records_csv(page: Page) -> str:
    """Write records as CSV. Each private row has its own tag, so that it survives filtering."""

    def cells(row: Row) -> list[object]:
        fields = row.snapshot.as_json(row.record) | {"id": row.snapshot.id_of(row.record)}
        return [*(fields[name] for name in _CSV_COLUMNS), *_origin(row.snapshot), tag_for([row])]

    return _csv(_CSV_COLUMNS, map(cells, page.rows))


def counts_csv(page: Page, name: str, counts: Iterable[tuple[str, int]]) -> str:
    mark, origin = tag_for(page.rows), _origin(page.snapshots[-1])
    rows = ([*row, *origin, "" if number else mark] for number, row in enumerate(counts))
    return _csv((name, "count"), rows)


def _origin(snapshot: Snapshot) -> list[object]:
    return list(map(snapshot.origin_json().get, _ORIGIN_COLUMNS))


def _csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Write rows that end in their origin and their tag."""
    output = io.StringIO()
    # Every cell is quoted, or a spreadsheet that splits at `;` would find a formula inside one.
    writer = csv.writer(output, lineterminator="\n", quoting=csv.QUOTE_ALL)
    output.write(",".join([*columns, *_ORIGIN_COLUMNS, "mark"]) + "\n")
    writer.writerows([*map(_as_text, cells), mark] for *cells, mark in rows)
    return output.getvalue().removesuffix("\n")


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    given = ", ".join(value) if isinstance(value, list) else str(value or "")
    text = "\n".join(map(printable, given.split("\n"))) if "\n" in given else printable(given)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
