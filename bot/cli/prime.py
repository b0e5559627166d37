"""Define `onrecord prime`."""

from pathlib import Path
from typing import Annotated

import typer

from bot import cli
from bot.agents import CONTEXT_CHARACTERS
from bot.agents.prime import session_start
from bot.cli.options import TodayOption, today_or
from bot.cli.read import Paths


def prime(
    task: Annotated[
        str, typer.Option(metavar="WORDS", help="Put first what is closest to this task.")
    ] = "",
    path: Paths = None,
    budget: Annotated[
        int, typer.Option(min=1, metavar="CHARACTERS", help="Stay under this size.")
    ] = CONTEXT_CHARACTERS,
    repo: Annotated[
        str | None, typer.Option(metavar="OWNER/NAME", help="Instead of `origin`.")
    ] = None,
    today: TodayOption = None,
) -> None:
    """Print what a session needs first: handoffs, questions and records. It never fails."""
    print(session_start(Path.cwd(), today_or(today), cli.started, path or (), budget, repo, task))
