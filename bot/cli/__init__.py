"""The command line."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from bot.errors import CannotRun

# Each is the function of its name in that module, which is loaded only to run or list it.
COMMANDS = {
    "Check": {
        "check": "check:check",
        "check-handoff": "check:check_handoff",
        "audit": "audit:audit",
        "rules": "rules:rules",
        "pre-commit": "pre_commit:pre_commit",
    },
    "Write": {
        "add": "write:add",
        "supersede": "write:supersede",
        "withdraw": "write:withdraw",
        "dispute": "write:dispute",
        "verify": "write:verify",
        "reinforce": "write:reinforce",
    },
    "Read": {
        "list": "read:list_records",
        "show": "read:show",
        "index": "index:index",
        "mcp": "mcp:mcp",
    },
    "Move records in and out": {
        "import": "migrate:import_records",
        "coverage": "migrate:coverage",
        "export": "export:export",
    },
    "Run": {
        "serve": "serve:serve",
        "sync": "sync:sync",
        "digest": "sync:digest",
        "action": "action:action",
    },
    "Set up": {
        "init": "init:init",
        "doctor": "doctor:doctor",
    },
}


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"onrecord {version('onrecord')}")
        raise typer.Exit


def _onrecord(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Keeps handoff issues and memory files trustworthy."""


def build_app(only: str | None = None) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_onrecord)
    is_known = any(only in commands for commands in COMMANDS.values())
    for panel, commands in COMMANDS.items():
        for name, target in commands.items():
            if name == only or not is_known:
                module, function = target.split(":")
                command = getattr(import_module(f"bot.cli.{module}"), function)
                app.command(name, rich_help_panel=panel)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    # A supervisor or an agent's harness may have closed it.
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    # Records hold any script, and on Windows a pipe would be given a legacy code page.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app(only=next(iter(arguments), None))(arguments, prog_name="onrecord")
    except (CannotRun, OSError) as error:
        print(f"onrecord: {_cause(error)}", file=sys.stderr)
        sys.exit(2)


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{os.fsdecode(error.filename)}: {error.strerror}."
    return str(error)
