import re
import socket
import threading
import time

import pytest

from benchmarks.corpus import memory_files
from bot import scanner
from bot.contract.file_tags import tagged_private
from bot.handoffs import reading
from tests.support.samples import CONFIG, MEMORY, fake_token, handoff, record


def test_handoffs_come_first_and_in_detail(bare_repo, work_on, folder, onrecord):
    issue = work_on(bare_repo).open_issue("Handoff: invoices", handoff())
    for number in range(4):
        issue.comment(f"Remark {number}.")
    commit = folder.commit({MEMORY: record("D-1") + record("Q-1", kind="open-question")})
    out = onrecord("prime").out
    parts = (
        f"From branch `main`, commit {commit[:12]}",
        "not picked up\n  - State: `Invoices are numbered from the sequence.`",
        "  - Uncertainty: `Refunds were not tried.`\n  - Proposal: `Try refunds.`",
        "  - 1 earlier comment: ",
        "`Remark 3.`",
        "· Q-1 · open-question by human",
        "· D-1 · decision by human",
    )
    places = [out.index(part) for part in parts]
    assert places == sorted(places)
    assert tagged_private(out) == ["D-1", "Q-1", f"#{issue.number}"]


def test_the_budget_holds_even_against_questions(folder, onrecord):
    questions = "".join(record(f"X-{n}", "为什么" * 20, kind="open-question") for n in range(200))
    folder.write({**memory_files(50), MEMORY: questions})
    out = onrecord("prime").out
    assert 8_500 < len(out.encode()) <= 9_000
    assert "open questions to fit the budget" in out and "records to fit the budget" in out
    for budget in (1, 100, 1_000):
        assert len(onrecord("prime", "--budget", budget).out) <= budget


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({CONFIG: "layout: [", MEMORY: record("D-1")}, "The defaults were used instead."),
        ({MEMORY: record("D-1") + record("D-2", status="accepted")}, "The memory is damaged"),
        ({MEMORY: record("D-1"), ".oss-oo/memory/a.md": b"\xff"}, "The memory is damaged"),
    ],
)
def test_damage_is_a_line_and_the_rest_is_given(folder, onrecord, files, says):
    folder.write(files)
    primed = onrecord("prime")
    assert primed.code == 0 and says in primed.out and "· D-1 ·" in primed.out


def test_a_forge_that_is_down_or_silent_is_a_line(folder, onrecord, monkeypatch):
    folder.write({MEMORY: record("D-1")})
    monkeypatch.setenv("ONRECORD_TOKEN", "unused")
    down = onrecord("prime", "--repo=acme/app")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        monkeypatch.setenv("ONRECORD_FORGE_URL", f"http://127.0.0.1:{listener.getsockname()[1]}")
        monkeypatch.setattr("bot.agents.prime.FORGE_SECONDS", 0.3)
        silent = onrecord("prime", "--repo=acme/app")
    for primed, cause in ((down, "is out of reach"), (silent, "did not answer in time")):
        assert f"Open handoffs were not read. The forge {cause}" in primed.out
        assert primed.code == 0 and "· D-1 ·" in primed.out and "## Open handoffs" not in primed.out


def test_with_no_forge_nothing_is_wrong(folder, onrecord):
    folder.write({MEMORY: record("D-1")})
    assert "**" not in onrecord("prime").out
    folder.git("remote", "add", "origin", "../elsewhere")
    assert "**" not in onrecord("prime").out


def test_without_an_answer_the_last_one_is_given_with_its_age(github, work_on, folder, onrecord):
    github.use_token()
    repo = work_on(github.create_repo(files={}), github.bot.token)
    repo.open_issue("Handoff", handoff(state="Half done.", uncertainty=fake_token()))
    assert onrecord("prime").out == onrecord("prime").out
    [kept] = folder.root.glob(".git/onrecord-handoffs-*")
    assert kept.stat().st_mode & 0o077 == 0 and fake_token() not in kept.read_text()

    github.faults.fail("error", times=None)
    out = onrecord("prime").out
    assert "Open handoffs are as last read, just now. The forge" in out and "Half done" in out
    assert "Half done" not in onrecord("prime", "--repo=acme/other").out
    kept.write_text("null")
    assert "Open handoffs were not read" in onrecord("prime").out


def test_slow_loading_is_not_blamed_on_the_forge(github, work_on, onrecord, monkeypatch):
    work_on(github.create_repo(files={})).open_issue("Handoff", handoff())
    clock, lost = time.monotonic, []

    def slowly(function):
        def run(*arguments):
            lost.append(4)
            time.sleep(0.15)
            return function(*arguments)

        return run

    monkeypatch.setattr("time.monotonic", lambda: clock() + sum(lost))
    monkeypatch.setattr("bot.agents.prime.FORGE_SECONDS", 3)
    monkeypatch.setattr(reading, "connect", slowly(reading.connect))
    monkeypatch.setattr(scanner, "scan", slowly(scanner.scan))
    out = onrecord("prime").out
    assert len(lost) > 1 and "not picked up" in out and "Open handoffs were" not in out


def test_a_slow_comparison_of_cited_code_is_a_line(folder, onrecord, monkeypatch):
    folder.commit({MEMORY: record("D-1", sources="app.py#run"), "app.py": "def run(): return 1\n"})
    folder.commit({"app.py": "def run(): return 2\n"})
    assert "DRIFTED" in onrecord("prime").out

    may_finish = threading.Event()
    monkeypatch.setattr("bot.repository.drift.Drift.states", lambda *_: may_finish.wait() and {})
    monkeypatch.setattr("bot.agents.prime.FORGE_SECONDS", 0)
    primed = onrecord("prime")
    may_finish.set()
    assert "Cited code was not compared in time" in primed.out
    assert primed.code == 0 and "· D-1 ·" in primed.out


def test_comments_that_were_not_read_do_not_pass_for_none(github, work_on, onrecord):
    github.use_token()
    repo = work_on(github.create_repo(files={}), github.bot.token)
    repo.open_issue("Handoff", handoff()).comment("That is wrong.")
    github.faults.fail("error", "comments")
    out = onrecord("prime").out
    assert "read only in part" in out and "Its comments were not read" in out
    assert "not picked up" not in out


def test_a_record_about_the_whole_project_governs_every_path(folder, onrecord):
    scopes = ("project billing", "repository acme/app", "project billing, path tax/", "component x")
    folder.write({MEMORY: "".join(record(f"D-{n}", scope=each) for n, each in enumerate(scopes))})
    for command in ("prime", "index", "list"):
        assert tagged_private(onrecord(command, "--path=src/a.py").out) == ["D-0", "D-1"]


def test_what_the_task_and_the_branch_concern_is_dropped_last(onrecord, folder):
    old = {"on": "2020-01-01"}
    records = [
        record("D-1", "Redeploy an app with `ship @prod`.", scope="component ops", **old),
        record("D-2", scope="path tax/", **old),
        record("D-3", "Never force a push.", scope="project shop", **old),
        *(record(f"F-{n}", kind="fact", scope="path archive/") for n in range(200)),
    ]
    folder.commit({MEMORY: "".join(records)})
    folder.git("switch", "--quiet", "--create", "work")
    folder.write({"tax/vat.py": ""})
    out = onrecord("prime", "--task", "redeploy an app", "--budget", "2000").out
    closest = out.partition("## Closest to this work")[2].partition("##")[0]
    assert re.findall(r"· (D-\d)", closest) == ["D-1", "D-2"] and "`ship @prod`.”" in closest
    assert "Never force a push" in out and "to fit the budget" in out
