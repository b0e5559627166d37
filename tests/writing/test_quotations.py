"""The words of a private record do not reach a public one, an issue or a public checkout."""

import contextlib

import pytest

from tests.agents.conftest import _own_machine as _own_machine
from tests.agents.conftest import pipe as pipe
from tests.agents.conftest import work_on as work_on
from tests.reading.test_shared import SHARED
from tests.reading.test_shared import cache as cache
from tests.reading.test_shared import handbook as handbook
from tests.support.samples import CONFIG, MEMORY, handoff, record

ADD = ("add", "--kind=fact", "--visibility=public", "--statement")
SECRET_PLAN = "We will leave the vendor in May. Their uptime fell below what the contract promises."


def line_of(onrecord, words):
    return next(line for line in onrecord("index").out.split("\n") if words in line)


def test_a_pasted_line_of_a_shared_memory_is_refused(handbook, folder, onrecord):
    folder.write({CONFIG: f"{SHARED}public: true"})
    pasted = line_of(onrecord, "Deploy on Tuesdays")
    assert "quotes `team:D-1`" in onrecord(*ADD, f"See: {pasted}").err
    folder.write({"body.md": handoff(state=pasted, visibility="public")})
    filed = onrecord("handoff", "new", "--title=Deploys", "--body=body.md")
    assert filed.code == 1 and "quotes `team:D-1`" in filed.err
    assert onrecord(*ADD, line_of(onrecord, "Use UTC")).code == 0


def test_the_forge_makes_a_handoff_public_too(github, work_on, folder, onrecord):
    repo = work_on(github.create_repo("public"))
    body = handoff(state=SECRET_PLAN, visibility="public")
    folder.write({MEMORY: record("D-1", SECRET_PLAN), "body.md": body})
    assert "quotes `D-1`" in onrecord("handoff", "new", "--title=Plan", "--body=body.md").err
    assert repo.issues() == []


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("Note that we will LEAVE the vendor\nin May!", 1),
        ("It is said *their uptime fell below what the contract promises*.", 1),
        ("来年の五月に取引先との契約を終了する。", 1),
        ("The vendor publishes their uptime in May.", 0),
    ],
)
def test_a_passage_counts_however_it_is_spelled(folder, onrecord, statement, code):
    japanese = record("D-2", "来年の五月に取引先との契約を終了する。理由は別にある。")
    folder.write({MEMORY: record("D-1", SECRET_PLAN) + japanese})
    assert onrecord(*ADD, statement).code == code


def test_a_public_successor_may_restate_its_record(folder, onrecord):
    folder.write({MEMORY: record("D-1", SECRET_PLAN)})
    assert onrecord(*ADD, SECRET_PLAN, "--supersedes=D-1").code == 0


@pytest.mark.parametrize("command", [["index"], ["list"], ["prime"], ["show", "team:D-1"]])
def test_the_shell_cannot_save_them_in_a_public_checkout(handbook, folder, onrecord, command):
    def saved_as(name):
        with (folder.root / name).open("w") as file, contextlib.redirect_stdout(file):
            code = onrecord(*command).code
        return code, "Tuesdays" in (folder.root / name).read_text()

    assert saved_as("view.md") == (0, True)
    folder.write({CONFIG: f"{SHARED}public: true", ".gitignore": "ignored.md"})
    assert saved_as("view.md") == (1, False)
    assert saved_as("ignored.md") == (0, True) == saved_as("../outside.md")


def test_a_line_pasted_into_a_memory_file_cannot_be_committed(handbook, folder, onrecord):
    public = record("D-5", visibility="public")
    folder.commit({CONFIG: f"{SHARED}public: true", MEMORY: public})
    folder.write({MEMORY: public + line_of(onrecord, "Deploy on Tuesdays")})
    folder.git("add", "--all")
    stopped = onrecord("pre-commit")
    assert stopped.code == 1 and "`D-5` quotes `team:D-1`" in stopped.out
    # What is in the history already does not stop every later commit.
    folder.commit({})
    assert onrecord("pre-commit", MEMORY).code == 0


def test_a_private_records_uncertainty_is_private_too(folder, onrecord):
    doubts = record("D-1", uncertainty=SECRET_PLAN) + record("D-2", uncertainty="Not yet measured.")
    folder.write({MEMORY: doubts})
    assert "quotes `D-1`" in onrecord(*ADD, SECRET_PLAN).err
    assert onrecord(*ADD, "Not yet measured.").code == 0


def test_a_public_question_may_not_restate_what_it_disputes(folder, onrecord):
    folder.write({MEMORY: record("D-1", SECRET_PLAN) + record("D-2")})
    asked = onrecord("dispute", "D-1", "D-2", "--visibility=public", "--statement", SECRET_PLAN)
    assert "quotes `D-1`" in asked.err
