"""The workflow that `init` writes and the Action's steps, under act."""

import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.act import ACTION, Act
from tests.support.samples import CONFIG, MEMORY, handoff, record, rules_in

REWRITTEN = {MEMORY: record(statement="Something else.")}
# On a self-hosted runner, setup-python's Python may find its library only by this variable.
PYTHON = """#!/bin/sh
[ "$LD_LIBRARY_PATH" = "{library}:/own" ] && exec "{python}" "$@"
"""


@pytest.fixture
def repo(github):
    return github.create_repo(files={MEMORY: record()})


@pytest.fixture
def runner(github, repo, tmp_path, onrecord, monkeypatch):
    python = tmp_path / "x64/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(PYTHON.format(library=tmp_path / "x64/lib", python=sys.executable))
    python.chmod(0o755)
    act = Act(github, repo, tmp_path, PYTHON_PATH=python, LD_LIBRARY_PATH="/own")
    act.warm_up()
    monkeypatch.chdir(act.clone)
    assert onrecord("init", "--action", ACTION).code == 0
    return act


def accept(pull):
    pull.comment(re.search(r"/onrecord accept \w+", pull.bot_comment)[0] + " it was a typo")


def test_the_status_carries_the_verdict_and_a_warm_run_installs_nothing(github, repo, runner):
    repo.require_check()
    pull = repo.open_pull(REWRITTEN)
    run = runner.run("pull_request")
    assert (run.code, run.has_job, run.has_installed) == (0, True, False), run.log
    assert f"::error file={MEMORY}" in run.log
    assert (pull.check.conclusion, github.state(repo).check_runs) == ("failure", [])
    assert not pull.merge()
    accept(pull)
    assert runner.run("issue_comment").code == 0
    assert pull.merge()

    # With no index in reach, the installation that a new pin asks for fails.
    with (runner.action / "constraints.txt").open("a") as pins:
        pins.write("another==1.0\n")
    runner.variables |= {"PIP_NO_INDEX": "1", "PIP_CONFIG_FILE": "/dev/null"}
    run = runner.run("schedule", {})
    assert (run.code, run.has_installed, "Run onrecord" in run.log) == (1, True, False), run.log


def test_the_released_workflow_still_satisfies_the_required_check(github, repo, runner):
    shutil.copy(Path(__file__).with_name("released_workflow.yml"), runner.workflow)
    repo.require_check()
    pull = repo.open_pull(REWRITTEN)
    assert runner.run("pull_request").code == 0
    assert (pull.check.conclusion, github.state(repo).statuses) == ("failure", [])
    accept(pull)
    assert runner.run("issue_comment").code == 0
    assert pull.merge()


def test_on_a_fork_the_job_is_the_check(repo, runner):
    pull = repo.open_pull(REWRITTEN, fork=True)
    run = runner.run("pull_request", is_read_only=True)
    assert (run.code, pull.check, "title=record-rewritten" in run.log) == (1, None, True), run.log
    assert re.search(r"^\[onrecord/onrecord *\]", run.log, re.MULTILINE)


def test_the_listed_packages_are_enough_for_every_job(repo, runner):
    issue = repo.open_issue("Handoff: $(touch ran)", handoff(uncertainty=None))
    assert runner.run("issues").code == 0
    assert rules_in(issue.bot_comment) == ["missing-uncertainty"]
    issue.comment("Thanks.")
    assert not runner.run("issue_comment").has_job

    memory = record() + record("D-32", sources="src/a.py:1, README.md:1")
    repo.push({MEMORY: memory, "src/a.py": "cap = 5\n", "README.md": "# A\n"})
    repo.push({CONFIG: "dashboard: {enabled: true}", "src/a.py": "cap = 6\n", "README.md": "# B\n"})
    run = runner.run("push")
    assert run.code == 0, run.log
    assert "`src/a.py:1`" in repo.issues("Memory dashboard")[0].body

    repo.make_public()
    run = runner.run("public")
    assert (run.code, "has gone public" in run.log) == (1, True), run.log
    assert len(repo.issues("Publication audit")) == 1
