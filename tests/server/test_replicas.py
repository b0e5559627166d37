"""Two real servers on one real PostgreSQL."""

import subprocess
import time
from collections import Counter

import pytest

from tests.server.samples import MEMORY, PRIVATE, handoff, record
from tests.support import tools
from tests.support.postgres import running_postgres
from tests.support.waiting import contains, equals, eventually

INCOMPLETE = handoff(uncertainty=None)


@pytest.fixture
def repo(github):
    github.allow_unread_comments()
    return github.create_repo(files={MEMORY: record()})


def test_replicas_share_everything_and_one_finishes_for_the_dead(github, repo, servers, postgres):
    shared = {"database_url": postgres.new_database(), "poll_seconds": 0.5, "sweep_minutes": 60}
    replicas = [
        servers(github.environment, data_dir=github.folder / name, **shared).spawn()
        for name in ("one", "two")
    ]
    for replica in replicas:
        replica.await_start()
    github.send_webhooks_to(f"{replicas[0].url}/webhook")
    replicas[0].await_round("sweep", since=0)

    # Only the first gets webhooks, and both work.
    github.hooks.hold()
    issues = [repo.open_issue(f"Handoff: {PRIVATE}", INCOMPLETE) for _ in range(40)]
    github.hooks.release()
    replicas[0].settle(github)
    assert all(issue.bot_comment for issue in issues)
    assert all(replica.logged("job done", job="handoff") for replica in replicas)

    # Between them they poll no more often than one would.
    with github.counting() as calls:
        started = time.time()
        for _ in range(6):
            replicas[0].await_round("poll")
    most = max(Counter(map(str, calls)).values())
    assert 6 <= most <= (time.time() - started) / 0.5 + 2

    # Whichever writes this comment waits for the answer until it is killed.
    github.faults.stall_seconds = 60
    github.faults.fail("timeout_after", r"POST ~/issues/\d+/comments")
    issue = repo.open_issue("Handoff: refunds", INCOMPLETE)
    eventually(lambda: issue.bot_comments)
    (doomed,) = (each for each in replicas if each.metric("jobs_running", kind="handoff"))
    (survivor,) = (each for each in replicas if each is not doomed)
    doomed.kill()
    github.send_webhooks_to(f"{survivor.url}/webhook")

    eventually(lambda: issue.labels, "the dead replica's job", until=contains("handoff:incomplete"))
    assert survivor.logged("jobs taken over")
    assert "Open uncertainty" in issue.bot_comment
    with github.hooks.dropped():
        repo.make_public()
    eventually(lambda: repo.visibility, "the survivor's poll", until=equals("private"))

    survivor.settle(github)
    dump = subprocess.run(
        [tools.postgres_bin() / "pg_dump", shared["database_url"]], capture_output=True, check=True
    ).stdout
    assert b"handoff" in dump
    assert PRIVATE.encode() not in dump
    assert b"ghs_" not in dump


def test_a_lost_database_answers_503_and_the_bot_goes_on_when_it_is_back(github, repo, serve):
    with running_postgres() as postgres:
        server = serve(github, database_url=postgres.new_database())
        postgres.stop()

        sent = len(github.hooks.attempts)
        repo.open_issue("Handoff: invoices", INCOMPLETE)
        repo.make_public()
        github.deliveries()
        refused = github.hooks.attempts[sent:]
        assert {attempt.status_code for attempt in refused} == {503}
        assert server.http.get("/healthz").status_code == 200
        assert server.http.get("/readyz").status_code == 503
        assert server.metric("up") == 0
        assert "onrecord_repositories_exposed" not in server.http.get("/metrics").text

        postgres.start()
        for attempt in refused:
            github.hooks.redeliver(attempt)
        eventually(lambda: repo.visibility, until=equals("private"))
        eventually(lambda: repo.issues()[0].bot_comment)

        postgres.stop()
        assert server.stop() == 0


def test_sigterm_does_not_wait_for_a_flip_that_cannot_be_stored(github, repo, serve):
    with running_postgres() as postgres:
        server = serve(github, database_url=postgres.new_database())
        postgres.stop()
        repo.make_public()
        github.deliveries()
        assert server.stop() == 0
