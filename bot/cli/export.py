"""Define `onrecord export`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format, FormatOption, print_json, today_or
from bot.cli.problems import refusing, warn_of_unread
from bot.contract.text import counted, listed, printable
from bot.reading.shared import all_snapshots
from bot.repository.checkout import Checkout
from bot.writing import export as exporting


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the files go.")],
    with_code: Annotated[
        bool, typer.Option("--with-code", help="Also copy each tracked file that is not private.")
    ] = False,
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
        exported = exporting.export(
            checkout, snapshots, folder, replace=replace, with_code=with_code
        )
    records, paths = len(exported.memory.records), [file.path for file in exported.memory.files]
    if format == Format.JSON:
        left_out = [{"path": path, "reason": why} for path, why in exported.left_out.items()]
        print_json(
            records=records,
            files=paths,
            reworded=exported.reworded,
            copied=exported.copied,
            left_out=left_out,
        )
        return
    if records:
        files = counted(len(paths), "file")
        print(f"Wrote {counted(records, 'public record')} in {files} to {folder}.")
    else:
        print(f"No record is marked public{'' if with_code else ', so nothing was written'}.")
    if exported.reworded:
        print(f"Private names were cut from {listed(exported.reworded, 50)}. Read them first.")
    if with_code:
        print(f"Copied {counted(len(exported.copied), 'other file')} to {folder}.")
    if exported.left_out:
        print("Left out:" if with_code else "Do not copy these. --with-code copies the rest:")
    for path, why in exported.left_out.items():
        print(printable(f"  {path}: {why}"))
