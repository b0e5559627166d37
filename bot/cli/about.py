"""Define `onrecord --help` and `onrecord --version`, which load no command."""

import json
import shutil
import textwrap

from bot import resource

# `make docs` writes it from the commands' docstrings, since loading them all would take a second.
SUMMARIES_PATH = "templates/commands.json"
DESCRIPTION = "Keeps handoff issues and memory files trustworthy."
OPTIONS = {
    "--version": "Print the version.",
    "--install-completion": "Install completion for the current shell.",
    "--show-completion": "Print the completion script for the current shell.",
    "--help": "Show this page. `onrecord COMMAND --help` shows a command's.",
}


def print_version(arguments: list[str]) -> int:
    from importlib.metadata import version

    print(f"onrecord {version('onrecord')}")
    return 0


def print_help(arguments: list[str]) -> int:
    print(f"Usage: onrecord [OPTIONS] COMMAND [ARGS]...\n\n  {DESCRIPTION}")
    sections = json.loads(resource(SUMMARIES_PATH).read_bytes()) | {"Options": OPTIONS}
    column = max(len(name) for rows in sections.values() for name in rows) + 4
    width = max(shutil.get_terminal_size().columns - 2, 60)
    for title, rows in sections.items():
        print(f"\n{title}:")
        for name, text in rows.items():
            start = f"  {name}".ljust(column)
            print(textwrap.fill(text, width, initial_indent=start, subsequent_indent=" " * column))
    return 0
