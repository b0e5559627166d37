import os
import subprocess
import sys
from io import FileIO

import pytest

from tests.support.samples import MEMORY, record

pytestmark = pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")


@pytest.fixture
def at_a_terminal(folder):
    """Gives the exit code, and what the terminal showed."""
    folder.git("config", "user.name", "Mira")

    def run(arguments, *answers):
        ours, theirs = os.openpty()
        with FileIO(ours, "r+") as keyboard, FileIO(theirs) as terminal:
            # One question too many meets the end of the input.
            keyboard.write("".join(f"{answer}\n" for answer in answers).encode() + b"\x04")
            command = [sys.executable, "-m", "bot", *arguments.split()]
            done = subprocess.run(command, stdin=terminal, stderr=terminal, timeout=60)
            return done.returncode, keyboard.read(4096).decode()

    return run


@pytest.fixture
def shown(onrecord):
    return lambda id: onrecord("show", id, "--format=json").json["record"]


def test_a_terminal_is_asked_for_what_is_missing(at_a_terminal, shown):
    answers = ("rule", "fact", "It is slow.", "human", "PR 4", "src/", "only one run")
    assert at_a_terminal("add", *answers)[0] == 0
    added = shown("F-1")
    assert (added["author"], added["uncertainty"]) == ("Mira (human)", "only one run")
    assert added["complete"]


def test_it_is_not_asked_for_what_the_old_record_gives(folder, at_a_terminal, shown):
    folder.write({MEMORY: record("D-1")})
    assert at_a_terminal("supersede D-1", "Use a queue.", "human", "PR 4", "one run")[0] == 0
    assert (shown("D-2")["scope"], shown("D-2")["complete"]) == (shown("D-1")["scope"], True)


def test_it_is_asked_for_what_the_old_record_cannot_give(folder, at_a_terminal, shown):
    folder.write({MEMORY: record("Q-1", kind="open-question", scope=None)})
    answers = ("fact", "It is slow.", "human", "PR 4", "src/", "one run")
    assert at_a_terminal("supersede Q-1", *answers)[0] == 0
    assert (shown("F-1")["scope"], shown("F-1")["complete"]) == (["path src/"], True)


@pytest.mark.parametrize("command", ["supersede D-9", "dispute D-1 D-9", "withdraw D-9"])
def test_a_mistyped_id_is_refused_before_any_question(folder, at_a_terminal, command):
    folder.write({MEMORY: record("D-1")})
    code, screen = at_a_terminal(command)
    assert (code, screen.strip()) == (1, "onrecord: refused. No record has the id `D-9`.")
