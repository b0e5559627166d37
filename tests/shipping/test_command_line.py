import os
import subprocess
import sys
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("command", ["init", "pre-commit"])
def test_a_local_command_loads_no_library_of_the_server_or_the_forges(tmp_path, command):
    script = (
        "import atexit, sys; from bot.cli import main;"
        "atexit.register(lambda: print(*sys.modules)); main()"
    )
    loaded = set(run(sys.executable, "-c", script, command, folder=tmp_path).split())
    assert "typer" in loaded
    assert not loaded & {"dbos", "githubkit", "httpx", "sqlalchemy", "starlette", "uvicorn"}
