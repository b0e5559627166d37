"""Define `onrecord search`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import Format, FormatOption, TodayOption, today_or
from bot.cli.plain_search import LIMIT, print_results, quotes_another_repository
from bot.cli.problems import refusing
from bot.cli.saved_output import refuse_publishing
from bot.reading.load import changed_paths
from bot.reading.paths import code_paths
from bot.reading.search import search_for_user
from bot.reading.shared import all_snapshots
from bot.repository.checkout import Checkout
from bot.repository.files import project_root
from bot.search.ranking import Task


def search(
    words: Annotated[
        list[str] | None, typer.Argument(help="The task in plain words, or a record's id.")
    ] = None,
    path: Annotated[
        list[str] | None,
        typer.Option("--path", metavar="FILE", help="A file or folder that the task concerns."),
    ] = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Take the paths that have changed since this branch."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="Show this many.")] = LIMIT,
    all: Annotated[bool, typer.Option("--all", help="Include superseded and withdrawn.")] = False,
    public: Annotated[
        bool, typer.Option("--public", help="Search as if no private record existed.")
    ] = False,
    format: FormatOption = Format.TEXT,
    today: TodayOption = None,
) -> None:
    """Find the records that matter for a task or a file, best first."""
    if words is None and path is None and base is None:
        raise typer.BadParameter("Give the task in words, a --path or a --base.")
    root = project_root(Path.cwd())
    paths = code_paths(root, path or (), Path.cwd())
    paths += [] if base is None else changed_paths(Checkout(root), base)
    task = Task(" ".join(words or ()), paths, with_past=all, is_from_branch=not path)
    with refusing(format):
        found = search_for_user(root, today_or(today), task, limit, public=public)
        if quotes_another_repository(root, found):
            refuse_publishing(Checkout(root), all_snapshots(Checkout(root), today_or(today)))
    print_results(found, format)
