import re
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from bot import resource
from tests.support.runner import CHECK_RUNS, READ_ONLY, Runner
from tests.support.samples import CONFIG, MEMORY, handoff, record, rules_in

REWRITTEN = {MEMORY: record(statement="Something else.")}


@pytest.fixture
def repo(github):
    return github.create_repo(files={MEMORY: record()})


@pytest.fixture
def runner(github, repo, tmp_path):
    return Runner(github, repo, tmp_path / "runner")


def test_no_expression_reaches_a_shell_line_and_every_package_is_pinned():
    steps = yaml.safe_load(resource("action.yml").read_text())["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    wanted = re.findall(r"^[\w-]+", resource("action-requirements.txt").read_text(), re.M)
    pinned = re.findall(r"^(\S+)==", resource("constraints.txt").read_text(), re.M)
    assert {"uv", *wanted} <= set(pinned)


def test_a_handoff_and_the_digest_are_answered_once(github, repo, runner):
    issue = repo.open_issue("Handoff: $(touch ran)", handoff(uncertainty=None))
    issue.backdate(datetime.now(UTC).replace(day=1) - timedelta(days=5))
    assert runner.run("issues").code == 0
    assert rules_in(issue.bot_comment) == ["missing-uncertainty"]
    assert not (runner.folder / "ran").exists()
    assert "POST ~/issues" in runner.writes("schedule", {})
    assert runner.writes("schedule", {}) == []
    assert [each.title[:14] for each in repo.issues()[1:]] == ["Handoff digest"]


def test_a_forks_pull_request_gets_its_verdict_from_the_job(repo, runner):
    pull = repo.open_pull(REWRITTEN, fork=True)
    outcome = runner.run("pull_request", **READ_ONLY)
    assert (outcome.code, pull.check, pull.comments) == (1, None, [])
    assert re.search(
        rf"^::error file={MEMORY},line=\d+,title=record-rewritten::", outcome.out, re.M
    )
    assert "record-rewritten" in runner.summary.read_text()
    # A new title must not turn the job green.
    pull.edit(title="Another title", by=repo.world.reader)
    stale = runner.latest("pull_request")
    assert runner.run("pull_request", stale, **READ_ONLY).code == 1

    pull.push(
        {MEMORY: record(), ".oss-oo/memory/a,b\n::error::x.md": record("D-32", uncertainty=None)}
    )
    outcome = runner.run("pull_request", **READ_ONLY)
    assert outcome.code == 0
    assert [line.split()[0] for line in outcome.out.splitlines()] == ["::warning"] * 2
    assert runner.run("pull_request", stale, **READ_ONLY).code == 2


def test_a_forks_job_fails_although_the_daily_run_has_written_the_same_check(repo, runner):
    repo.open_pull(REWRITTEN, fork=True)
    event = runner.latest("pull_request")
    runner.writes("schedule", {}, **CHECK_RUNS)
    assert runner.run("pull_request", event, **READ_ONLY, checks="read").code == 1


@pytest.mark.parametrize("permissions", [{}, CHECK_RUNS], ids=["status", "check run"])
def test_the_daily_run_skips_what_an_earlier_run_has_checked(github, repo, runner, permissions):
    repo.open_pull({MEMORY: record() + record("D-32")})
    repo.open_pull({"a.py": "pass\n"})
    for compares in (2, 0):
        with github.counting() as calls:
            runner.writes("schedule", {}, **permissions)
        assert len({call.path for call in calls if "/compare/" in call.path}) == compares


def test_a_token_that_cannot_read_or_a_sweep_that_cannot_write_is_no_pass(repo, runner):
    repo.open_pull({MEMORY: record() + record("D-32")})
    assert runner.run("pull_request", contents="none").code == 2
    outcome = runner.run("schedule", {}, checks="read")
    assert (outcome.code, "`checks: write`" in outcome.out) == (2, True)
    outcome = runner.run("schedule", {}, statuses="read")
    assert (outcome.code, "`statuses: write`" in outcome.out) == (2, True)
    assert "holds no issues event" in runner.run("issues", {}).err


def test_an_id_is_taken_on_both_and_a_merge_fails_the_other(repo, runner):
    first, second = (
        repo.open_pull({f".oss-oo/memory/{name}.md": record("D-40", f"By {name}.")})
        for name in ("one", "two")
    )
    assert runner.run("pull_request").code == 0
    assert [rules_in(each.bot_comment) for each in (first, second)] == [["id-taken"]] * 2
    assert runner.writes("schedule", {}) == []
    first.merge()
    assert runner.run("push").code == 0
    assert (second.check.conclusion, rules_in(second.bot_comment)) == ("failure", ["duplicate-id"])


def test_an_acceptance_holds_in_the_queue_and_old_commands_do_not_run_again(github, repo, runner):
    pull = repo.open_pull(REWRITTEN)
    outcome = runner.run("pull_request")
    assert (outcome.code, pull.check.conclusion, "file=" in outcome.out) == (0, "failure", True)
    pull.comment(re.search(r"/onrecord accept \w+", pull.bot_comment)[0] + " it was a typo")
    assert runner.run("issue_comment").code == 0
    assert pull.check.conclusion == "success"
    assert runner.writes("schedule", {}) == []
    pull.comment("/onrecord recheck", by=github.reader)
    assert runner.writes("issue_comment") == []

    group = github.enqueue(pull)
    assert runner.run("merge_group").code == 0
    assert repo.check(group.head).conclusion == "success"
    github.run_queue(repo)
    assert runner.writes("push") == []


def test_a_flip_is_reported_once_without_detail_and_fails_the_run(repo, runner):
    repo.make_public()
    event = runner.latest("public")
    outcomes = [runner.run("public", event) for _ in range(2)]
    assert [outcome.code for outcome in outcomes] == [1, 1]
    assert runner.writes("schedule", {}) == []
    (report,) = repo.issues("Publication audit")
    assert (repo.visibility, report.comments) == ("public", [])
    assert "D-31" not in report.body + outcomes[0].out + outcomes[0].err


def test_a_clear_repository_goes_public_in_silence(github, tmp_path):
    repo = github.create_repo(files={MEMORY: record(visibility="public")})
    runner = Runner(github, repo, tmp_path / "runner")
    repo.make_public()
    assert runner.writes("public") == []


def test_drift_reviews_and_the_dashboard_need_no_database(github, repo, runner):
    config = (
        f"dashboard: {{enabled: true}}\nidentities: {{{github.writer.login}: {{kind: agent}}}}\n"
    )
    memory = record() + record("D-32", sources="src/a.py:1")
    repo.push({CONFIG: config, MEMORY: memory, "src/a.py": "cap = 5\n"})
    signed = record("D-33", author=f"{github.owner.login} (human)", scope="path src/")
    pull = repo.open_pull({"src/a.py": "cap = 6\n", MEMORY: memory + signed})
    assert runner.run("pull_request").code == 0
    assert rules_in(pull.bot_comment) == ["evidence-changed", "author-mismatch"]
    pull.approve(by=github.owner)
    assert runner.run("pull_request_review").code == 0
    assert rules_in(pull.bot_comment) == ["evidence-changed"]

    repo.push({"src/a.py": "cap = 7\n"})
    assert runner.run("push").code == 0
    [dashboard] = repo.issues("Memory dashboard")
    assert "`src/a.py:1` changed" in dashboard.body
    assert runner.writes("schedule", {}) == []


def test_the_daily_run_checks_what_a_lost_run_left_unchecked(repo, runner):
    pull = repo.open_pull({MEMORY: record() + record("D-32")})
    assert runner.writes("pull_request") == [f"POST ~/statuses/{pull.head}"]
    pull.push(REWRITTEN)
    runner.writes("schedule", {})
    assert pull.check.conclusion == "failure"
    pull.comment(re.search(r"/onrecord accept \w+", pull.bot_comment)[0] + " it was a typo")
    runner.writes("schedule", {})
    assert pull.check.conclusion == "success"


def test_the_daily_run_checks_a_pull_request_with_a_merge_conflict(repo, runner):
    # GitHub starts no `pull_request` workflow for it.
    pull = repo.open_pull(REWRITTEN | {"a.py": "one\n"})
    repo.push({"a.py": "two\n"})
    assert not pull.merge()
    runner.writes("schedule", {})
    assert (pull.check.conclusion, "record-rewritten" in pull.bot_comment) == ("failure", True)


@pytest.mark.parametrize(("visibility", "state"), [("public", "failure"), ("private", "success")])
def test_it_follows_an_owners_config_that_is_public(github, repo, runner, visibility, state):
    github.create_repo(visibility, {CONFIG: "strict: true"}, name=".github")
    pull = repo.open_pull({MEMORY: record() + record("D-32", uncertainty=None)})
    assert (runner.run("pull_request").code, pull.check.conclusion) == (0, state)
    assert rules_in(pull.bot_comment) == ["missing-uncertainty"]
