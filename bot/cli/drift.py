"""Define `onrecord drift`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format, FormatOption, gc_paused, print_json, today_or
from bot.cli.read import to_show
from bot.contract.evidence import cited_paths
from bot.contract.paths import concerns, covers, scope_paths
from bot.contract.records import Record
from bot.errors import CannotRun
from bot.reading.drift_report import drifted_pins
from bot.reading.load import snapshot_of
from bot.reading.paths import code_paths
from bot.repository.checkout import Checkout
from bot.repository.documents import Documents
from bot.repository.drift import citing
from bot.views.drift import DriftReport


def drift(
    path: Annotated[
        list[str] | None,
        typer.Option("--path", metavar="PATH", help="Only what concerns this path."),
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """List records whose cited code has changed, and documents that name a path that has gone."""
    checkout = Checkout.around(Path.cwd())
    if not checkout.is_git:
        raise CannotRun("This is no git checkout, so git cannot say which files are the project's.")
    paths = code_paths(checkout.root, path or (), Path.cwd())
    with gc_paused():
        snapshot = snapshot_of(checkout, today_or(None))
        documents = Documents.of(checkout, snapshot.memory)
        gone, sorts = documents.gone(), Counter(documents.sorts.values())
        if snapshot.memory.files or not sorts:
            to_show(checkout, [snapshot], public=False)
    if paths:
        gone = gone._replace(found=[it for it in gone.found if concerns([it.file, it.path], paths)])
    wanted = [r for r in citing(snapshot.memory) if not paths or _is_about(r, paths)]
    report = DriftReport(snapshot, drifted_pins(checkout, wanted), len(wanted), gone, sorts)
    if format == Format.JSON:
        print_json(**report.as_json())
    else:
        print(report.text())


def _is_about(record: Record, paths: list[str]) -> bool:
    return concerns(scope_paths(record), paths) or any(
        covers(path, name) or covers(name, path) or path.endswith(f"/{name}")
        for path in paths
        for name in cited_paths(record)
    )
