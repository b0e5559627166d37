"""Define `onrecord prime` and `onrecord mcp`, which serve a coding agent."""

from pathlib import Path
from typing import Annotated

import typer

from bot import cli
from bot.agents import CONTEXT_BYTES
from bot.agents.prime import session_start
from bot.cli.options import TodayOption, gc_paused, today_or
from bot.cli.problems import refusing
from bot.cli.read import Paths
from bot.cli.saved_output import file_of_stdout, refuse_publishing
from bot.reading.load import snapshot_of
from bot.reading.shared import shared_snapshots
from bot.repository.checkout import Checkout
from bot.repository.files import project_root


def prime(
    task: Annotated[
        str, typer.Option(metavar="WORDS", help="Put first what is closest to this task.")
    ] = "",
    path: Paths = None,
    budget: Annotated[
        int, typer.Option(min=1, metavar="BYTES", help="Stay under this size.")
    ] = CONTEXT_BYTES,
    repo: Annotated[
        str | None, typer.Option(metavar="OWNER/NAME", help="Instead of `origin`.")
    ] = None,
    today: TodayOption = None,
) -> None:
    """Print what a session needs first: handoffs, questions and records. It never fails."""
    day, checkout = today_or(today), Checkout(project_root(Path.cwd()), is_lenient=True)
    with gc_paused():
        text = session_start(Path.cwd(), day, cli.started, path or (), budget, repo, task)
    if file_of_stdout(checkout.root):
        with refusing("text"):
            shared = shared_snapshots(checkout, day, older_than=None)
            refuse_publishing(checkout, [*shared, snapshot_of(checkout, day)])
    print(text)


def mcp(
    folder: Annotated[
        Path,
        typer.Argument(metavar="[DIR]", exists=True, file_okay=False, help="The checkout."),
    ] = Path(),
    public: Annotated[
        bool, typer.Option("--public", help="Offer only reading, and only public records.")
    ] = False,
    today: TodayOption = None,
) -> None:
    """Serve the memory to a coding agent, over standard input and output."""
    from bot.agents.stdio import serve
    from bot.agents.tools import build_server

    serve(build_server(Checkout.around(folder).root, lambda: today_or(today), public=public))
