"""Define `onrecord serve`."""

import threading
from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
) -> None:
    """Run the bot: take webhooks, poll and sweep."""
    import structlog

    from bot.logs import configure_logs
    from bot.scanner import compile_rules
    from bot.server import process
    from bot.settings import load_settings

    settings = load_settings()
    configure_logs()
    # It runs beside the server, since a webhook or a revert must not wait for it.
    threading.Thread(target=compile_rules, args=[structlog.get_logger().info]).start()
    process.serve(settings, host, port)
