"""Define `onrecord export`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.folder_warnings import warn_of_unread
from bot.cli.options import Format, FormatOption, print_json, today_or
from bot.cli.refusals import refusing
from bot.contract.text import counted, listed
from bot.reading.shared import all_snapshots
from bot.repository.checkout import Checkout
from bot.writing import export as exporting


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the files go.")],
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the files of an earlier export.")
    ] = False,
    format: FormatOption = Format.TEXT,
) -> None:
    """Write the public records to a folder, with no trace of the private ones."""
    checkout = Checkout.around(Path.cwd())
    snapshots = all_snapshots(checkout, today_or(None))
    warn_of_unread(snapshots)
    with refusing(format):
        exported = exporting.export(checkout, snapshots, folder, replace=replace)
    records, paths = len(exported.memory.records), [file.path for file in exported.memory.files]
    if format == Format.JSON:
        print_json(records=records, files=paths, reworded=exported.reworded)
    elif not records:
        print("No record is marked public, so nothing was written.")
    else:
        files = counted(len(paths), "file")
        print(f"Wrote {counted(records, 'public record')} in {files} to {folder}.")
        if exported.reworded:
            print(f"Private names were cut from {listed(exported.reworded, 50)}. Read them first.")
