"""Run a search that has only the usual options without typer, which takes longer than it does."""

import json
import sys
from contextlib import suppress
from datetime import datetime
from getopt import GetoptError, gnu_getopt
from pathlib import Path

from bot.reading.paths import code_paths
from bot.reading.search import search_for_user
from bot.repository.files import is_in_inner_repository, project_root
from bot.search.ranking import Task
from bot.views.results import Results

LIMIT = 5


def run(arguments: list[str]) -> int:
    with suppress(GetoptError):
        pairs, words = gnu_getopt(arguments, "", ["path=", "limit=", "format=", "all"])
        given = {"--limit": str(LIMIT), "--format": "text"} | dict(pairs)
        limit, format = (
            int(given["--limit"]) if given["--limit"].isdecimal() else 0,
            given["--format"],
        )
        if (words or "--path" in given) and limit and format in ("text", "json"):
            root, today = project_root(Path.cwd()), datetime.now().astimezone().date()
            paths = code_paths(root, (it for flag, it in pairs if flag == "--path"), Path.cwd())
            task = Task(" ".join(words), paths, with_past="--all" in given)
            found = search_for_user(root, today, task, limit, public=False)
            # The full command makes sure that these are not saved where they could be pushed.
            if not quotes_another_repository(root, found):
                print_results(found, format)
                return 0
    from bot.cli.app import build_app

    return int(build_app(only="search")(["search", *arguments], prog_name="onrecord"))


def quotes_another_repository(root: Path, found: Results) -> bool:
    private = (it for it in found.results if not it["is_public"])
    return any(it["checkout"] or is_in_inner_repository(root, it["file"]) for it in private)


def print_results(found: Results, format: str) -> None:
    for problem in found.problems:
        print(f"onrecord: {problem}", file=sys.stderr)
    print(json.dumps({"version": 1, **found.as_json()}) if format == "json" else found.as_text())
