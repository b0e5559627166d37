"""Define `onrecord mcp`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import TodayOption, today_or
from bot.errors import CannotRun
from bot.repository.checkout import Checkout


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
    if find_spec("mcp") is None:
        raise CannotRun("This needs the MCP SDK. Install onrecord with its extra: onrecord[mcp].")
    from bot.agents.tools import build_server

    build_server(Checkout.around(folder).root, lambda: today_or(today), public=public).run()
