import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from bot.cli import COMMANDS, SUBCOMMANDS, WITHOUT_TYPER
from bot.cli.app import build_app

BIN = Path(sys.executable).parent


def run(*command, folder):
    environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_bash_completes_commands_and_options(tmp_path):
    script = """
        eval "$(onrecord --show-completion)"
        function=$(complete -p onrecord | sed -E 's/.*-F ([^ ]+).*/\\1/')
        COMP_WORDS=(onrecord check-h) COMP_CWORD=1; $function onrecord; echo "${COMPREPLY[@]}"
        COMP_WORDS=(onrecord doctor --cr) COMP_CWORD=2; $function onrecord; echo "${COMPREPLY[@]}"
    """
    assert run("bash", "-c", script, folder=tmp_path) == "check-handoff\n--create-webhook\n"


def loaded_by(command, folder):
    script = (
        "import atexit, sys; from bot.cli import main;"
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    return set(run(sys.executable, "-c", script, command, folder=folder).splitlines()[-1].split())


@pytest.mark.parametrize("command", [name for name in WITHOUT_TYPER if name != "search"])
def test_a_quick_command_loads_neither_typer_nor_pydantic(tmp_path, command):
    loaded = loaded_by(command, tmp_path)
    assert "bot.cli" in loaded
    assert not loaded & {"typer", "rich", "pydantic"}


def test_the_help_lists_what_typer_knows(onrecord, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    page = onrecord("--help")
    rows = dict(re.findall(r"^  ([a-z-]+)  +(.+)", page.out, re.MULTILINE))
    group = typer.main.get_command(build_app())
    assert rows.keys() == {*group.commands, "--help", *(each.opts[0] for each in group.params)}
    for name, command in group.commands.items():
        assert rows[name] == " ".join(command.help.partition("\n\n")[0].split())
    assert (page.code, onrecord().code, onrecord().out) == (0, 2, page.out)


def test_a_flag_is_shown_without_a_value(onrecord):
    assert re.search(r"^  --strict +Gaps are errors", onrecord("check", "--help").out, re.MULTILINE)


def test_no_help_page_shows_a_python_type(onrecord):
    commands = [[name] for group in COMMANDS.values() for name in group]
    commands += ([name, own] for name, group in SUBCOMMANDS.items() for own in group)
    pages = "".join(onrecord(*command, "--help").out for command in commands)
    assert "--kind KIND" in pages and "--format text|json" in pages
    assert re.findall(r"<[a-zA-Z][^<>]*>", pages) == []


def test_a_misspelt_command_gets_a_suggestion(onrecord):
    done = onrecord("chek")
    assert done.code == 2 and "'check'" in done.err


@pytest.mark.parametrize("command", ["init", "pre-commit"])
def test_a_local_command_loads_no_library_of_the_server_or_the_forges(tmp_path, command):
    loaded = loaded_by(command, tmp_path)
    assert "typer" in loaded
    assert not loaded & {"dbos", "githubkit", "httpx", "sqlalchemy", "starlette", "uvicorn"}
