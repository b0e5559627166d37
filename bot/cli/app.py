"""Build the typer application that parses a command's arguments and runs it."""

from enum import EnumType
from typing import Annotated, Any, get_args

import typer
from typer.core import TyperCommand

from bot.cli import COMMANDS, SUBCOMMANDS, load
from bot.cli.about import DESCRIPTION, OPTIONS, print_version
from bot.git.run import refuse_old_git


def value_name(parameter: Any) -> str:
    """Name what an option or an argument takes, as the help and the reference show it."""
    annotation = parameter.type_descriptor.annotation
    enums = (kind for kind in (annotation, *get_args(annotation)) if isinstance(kind, EnumType))
    return "|".join(next(enums, ())) or (parameter.metavar or parameter.name.upper()).strip("[]")


class _PlainHelp(TyperCommand):
    """This shows `--kind KIND` where typer would show the Python type, `--kind <list[str]>`."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for parameter in self.params:
            name = value_name(parameter)
            if parameter.param_type_name == "option":
                parameter.metavar = name
            else:
                # Typer has no setting that leaves an argument's type out.
                parameter.display_type_rich = lambda ctx: None  # type: ignore[attr-defined]


def build_app(only: str | None = None) -> typer.Typer:
    """Load only the named command, or every command if the name is not one."""
    # Rich's help pages are slow to load, and show each flag as if it took a `<bool>`.
    app = typer.Typer(pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(help=DESCRIPTION)(_global_options)
    targets = {name: target for group in COMMANDS.values() for name, target in group.items()}
    for name in [only] if only in targets else targets:
        if name in SUBCOMMANDS:
            group = typer.Typer(callback=load(targets[name]), rich_markup_mode=None)
            for own_name, target in SUBCOMMANDS[name].items():
                group.command(own_name, cls=_PlainHelp)(load(target))
            app.add_typer(group, name=name, no_args_is_help=True)
        else:
            app.command(name, cls=_PlainHelp)(load(targets[name]))
    return app


def _exit_with_version(wanted: bool) -> None:
    if wanted:
        raise typer.Exit(print_version([]))


def _global_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_exit_with_version, help=OPTIONS["--version"])
    ] = False,
) -> None:
    refuse_old_git()
