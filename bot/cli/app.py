"""Build the typer application that parses a command's arguments and runs it."""

from typing import Annotated

import typer

from bot.cli import COMMANDS, SUBCOMMANDS, load
from bot.cli.about import DESCRIPTION, OPTIONS, print_version


def build_app(only: str | None = None) -> typer.Typer:
    """Loads only the named command, or every command if the name is not one."""
    # Rich's help pages are slow to load, and show each flag as if it took a `<bool>`.
    app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help=DESCRIPTION)(_global_options)
    targets = {name: target for group in COMMANDS.values() for name, target in group.items()}
    for name in [only] if only in targets else targets:
        if name in SUBCOMMANDS:
            group = typer.Typer(callback=load(targets[name]), rich_markup_mode=None)
            for own_name, target in SUBCOMMANDS[name].items():
                group.command(own_name)(load(target))
            app.add_typer(group, name=name, no_args_is_help=True)
        else:
            app.command(name)(load(targets[name]))
    return app


def _exit_with_version(wanted: bool) -> None:
    if wanted:
        raise typer.Exit(print_version([]))


def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_exit_with_version, help=OPTIONS["--version"])
    ] = False,
) -> None:
    pass
