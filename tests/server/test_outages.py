"""A real server on the fake GitHub, and what happens to one that is left alone."""

import re
import resource
import shutil
import sys
from contextlib import closing

import pytest

from bot import resource as resource_path
from bot.store.key_value import Store
from tests.server.samples import MEMORY, PRIVATE, handoff, last_month, record
from tests.support.waiting import at_least, contains, equals, eventually

INCOMPLETE = handoff(uncertainty=None)
POSTING = r"POST ~/issues/\d+/comments"


@pytest.fixture
def repo(github):
    return github.create_repo(files={MEMORY: record()})


def altered(statement):
    """`onrecord`, after one change to it."""
    return [sys.executable, "-c", f"{statement}\nfrom bot.cli import main\nmain()"]


def stall_on_comment(github, repo, seconds):
    """Returns an issue whose comment is written, while the bot still waits for the answer."""
    github.faults.stall_seconds = seconds
    github.faults.fail("timeout_after", POSTING)
    issue = repo.open_issue("Handoff: invoices", INCOMPLETE)
    eventually(lambda: issue.bot_comments, "the comment")
    return issue


def without_sweeps(github):
    """What gets done after this was stored, and not found afresh."""
    github.faults.fail("error", "GET /app/installations$", times=None)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_answers_503_and_the_bot_goes_on_once_there_is_room(github, repo, serve):
    server = serve(github, sweep_minutes=0.03)
    running = stall_on_comment(github, repo, 3)
    _, most = before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, most))

    sent = len(github.hooks.attempts)
    issue = repo.open_issue("Handoff: refunds", INCOMPLETE)
    repo.make_public()
    github.deliveries()
    assert {attempt.status_code for attempt in github.hooks.attempts[sent:]} == {503}
    assert server.http.get("/readyz").status_code == 503
    assert server.metric("deliveries_total", outcome="not_stored") >= 2
    eventually(lambda: server.metric("chore_failures_total", chore="sweep"), until=at_least(2))

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)
    eventually(lambda: repo.visibility, until=equals("private"))
    eventually(lambda: issue.labels, until=contains("handoff:incomplete"))
    server.settle(github)
    assert server.http.get("/readyz").status_code == 200
    assert issue.bot_comment == running.bot_comment
    github.allow_unread_comments()


def test_sigterm_lets_a_short_job_finish(github, repo, serve):
    server = serve(github)
    github.faults.stall_seconds = 2
    github.faults.fail("timeout", POSTING)
    issue = repo.open_issue("Handoff: invoices", INCOMPLETE)
    eventually(lambda: github.calls, until=lambda calls: any(call.fault for call in calls))

    assert server.stop() == 0

    assert server.logged("job failed", job="handoff")
    without_sweeps(github)
    server.start().settle(github)
    assert "Open uncertainty" in issue.bot_comment


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_a_job_that_is_cut_short_is_finished_by_the_next_release(github, repo, serve, end):
    server = serve(github)
    issue = stall_on_comment(github, repo, 60)
    github.deliveries()
    (opened,) = (each for each in github.hooks.attempts if each.action == "opened")

    getattr(server, end)()
    assert not server.logged("job done", job="handoff")

    # Unless its version is pinned, dbos runs no job that other code stored.
    later = server.folder / "later"
    shutil.copytree(resource_path("bot"), later / "bot")
    shutil.copytree(resource_path("templates"), later / "templates")
    queue = later / "bot/server/queue.py"
    line = "def workflow(stored: object) -> str:\n"
    assert line in queue.read_text()
    queue.write_text(
        queue.read_text().replace(line, f"{line}{' ' * 12}print('later', flush=True)\n")
    )
    server.environment["PYTHONPATH"] = later
    without_sweeps(github)
    server.start().settle(github)
    assert "later\n" in server.log
    assert server.logged("job done", job="handoff", delivery=opened.guid)
    assert "Open uncertainty" in issue.bot_comment
    assert "handoff:incomplete" in issue.labels


def test_a_job_that_always_fails_is_given_up_counted_and_logged_without_its_text(
    github, repo, serve
):
    bug = """
from bot.jobs import runner
runner.BACKOFF = (0, 0)
fail = lambda context, job: int(context.api.issue(job.number).title)
from dataclasses import replace
runner.JOB_TYPES["pull"] = replace(runner.JOB_TYPES["pull"], run=fail)
"""
    server = serve(github, program=altered(bug))
    repo.open_pull({"notes.txt": "text\n"}, title=PRIVATE)
    issue = repo.open_issue("Handoff: invoices", INCOMPLETE)
    server.settle(github)

    assert "Open uncertainty" in issue.bot_comment
    assert server.metric("jobs_total", kind="pull", outcome="given_up") == 1
    (entry,) = server.logged("job given up", job="pull", tries=3)
    assert entry["error"].startswith("ValueError at __main__:4, from bot.jobs.runner:")
    kept = b"".join(file.read_bytes() for file in github.settings.data_dir.glob("onrecord.db*"))
    assert PRIVATE.encode() not in kept + server.log.encode()


def test_finished_jobs_are_pruned_on_schedule(github, repo, serve):
    server = serve(
        github, program=altered("from bot.server import runtime\nruntime.PRUNE_SECONDS = 1")
    )
    assert server.metric("jobs_total", outcome="done") >= 2
    server.await_round("prune")
    with closing(Store(github.settings)) as store, store.engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT * FROM workflow_status").all() == []


def test_a_deleted_database_is_rebuilt_and_nothing_is_said_again(github, repo, serve):
    repo.open_issue("Handoff: last month", handoff()).backdate(last_month())
    server = serve(github)
    issue = repo.open_issue("Handoff: invoices", INCOMPLETE)
    pull = repo.open_pull({MEMORY: record(claim="is off")})
    server.settle(github)
    said = issue.bot_comment, pull.bot_comment, pull.check
    server.stop()
    shutil.rmtree(github.settings.data_dir)

    with github.counting() as calls:
        server.start().await_round("sweep", since=server.started_at)
        server.settle(github)

    assert server.metric("jobs_total", kind="pull", outcome="done") >= 1
    assert [str(call) for call in calls if call.is_write and "/hook/" not in call.path] == []
    assert (issue.bot_comment, pull.bot_comment, pull.check) == said
    repo.make_public()
    server.settle(github)
    assert repo.visibility == "private"
    github.allow_unread_comments()


def test_a_repository_that_moves_or_is_lost_causes_no_endless_retries(github, serve):
    github.new_organisation("elsewhere")
    github.organisation, home = "leaving", github.installation
    github.installation = github.new_organisation("leaving")
    uninstalled = github.create_repo(files={MEMORY: record()}, name="uninstalled")
    github.organisation = "acme"
    names = ("renamed", "transferred", "archived", "removed", "deleted")
    repos = {name: github.create_repo(files={MEMORY: record()}, name=name) for name in names}
    server = serve(github)

    # Each job is queued for a repository as it no longer is.
    github.hooks.hold()
    issues = {name: repo.open_issue("Handoff: a", INCOMPLETE) for name, repo in repos.items()}
    uninstalled.open_issue("Handoff: a", INCOMPLETE)
    github.uninstall()
    github.installation = home
    repos["renamed"].rename("another-name")
    github.transfer(repos["transferred"], "elsewhere")
    repos["archived"].archive()
    repos["removed"].remove_bot()
    repos["deleted"].delete()
    github.hooks.release()
    server.settle(github)

    assert server.metric("jobs_total") == server.metric("jobs_total", outcome="done")
    has_comment = {name for name in names[:-1] if issues[name].bot_comment}
    assert has_comment == {"renamed", "transferred"}
    with closing(Store(github.settings)) as store:
        assert store.for_every_repo("repository").keys() == {repos[name].id for name in names[:3]}


@pytest.mark.parametrize("fault", ["secondary_limit", "forbidden"])
def test_one_installation_in_trouble_stops_nobody_elses_sweep_or_poll(github, repo, serve, fault):
    github.organisation, troubled = "elsewhere", github.installation
    github.new_organisation("elsewhere")
    other = github.create_repo(files={MEMORY: record()})
    server = serve(github, poll_seconds=0.5, sweep_minutes=0.05)
    github.faults.wait_seconds = 3600
    github.faults.fail(fault, times=None, installation=troubled.id)
    github.faults.fail("forbidden", "/app/hook/deliveries", times=None)

    with github.hooks.dropped():
        issue = other.open_issue("Handoff: invoices", INCOMPLETE)
    eventually(lambda: issue.bot_comment, "the sweep")
    server.await_round("sweep")
    server.kill()
    server.configure(sweep_minutes=60)
    server.start().await_round("sweep", since=server.started_at)
    eventually(lambda: server.logged("chore failed", chore="poll"))
    with github.hooks.dropped():
        other.make_public()
    eventually(lambda: other.visibility, "the poll", until=equals("private"))

    with closing(Store(github.settings)) as store:
        assert repo.id in store.for_every_repo("repository")
    github.allow_unread_comments()


def test_what_happened_during_downtime_is_picked_up(github, repo, serve):
    queued = github.create_repo(files={MEMORY: record()})
    pull = queued.open_pull({"notes.txt": "text\n"})
    server = serve(github)
    server.kill()
    # No sweep can find a merge group: only its webhook names it.
    group = github.enqueue(pull)
    repo.make_public()
    github.deliveries()
    assert github.hooks.attempts[-1].status_code == 0

    server.start()

    assert eventually(lambda: queued.check(group.head)).conclusion == "success"
    server.settle(github)
    assert repo.visibility == "private"
    assert server.metric("reverts_total", result="accepted") == 1
    github.allow_unread_comments()


def test_the_metrics_show_a_repository_that_stays_exposed(github, repo, serve):
    server = serve(github)
    github.refuse_reverts(repo)
    repo.make_public()
    eventually(lambda: server.metric("repositories_exposed"), until=equals(1))
    assert server.metric("reverts_total", result="accepted") == 0
    assert server.metric("forge_calls_total", method="PATCH", status="422") >= 1
    assert 4000 < server.metric("rate_limit_left") < 5000
    alerts = re.findall(r"\bonrecord_[a-z_]+", resource_path("docs/operations.md").read_text())
    assert alerts and set(alerts) <= {sample.name for sample in server.metrics()}
    assert {"outcome": "unknown"} in [sample.labels for sample in server.metrics()]

    repo.make_private()
    eventually(lambda: server.metric("repositories_exposed"), until=equals(0))
    github.allow_unread_comments()
