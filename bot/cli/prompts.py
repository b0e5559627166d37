"""Ask a person at a terminal for what the flags left out."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import typer

from bot.contract.records import Record
from bot.contract.text import keyword
from bot.contract.values import KINDS, as_kind
from bot.repository.checkout import Checkout
from bot.writing.adding import kind_after
from bot.writing.status_updates import active_records, has_kind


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
