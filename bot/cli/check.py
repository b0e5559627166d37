"""Define `onrecord check` and `onrecord check-handoff`."""

import sys
from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.check.owner import owners_config
from bot.check.work_tree import (
    CheckOutcome,
    apply_fixes,
    check_checkout,
    check_handoff_in,
    count_documents,
    earlier_moves,
    moves_in_documents,
)
from bot.cli.options import (
    Format,
    FormatOption,
    TodayOption,
    gc_paused,
    print_json,
    read_input,
    today_or,
)
from bot.cli.problems import print_annotations, print_text, warn_if_unknown
from bot.contract.findings import tag_for_quotes
from bot.contract.handoff import read_handoff
from bot.contract.limits import MAX_HANDOFF_BYTES
from bot.contract.rules.subjects import Facts
from bot.contract.text import counted
from bot.repository.checkout import Checkout
from bot.scanner import scan
from bot.writing.naming import why_ignored
from bot.writing.remote_visibility import visibility_of
from bot.writing.shared_state import locked

NOTHING_FOUND = 3

Strict = Annotated[bool, typer.Option("--strict", help="Gaps are errors.")]
Public = Annotated[bool, typer.Option("--public", help="Check as for a public repository.")]


class CheckFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    GITHUB = "github"


def check(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files and folders, instead of all the memory.")
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Check the work tree as a change to this branch."),
    ] = None,
    strict: Strict = False,
    public: Public = False,
    fix: Annotated[
        bool,
        typer.Option(
            "--fix", help="Mark superseded records, follow moved paths and shorten long hashes."
        ),
    ] = False,
    format: Annotated[
        CheckFormat, typer.Option(help="How to print the result.")
    ] = CheckFormat.TEXT,
    today: TodayOption = None,
) -> None:
    """Check memory files against the contract."""
    checkout = Checkout.around(Path.cwd())
    visibility = visibility_of(replace(checkout, is_lenient=True), may_wait=not public)
    facts = Facts(today_or(today), is_public=public or bool(visibility.is_public))
    owners, unread = owners_config(checkout.root) if base and checkout.is_git else (None, "")
    run = partial(check_checkout, checkout, paths or (), base, facts, strict=strict, owners=owners)
    with gc_paused():
        checked = _fixed(checkout, run, with_documents=not paths) if fix else run()
    problem = _nothing_found(checked, paths or [])
    documents = 0 if paths or checked.memory.records else count_documents(checkout)
    _print(checked, format, documents)
    problem = None if documents else problem
    if documents and base is None:
        hint = "The contract does not judge documents. `onrecord drift` checks their paths."
        print(f"onrecord: {hint}", file=sys.stderr)
    if not public:
        warn_if_unknown(visibility, checked.memory)
    ignored = "" if paths else why_ignored(checkout, (file.path for file in checked.memory.files))
    for line in filter(None, (unread, ignored, problem)):
        print(f"onrecord: {line}", file=sys.stderr)
    raise typer.Exit(1 if checked.report.at("error") else NOTHING_FOUND if problem else 0)


def _fixed(
    checkout: Checkout, run: Callable[[], CheckOutcome], *, with_documents: bool
) -> CheckOutcome:
    with locked(checkout):
        checked = run()
        if fixed := apply_fixes(checkout, checked.report.findings):
            checked = run()
        moves = earlier_moves(checkout, checked.memory)
        moves += moves_in_documents(checkout, checked.memory) if with_documents else ()
        if followed := apply_fixes(checkout, moves):
            checked = run()
        if fixed := fixed + followed:
            print(f"Fixed {counted(fixed, 'finding')}.", file=sys.stderr)
        return checked


def _print(checked: CheckOutcome, format: CheckFormat, documents: int) -> None:
    report, memory = checked.report, checked.memory
    if format == CheckFormat.JSON:
        print_json(
            findings=[finding.as_json() for finding in report.findings],
            records=len(memory.records),
            legacy_entries=len(memory.legacy_entries),
            files=len(memory.files),
            already_there=report.already_there,
            **({"mark": tag} if (tag := tag_for_quotes(report.findings)) else {}),
        )
    elif format == CheckFormat.GITHUB:
        print_annotations(report.findings)
    elif documents and not memory.files:
        print_text(report, f"No record, and {counted(documents, 'document')}")
    elif report.findings or memory.files:
        read = counted(len(memory.records), "record")
        if memory.legacy_entries:
            read += f" and {counted(len(memory.legacy_entries), 'legacy entry', 'legacy entries')}"
        print_text(report, f"{read} in {counted(len(memory.files), 'file')}")


def _nothing_found(checked: CheckOutcome, paths: list[Path]) -> str | None:
    memory = checked.memory
    if absent := [path for path in paths if not (path.exists() or path.is_symlink())]:
        return f"Nothing was found at {absent[0]}."
    if checked.report.findings or memory.records or memory.legacy_entries:
        return None
    if paths:
        return f"Nothing was found to check in {', '.join(map(str, paths))}."
    if all(file.is_generated for file in memory.files):
        return f"No memory file was found at {', '.join(checked.patterns)}."
    return None


def check_handoff(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="The issue's body, or - for standard input.")
    ],
    strict: Strict = False,
    public: Public = False,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Check a handoff's body before it is filed."""
    name = getattr(file, "name", "<stdin>")
    handoff = read_handoff(read_input(file, name, MAX_HANDOFF_BYTES), scan)
    checkout = Checkout.around(Path.cwd())
    facts = Facts(today_or(today), is_public=public or bool(visibility_of(checkout).is_public))
    report = check_handoff_in(checkout, handoff, facts, strict=strict)
    for finding in report.findings:
        finding.path = name
    if format == Format.JSON:
        print_json(findings=[finding.as_json() for finding in report.findings])
    else:
        print_text(report, "Handoff")
    raise typer.Exit(1 if report.at("error") else 0)
