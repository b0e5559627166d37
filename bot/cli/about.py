"""Define `onrecord --help` and `onrecord --version`, which load no command."""

import ast
import shutil
import textwrap
from pathlib import Path

from bot.cli import COMMANDS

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
    sections = {
        title: {name: _summary(target) for name, target in group.items()}
        for title, group in COMMANDS.items()
    } | {"Options": OPTIONS}
    column = max(len(name) for rows in sections.values() for name in rows) + 4
    width = max(shutil.get_terminal_size().columns - 2, 60)
    for title, rows in sections.items():
        print(f"\n{title}:")
        for name, text in rows.items():
            start = f"  {name}".ljust(column)
            print(textwrap.fill(text, width, initial_indent=start, subsequent_indent=" " * column))
    return 0


def _summary(target: str) -> str:
    """Read the first paragraph of a command's docstring from its source, which is not run."""
    module, name = target.split(":")
    source = Path(__file__).parent.joinpath(*module.split(".")).with_suffix(".py").read_bytes()
    functions = (node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef))
    docstring = next(ast.get_docstring(node) for node in functions if node.name == name)
    return (docstring or "").partition("\n\n")[0]
