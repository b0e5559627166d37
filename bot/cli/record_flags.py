"""Turn the flags for a new record into a request, asking at a terminal for what they leave out."""

import inspect
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.cli.options import Format, FormatOption, TodayOption, parse_date, read_input
from bot.contract.records import Record
from bot.contract.text import keyword
from bot.contract.values import KINDS, STATUSES, Kind, Status, as_kind
from bot.repository.checkout import Checkout
from bot.writing.adding import Request, kind_after
from bot.writing.status_updates import active_records, has_kind

_MAX_STATEMENT_BYTES = 2**20

IfMatch = Annotated[
    str | None,
    typer.Option(metavar="HASH", help="Refuse if the file no longer has this `file_hash`."),
]


def date_flag(help: str, *names: str) -> Any:
    return typer.Option(*names, parser=parse_date, metavar="DATE", help=help)


def text_flag(help: str, metavar: str = "TEXT") -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False)


def choice_flag(help: str, choices: Sequence[str]) -> Any:
    def parse(given: str) -> str:
        if (word := as_kind(given) or keyword(given)) not in choices:
            raise typer.BadParameter(f"it should be one of {', '.join(choices)}.")
        return word

    return typer.Option(parser=parse, metavar="WORD", help=f"{help} One of {', '.join(choices)}.")


AuthorFlag = Annotated[str | None, text_flag("`NAME (human)` or `NAME (agent)`.")]
AuthorKindFlag = Annotated[
    str | None, choice_flag("For git's user.name, or a bare --author.", ("human", "agent"))
]
SourcesFlag = Annotated[list[str] | None, text_flag("What shows it, such as `PR 88`.")]
UncertaintyFlag = Annotated[str | None, text_flag("What was not verified.")]
ScopeFlag = Annotated[list[str] | None, text_flag("What it is about, such as `path src/`.")]
RightsAssumedFlag = Annotated[
    str | None, choice_flag("The access needed to check its sources.", ("member", "public"))
]
DescriptorFlag = Annotated[str | None, text_flag("One line for the index.")]
RuntimeFlag = Annotated[str | None, text_flag("The model, session or machine that wrote it.")]
ReviewByFlag = Annotated[date | None, date_flag("When to look at it again.")]


def _record_flags(
    statement: Annotated[
        str | None, text_flag("The claim. - reads it from standard input.")
    ] = None,
    kind: Annotated[str | None, choice_flag("What sort of claim it is.", KINDS)] = None,
    author: AuthorFlag = None,
    author_kind: AuthorKindFlag = None,
    sources: SourcesFlag = None,
    uncertainty: UncertaintyFlag = None,
    scope: ScopeFlag = None,
    evidence_date: Annotated[date | None, date_flag("When that was seen, if not today.")] = None,
    visibility: Annotated[
        str | None, choice_flag("Private unless told.", ("private", "public"))
    ] = None,
    rights_assumed: RightsAssumedFlag = None,
    descriptor: DescriptorFlag = None,
    runtime: RuntimeFlag = None,
    review_by: ReviewByFlag = None,
    supersedes: Annotated[list[str] | None, text_flag("Records that it replaces.", "IDS")] = None,
    disputes: Annotated[list[str] | None, text_flag("Records that disagree.", "IDS")] = None,
    reason: Annotated[str | None, text_flag("With --status withdrawn: why.")] = None,
    verified: Annotated[date | None, date_flag("When it was last re-checked.")] = None,
    reinforced: Annotated[date | None, date_flag("When it was of use.")] = None,
    promoted_to: Annotated[str | None, text_flag("The documentation that now holds it.")] = None,
    source_file: Annotated[
        str | None, text_flag("The free-form file it comes from.", "PATH")
    ] = None,
    id: Annotated[
        str | None, typer.Option("--id", help="Its id, if not the next free one.")
    ] = None,
    recorded_at: Annotated[date | None, date_flag("The record's date, if not today.")] = None,
    status: Annotated[str | None, choice_flag("The default is current.", STATUSES)] = None,
    file: Annotated[
        str | None, text_flag("The memory file; with `file-per-record`, also a folder.", "PATH")
    ] = None,
    if_match: IfMatch = None,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Declare the flags of a new record. Only this function's signature is used."""


def with_record_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Put the record flags in place of `**flags`, since typer reads a command's signature."""
    own = list(inspect.signature(command).parameters.values())[:-1]
    parameters = [*own, *inspect.signature(_record_flags).parameters.values()]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


def request_from(flags: dict[str, Any]) -> Request:
    supersedes, disputes = (split_ids(flags.pop(name) or ()) for name in ("supersedes", "disputes"))
    if flags["statement"] == "-":
        flags["statement"] = read_input(sys.stdin.buffer, "The statement", _MAX_STATEMENT_BYTES)
    ask_for_missing(flags, supersedes, disputes)
    kind: Kind | None = flags.pop("kind")
    status: Status = flags.pop("status") or "current"
    own = {name: flags.pop(name) for name in ("id", "recorded_at", "author_kind", "file")}
    return Request(
        statement=flags.pop("statement") or "",
        kind=kind,
        status=status,
        supersedes=supersedes,
        disputes=disputes,
        values={
            name: ", ".join(value) if isinstance(value, list | tuple) else str(value)
            for name, value in flags.items()
            if value
        },
        **own,
    )


def split_ids(ids: Iterable[str]) -> list[str]:
    return [word for given in ids for word in re.split(r"[,\s]+", given.strip(", "))]


def ask_for_missing(
    flags: dict[str, Any], supersedes: Sequence[str], disputes: Sequence[str]
) -> None:
    if not _is_terminal():
        return
    old, sides = _records(supersedes), _records(disputes)
    if not (flags["kind"] or kind_after(old, sides)):
        flags["kind"] = _ask_for_one_of("Kind", KINDS)
    flags["statement"] = flags["statement"] or _ask("Statement:")
    if not (flags["author_kind"] or has_kind(flags["author"] or "")):
        flags["author_kind"] = _ask_for_one_of("The author is", ("human", "agent"))
    flags["sources"] = flags["sources"] or _ask("Sources (a PR, issue, commit, path or URL):")
    if not any(record.scope for record in (*old, *sides)):
        flags["scope"] = flags["scope"] or _ask("Scope (a project, path or component):")
    flags["uncertainty"] = flags["uncertainty"] or _ask("What was not verified?")


def ask_for_reason(ids: Sequence[str]) -> str:
    is_needed = _is_terminal() and not all(record.reason for record in _records(ids))
    return _ask("Why is it withdrawn?") if is_needed else ""


def _records(ids: Sequence[str]) -> list[Record]:
    """Look the ids up first, so that a mistyped one is refused before any question is asked."""
    return active_records(Checkout.around(Path.cwd()).memory(), ids) if ids else []


def _is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _ask_for_one_of(question: str, choices: Sequence[str]) -> str | None:
    while answer := _ask(f"{question} ({', '.join(choices)}):"):
        if (word := as_kind(answer) or keyword(answer)) in choices:
            return word
    return None


def _ask(question: str) -> str:
    # Not `typer.prompt`, which writes part of its question to stdout.
    print(question, end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer:
        raise typer.Abort
    return answer.strip()
