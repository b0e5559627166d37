"""The four jobs, by a real `onrecord serve` that gets real webhooks from each forge."""

import os
import subprocess
import sys

from tests.server.samples import MEMORY, PRIVATE, handoff, last_month, record
from tests.support.waiting import equals, eventually


def test_the_bot_does_its_four_jobs_and_keeps_nobodys_text(world, serve):
    repo = world.create_repo(files={MEMORY: record()})
    repo.require_check()
    repo.open_issue(f"Handoff: {PRIVATE}", handoff()).backdate(last_month())
    server = serve(world, poll_seconds=1)

    issue = repo.open_issue(f"Handoff: {PRIVATE} again", handoff(uncertainty=None))
    server.settle(world)
    assert "Open uncertainty" in issue.bot_comment
    assert issue.labels == {"handoff", "handoff:incomplete"}
    issue.edit(handoff())
    server.settle(world)
    assert "This handoff is now complete." in issue.bot_comment
    assert issue.labels == {"handoff"}

    rewrite = repo.open_pull({MEMORY: record(claim="is off")}, title=PRIVATE)
    server.settle(world)
    assert rewrite.check.conclusion == "failure"
    assert "record-rewritten" in rewrite.bot_comment
    assert not rewrite.merge()
    rewrite.close()
    marked = record(status="superseded", superseded_by="D-2")
    proper = repo.open_pull({MEMORY: marked + record("D-2", claim="is off", supersedes="D-1")})
    server.settle(world)
    assert proper.check.conclusion == "success"
    assert proper.merge()

    server.settle(world)
    repo.make_public()
    eventually(lambda: repo.visibility, "the revert", until=equals("private"))
    server.settle(world)
    (audit,) = repo.issues("Publication audit")
    report = "".join([audit.body, *audit.bot_comments])
    assert "D-1" in report
    assert PRIVATE not in report
    assert server.metric("reverts_total", result="accepted") == 1
    assert server.metric("repositories_exposed") == 0

    month = f"{last_month():%Y-%m}"
    asking = [
        subprocess.Popen(
            [sys.executable, "-m", "bot", "digest", repo.full_name, "--month", month, "--post"],
            env=os.environ | world.environment,
            cwd=server.folder,
        )
        for _ in range(2)
    ]
    assert [process.wait() for process in asking] == [0, 0]
    assert len(repo.issues(f"Handoff digest {month}")) == 1

    assert server.metric("jobs_total", outcome="given_up") == 0
    shown = server.http.get("/metrics").content
    # Before it stops, since that folds SQLite's log into the database and drops old pages.
    databases = list(world.settings.data_dir.glob("onrecord.db*"))
    kept = b"".join(file.read_bytes() for file in databases)
    assert b"handoff" in kept
    assert server.stop() == 0
    secrets = [world.webhook_secret, *secrets_of(world)]
    for place in (kept, server.log.encode(), shown):
        assert [word for word in (PRIVATE, *secrets) if word.encode() in place] == []


def secrets_of(world):
    if world.forge == "gitea":
        return [world.bot.token]
    # Every installation token and every JWT starts so.
    return ["ghs_", "eyJhbGci", world.credentials()["ONRECORD_PRIVATE_KEY"].splitlines()[1]]


def test_a_record_that_a_hidden_writer_forced_away_stops_a_flip(gitea, serve):
    repo, writer = gitea.create_repo(), gitea.team_member("hidden")
    gitea.api("PATCH", "/user/settings", by=writer, json={"hide_activity": True})
    repo.push({".github/onrecord.yml": "strict: false\n"})
    server = serve(gitea, poll_seconds=1)

    repo.push({MEMORY: record()}, by=writer)
    repo.push({"a.txt": "a"}, force=True, by=writer)
    server.settle(gitea)
    repo.make_public()
    eventually(lambda: repo.visibility, "the revert", until=equals("private"))
    server.settle(gitea)
    (audit,) = repo.issues("Publication audit")
    assert "Private record `D-1`" in audit.body
