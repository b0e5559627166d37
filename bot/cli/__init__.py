"""Start the command line. No library is imported until it is known which one is needed."""

import io
import os
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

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
    "Work in sessions": {
        "prime": "agents:prime",
        "handoff": "handoff:handoff",
        "hook": "hook:hook",
    },
    "Write": {
        "add": "write:add",
        "supersede": "write:supersede",
        "withdraw": "write:withdraw",
        "dispute": "write:dispute",
        "fill": "write:fill",
        "verify": "write:verify",
        "reinforce": "write:reinforce",
    },
    "Read": {
        "search": "search:search",
        "list": "read:list_records",
        "show": "read:show",
        "index": "index:index",
        "drift": "drift:drift",
        "mcp": "agents:mcp",
    },
    "Move records in and out": {
        "import": "migrate:import_records",
        "coverage": "migrate:coverage",
        "export": "export:export",
    },
    "Run": {
        "serve": "jobs:serve",
        "sync": "jobs:sync",
        "digest": "jobs:digest",
        "action": "action:action",
    },
    "Set up": {
        "init": "init:init",
        "doctor": "doctor:doctor",
    },
}
SUBCOMMANDS = {
    "handoff": {
        "draft": "handoff:draft",
        "new": "handoff:new",
        "list": "handoff:list_handoffs",
        "show": "handoff:show",
        "pickup": "handoff:pickup",
    },
}
# These start without typer. Each takes the remaining arguments, and returns the exit code.
WITHOUT_TYPER = {
    "--help": "about:print_help",
    "--version": "about:print_version",
    "hook": "hook:run",
    "search": "plain_search:run",
}
# When the command began, for one with a deadline: loading it takes part of its time.
started = 0.0


def load(target: str) -> Callable[..., Any]:
    """Import the function that an entry of the tables above names."""
    module, name = target.split(":")
    function: Callable[..., Any] = getattr(import_module(f"{__name__}.{module}"), name)
    return function


def main(arguments: list[str] | None = None) -> None:
    global started
    started = time.monotonic()
    arguments = sys.argv[1:] if arguments is None else arguments
    # A supervisor or an agent's harness may have closed it.
    sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
    # Records hold any script, and on Windows a pipe would be given a legacy code page.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        _dispatch(arguments)
    except (CannotRun, OSError) as error:
        print(f"onrecord: {_cause(error)}", file=sys.stderr)
        sys.exit(2)


def _dispatch(arguments: list[str]) -> None:
    first = next(iter(arguments), None)
    if first in WITHOUT_TYPER:
        sys.exit(load(WITHOUT_TYPER[first])(arguments[1:]))
    # A shell that asks for completions passes no arguments, and sets this variable.
    if first is None and "_ONRECORD_COMPLETE" not in os.environ:
        load(WITHOUT_TYPER["--help"])([])
        sys.exit(2)
    from bot.cli.app import build_app

    build_app(only=first)(arguments, prog_name="onrecord")


def _cause(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{os.fsdecode(error.filename)}: {error.strerror}."
    return str(error)
