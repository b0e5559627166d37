"""Define the options, the JSON output and the helpers that several commands share."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated, BinaryIO

import typer

from bot.contract.dates import read_date
from bot.contract.limits import size
from bot.contract.text import Unreadable, decode
from bot.errors import CannotRun


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def parse_date(text: str) -> date:
    try:
        return read_date(text)
    except Unreadable as error:
        raise typer.BadParameter(f"it {error}.") from None


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
TodayOption = Annotated[
    date | None,
    typer.Option("--today", parser=parse_date, metavar="DATE", help="Take this day as today."),
]


def today_or(given: date | None) -> date:
    return given or datetime.now().astimezone().date()


def print_json(**keys: object) -> None:
    print(json.dumps({"version": 1, **keys}, default=str))


@contextmanager
def gc_paused() -> Iterator[None]:
    """Pause the garbage collector, which only costs time here: records make no reference cycles."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def read_input(stream: BinaryIO, name: str, most_bytes: int) -> str:
    """Read the text of a file or a pipe. `name` starts the sentence that says what is wrong."""
    data = stream.read(most_bytes + 1)
    if len(data) > most_bytes:
        raise CannotRun(f"{name} is larger than {size(most_bytes)}. Link to logs and transcripts.")
    try:
        return decode(data)
    except Unreadable as error:
        raise CannotRun(f"{name} {error}.") from None
