"""`onrecord import` and `onrecord coverage`."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.options import Format, FormatOption, TodayOption, print_json, today_or
from bot.cli.record_flags import choice_flag, date_flag
from bot.cli.refusals import refusing
from bot.contract.file_tags import private_tag
from bot.contract.text import counted, listed, printable
from bot.contract.values import KINDS
from bot.errors import CannotRun
from bot.local.checkout import Checkout
from bot.migration.coverage import FileCoverage, coverage_of
from bot.migration.plan import Answers, Item, Plan, plan_import
from bot.migration.sources import read_sources
from bot.views.query import tag_json
from bot.views.tables import shortened
from bot.writing.memory_edit import EditResult, MemoryEdit, writing

_STATUSES = ("current", "superseded", "withdrawn")


def import_records(
    paths: Annotated[list[Path], typer.Argument(help="Logs, and folders of logs or of ADRs.")],
    apply: Annotated[bool, typer.Option("--apply", help="Write the records.")] = False,
    status: Annotated[
        str | None, choice_flag("For entries whose status cannot be read.", _STATUSES)
    ] = None,
    day: Annotated[
        date | None, date_flag("For entries whose date cannot be read.", "--date")
    ] = None,
    kind: Annotated[str, choice_flag("For entries that name no kind.", KINDS)] = "decision",
    file: Annotated[
        str | None, typer.Option(metavar="PATH", help="The memory file to append to.")
    ] = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Preview records for free-form logs and ADRs, or write them."""
    checkout, now = Checkout.around(Path.cwd()), today_or(today)
    words: dict[str, Any] = {"status": status, "kind": kind}
    sources = read_sources(checkout, paths)
    if not any(source.entries for source in sources):
        raise CannotRun(f"No free-form entry was found in {listed(list(map(str, paths)))}.")
    opened = (
        writing(checkout, now) if apply else nullcontext(MemoryEdit(checkout, now, is_preview=True))
    )
    with refusing(format), opened as write:
        plan = plan_import(write, sources, Answers(day=day, file=file, **words))
        written = write.finish()
    if format == Format.JSON:
        print_json(applied=apply, **_as_json(plan, written))
    else:
        _print_plan(plan, written, is_applied=apply)


def _as_json(plan: Plan, written: EditResult) -> dict[str, object]:
    records = {record.id: record for record in written.added}

    def place(item: Item) -> dict[str, object]:
        return {"source_file": item.entry.path, "source_line": item.entry.line}

    def described(item: Item) -> dict[str, object]:
        record = records[item.id]
        names = ("id", "kind", "recorded_at", "descriptor", "statement", "supersedes", "path")
        others = {"status": item.status, "has_loose_link": item.has_loose_link}
        return {name: getattr(record, name) for name in names} | others

    return {
        "records": [described(item) | place(item) for item in plan.items if item.is_new],
        "undecided": [place(i) | {"needs": i.needs} for i in plan.items if i.needs and not i.cover],
        "already_imported": [
            place(item) | {"id": item.id, "differs": item.cover.differs}
            for item in plan.items
            if item.cover
        ],
        **tag_json(private_tag(records)),
    }


def _print_plan(plan: Plan, written: EditResult, *, is_applied: bool) -> None:
    if mark := private_tag(record.id for record in written.added):
        print(mark)
    for item in plan.items:
        if verdict := _verdict(item):
            title = shortened(plan.redactor.word(item.entry.title.text))
            print(
                printable(f"{item.entry.path}:{item.entry.line}: {verdict}: {title}").removesuffix(
                    ": "
                )
            )
    files = listed([printable(path) for path in dict.fromkeys(r.path for r in written.added)])
    count = counted(len(written.added), "record")
    if not written.added:
        print("Nothing to add.")
    elif is_applied:
        print(f"Wrote {count} to {files}. `onrecord check` says what each lacks.")
    else:
        print(f"Would write {count} to {files}. Add --apply to do so.")
    if done := sum(item.cover is not None for item in plan.items):
        print(f"Imported before: {counted(done, 'entry', 'entries')}.")
    needs = Counter(flag for item in plan.items if not item.cover for flag in item.needs)
    for flag in ("status", "date"):
        if needs[flag]:
            entries = counted(needs[flag], "entry", "entries")
            print(f"Waiting for a {flag}: {entries}. Write it in the source, or give --{flag}.")


def _verdict(item: Item) -> str:
    if item.cover:
        return f"edited since it became {item.id}" if item.cover.differs else ""
    if item.needs:
        return f"waits, as {listed(list(item.needs.values()))}"
    facts = [item.kind, item.status, str(item.day)]
    if item.predecessors:
        facts.append(f"replaces {listed([old.id for old in item.predecessors])}")
    if item.has_loose_link:
        facts.append("a link that is not plain stays as text")
    return f"{item.id} ({', '.join(facts)})"


def coverage(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Instead of the memory and what was imported.")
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
                "uncovered": "no record stands for it",
            }
            print(printable(f"{file.path}:{entry.line}: {says[entry.state]}."))
    for file in files:
        entries = counted(len(file.entries), "entry", "entries")
        print(printable(f"{file.path}: {file.covered:,} of {entries} covered.{_advice(file)}"))
    if not files:
        print("No free-form entry was found.")


def _advice(file: FileCoverage) -> str:
    if file.can_be_retired:
        return " It can be retired."
    is_covered = file.covered == len(file.entries)
    return " They can be removed, but its records must stay." if is_covered else ""
