"""Define `onrecord import` and `onrecord coverage`."""

from contextlib import nullcontext
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from bot.cli.import_report import plan_as_json, print_left_out, print_plan
from bot.cli.options import Format, FormatOption, TodayOption, print_json, today_or
from bot.cli.problems import refusing
from bot.cli.record_flags import choice_flag, date_flag
from bot.contract.text import counted, listed, printable
from bot.contract.values import KINDS
from bot.errors import CannotRun
from bot.freeform.shapes import SHAPES, Shape
from bot.freeform.vocabulary import STATUS_WORDS, folded
from bot.importing.coverage import FileCoverage, coverage_of
from bot.importing.items import Options
from bot.importing.origins import has_history
from bot.importing.plan import plan_import
from bot.importing.sources import read_sources, refuse_other_formats, skipped_files
from bot.repository.checkout import Checkout
from bot.writing.memory_edit import MemoryEdit, writing

_STATUSES = ("current", "superseded", "withdrawn")


def import_records(
    paths: Annotated[list[Path], typer.Argument(help="Logs, and folders of logs or of ADRs.")],
    apply: Annotated[bool, typer.Option("--apply", help="Write the records.")] = False,
    shape: Annotated[str | None, choice_flag("Read every file in this shape.", SHAPES)] = None,
    status: Annotated[str | None, choice_flag("For entries that give none.", _STATUSES)] = None,
    status_words: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="WORD=STATUS", help="What another status word means."),
    ] = None,
    day: Annotated[date | None, date_flag("For entries that give none.", "--date")] = None,
    kind: Annotated[str, choice_flag("For entries that name no kind.", KINDS)] = "decision",
    author: Annotated[
        str | None, typer.Option(metavar="TEXT", help="For entries that name none.")
    ] = None,
    author_kind: Annotated[
        str | None, choice_flag("For authors that are a bare name.", ("human", "agent"))
    ] = None,
    scope: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="For entries that give none.")
    ] = None,
    scope_from_text: Annotated[
        bool, typer.Option("--scope-from-text", help="Take the paths that an entry names as scope.")
    ] = False,
    visibility: Annotated[
        str | None, choice_flag("Private unless told.", ("private", "public"))
    ] = None,
    from_git: Annotated[
        bool,
        typer.Option(
            "--from-git",
            help="Cite each entry's first commit, and take an absent date and author from it.",
        ),
    ] = False,
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="The memory file to append to.")
    ] = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Preview records for free-form logs and ADRs, or write them."""
    checkout, now = Checkout.around(Path.cwd()), today_or(today)
    choices: dict[str, Any] = {"status": status, "kind": kind}
    options = Options(
        day=day,
        file=file,
        author=author,
        author_kind=author_kind,
        scope=", ".join(scope or ()),
        visibility=visibility,
        from_git=from_git,
        scope_from_text=scope_from_text,
        status_words=dict(map(_status_word, status_words or ())),
        **choices,
    )
    refuse_other_formats(paths)
    sources = read_sources(checkout, paths, cast(Shape | None, shape))
    if not any(source.entries for source in sources):
        hint = " If it has any, name its --shape." if any(s.left_out for s in sources) else ""
        raise CannotRun(f"No free-form entry was found in {listed(list(map(str, paths)))}.{hint}")
    opened = (
        writing(checkout, now) if apply else nullcontext(MemoryEdit(checkout, now, is_preview=True))
    )
    with refusing(format), opened as edit:
        plan = plan_import(edit, sources, options)
        written = edit.finish()
    skipped = skipped_files(checkout, paths)
    if format == Format.JSON:
        print_json(applied=apply, **plan_as_json(plan, written, skipped))
    else:
        offers_git = not from_git and has_history(checkout)
        print_plan(plan, written, skipped, is_applied=apply, offers_git=offers_git)


def _status_word(given: str) -> tuple[str, str]:
    word, _, status = given.rpartition("=")
    if not word.strip() or folded(status) not in STATUS_WORDS:
        raise typer.BadParameter(
            "it should be WORD=STATUS, with current, proposed, superseded or withdrawn.",
            param_hint="--map",
        )
    return word, STATUS_WORDS[folded(status)]


def coverage(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="The default is the memory and all imported files.")
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Show which free-form entries a record stands for, and which files can be retired."""
    files = coverage_of(Checkout.around(Path.cwd()), paths or ())
    if format == Format.JSON:
        print_json(files=[asdict(file) | {"can_be_retired": file.can_be_retired} for file in files])
        return
    for file in files:
        for entry in file.entries:
            says = {
                "covered": f"{entry.record} stands for it",
                "differs": f"says something that {entry.record} does not",
                "uncovered": "no record holds it",
            }
            print(printable(f"{file.path}:{entry.line}: {says[entry.state]}."))
        print_left_out(file.path, file.left_out)
    for file in files:
        entries = counted(len(file.entries), "entry", "entries")
        print(printable(f"{file.path}: {file.covered:,} of {entries} covered.{_advice(file)}"))
    if not files:
        print("No free-form entry was found.")


def _advice(file: FileCoverage) -> str:
    if file.can_be_retired:
        return " It can be retired."
    if lines := list(map(str, file.missing_lines)):
        return f" No record holds {'line' if len(lines) == 1 else 'lines'} {listed(lines, 10)}."
    return " They can be removed, but its records must stay." if file.is_covered else ""
