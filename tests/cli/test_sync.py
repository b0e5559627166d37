import subprocess
import sys
from datetime import UTC, datetime

import pytest

from tests.support.samples import MEMORY, handoff, record, rules_in

TITLE = "Handoff digest 2024-10"


@pytest.fixture
def connect(monkeypatch, tmp_path):
    def connect(forge):
        monkeypatch.chdir(tmp_path)
        for name, value in forge.environment.items():
            monkeypatch.setenv(name, value)

    return connect


def test_a_dry_run_tells_and_a_sync_does(world, connect, onrecord):
    connect(world)
    repo = world.create_repo(files={MEMORY: record()})
    issue, pull = repo.open_issue("Handoff", handoff(session=None)), repo.open_pull({MEMORY: ""})
    told = onrecord("sync", repo.full_name, "--dry-run")
    assert (told.code, "would comment on #1" in told.out, "**Session id**" in told.out) == (
        0,
        True,
        True,
    )
    assert (issue.bot_comment, issue.labels, pull.check) == (None, set(), None)
    assert not (world.folder / "data").exists()

    done = onrecord("sync", repo.full_name, "--format", "json")
    assert (done.code, done.json["failures"], pull.check.conclusion) == (0, [], "failure")
    assert (rules_in(issue.bot_comment), rules_in(pull.bot_comment)) == (
        ["missing-field"],
        ["record-deleted"],
    )


def test_sync_never_changes_visibility(world, connect, onrecord):
    connect(world)
    world.allow_unread_comments()
    repo = world.create_repo(files={MEMORY: record()})
    assert onrecord("sync", repo.full_name).code == 0
    repo.make_public()
    onrecord("sync", repo.full_name)
    assert repo.visibility == "public"


def test_a_digest_is_printed_and_then_posted_once_by_runs_at_the_same_time(
    world, repo, connect, onrecord
):
    connect(world)
    repo.open_issue("Handoff: invoices", handoff()).backdate(datetime(2024, 10, 15, tzinfo=UTC))
    assert "“Handoff: invoices”" in onrecord("digest", repo.full_name, "--today", "2024-11-09").out
    early = onrecord(
        "digest", repo.full_name, "--month", "2024-10", "--post", "--today", "2024-10-31"
    )
    assert (early.code, "has not ended" in early.err, repo.issues(TITLE)) == (1, True, [])

    command = [
        sys.executable,
        "-m",
        "bot",
        "digest",
        repo.full_name,
        "--month",
        "2024-10",
        "--post",
    ]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    printed = {run.communicate()[0].strip() for run in runs}
    [digest] = repo.issues(TITLE)
    assert printed == {digest.url}


def test_a_twin_from_a_run_with_another_database_is_retracted(github, connect, onrecord):
    github.use_token()
    connect(github)
    repo = github.create_repo()
    for _ in range(2):
        repo.open_issue(TITLE, "<!-- onrecord:v1 digest:2024-10 -->\nText.", github.bot, ["digest"])
    repo.open_issue("Handoff", handoff())
    assert onrecord("digest", repo.full_name, "--month", "2024-10", "--post").code == 0
    first, twin, _ = repo.issues()
    assert (first.title, first.is_open, twin.is_open, twin.labels) == (TITLE, True, False, set())


@pytest.mark.parametrize(
    ("settings", "name", "cause"),
    [
        ({}, "a/b", "No credentials"),
        ({"TOKEN": "t"}, "nonsense", "OWNER/NAME"),
        ({"TOKEN": "t", "FORGE": "gitlab"}, "a/b", "ONRECORD_FORGE"),
        ({"APP_ID": "1"}, "a/b", "ONRECORD_PRIVATE_KEY"),
        ({"TOKEN": "t"}, "a/b", "ConnectError"),
    ],
)
def test_what_stops_a_sync_is_one_line(onrecord, monkeypatch, tmp_path, settings, name, cause):
    monkeypatch.chdir(tmp_path)
    for variable, value in settings.items():
        monkeypatch.setenv(f"ONRECORD_{variable}", value)
    outcome = onrecord("sync", name)
    assert (outcome.code, outcome.err.count("\n"), cause in outcome.err) == (2, 1, True), (
        outcome.err
    )
