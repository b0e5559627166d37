"""Today's code opens what each release left behind, as `recording.py` describes it.

The tests share one server, and each keeps to repositories of its own.
"""

import json
import shutil
from contextlib import closing
from dataclasses import dataclass

import pytest

from tests.cli.conftest import Folder
from tests.releases import recording, snapshot
from tests.support.driver_issue import IssueDriver, PullDriver
from tests.support.github_world import GitHubWorld
from tests.support.process import Server, eventually
from tests.support.samples import MEMORY, handoff, record, rules_in


@dataclass
class Upgraded:
    world: GitHubWorld
    server: Server
    repos: dict

    def settle(self):
        self.world.deliveries()
        self.server.settle(self.world)
        assert self.server.metric("jobs_total", outcome="given_up") == 0, self.server.log

    def reports(self, name):
        """All that the guard has said in a repository, which must be in one issue."""
        [issue] = self.repos[name].issues("Publication audit")
        return [issue.body, *issue.bot_comments]


@pytest.fixture(scope="module")
def upgraded(release, tmp_path_factory):
    with closing(GitHubWorld(tmp_path_factory.mktemp("upgraded"))) as world:
        repos = snapshot.restore(world, release)
        # With an allowance, the bot would pace its first audits, and so wait for a minute.
        world.fake.limits.calls_an_hour = None
        # No webhook tells of these. Only the stored state says that they were private.
        for name in ("closed", "waived"):
            repos[name].make_public()
        world.deliveries()
        # The App's key and the webhooks' secret must come from credentials.json.
        settings = {"data_dir": world.folder / "data", "forge_url": world.forge_url}
        with closing(Server(world.folder / "cwd", {}, poll_seconds=1, **settings)) as server:
            world.send_webhooks_to(f"{server.url}/webhook")
            server.start()
            for chore in ("poll", "sweep"):
                server.await_round(chore, since=server.started_at)
            upgraded = Upgraded(world, server, repos)
            upgraded.settle()
            yield upgraded


def pull_in(repo, number):
    branch = repo.world.api("GET", f"{repo.path}/pulls/{number}")["head"]["ref"]
    return PullDriver(repo, number, repo.full_name, branch, repo.world.writer)


def test_the_files_that_it_wrote_are_read_whole(release, onrecord, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(release / "checkout", tmp_path / "checkout"))
    Folder(tmp_path / "checkout").commit({})
    today = recording.TODAY.split()
    assert onrecord("check", *today).code == 0
    records = onrecord("list", "--all", "--format", "json", *today).json["records"]
    pinned = json.loads((release / "records.json").read_bytes())["records"]
    for now, then in zip(records, pinned, strict=True):
        assert {key: now[key] for key in then} == then
    # Only its mark lets a generated file be overwritten.
    assert onrecord("index", "--output", "INDEX.md").code == 0
    assert onrecord("import", "log.md", "--apply", "--status", "current").code == 0
    assert len(onrecord("list", "--all", "--format", "json").json["records"]) == len(pinned)


@pytest.mark.parametrize("number", [1, 5], ids=["running", "queued"])
def test_a_pending_handoff_job_runs(upgraded, number):
    issue = IssueDriver(upgraded.repos["pending"], number)
    assert rules_in(issue.bot_comment) == []
    assert issue.labels == {"handoff"}


def test_a_job_that_waited_out_a_rate_limit_runs(upgraded):
    repo = upgraded.repos["pending"]
    refs = upgraded.world.state(repo).git.refs()
    [group] = [commit for name, commit in refs.items() if "gh-readonly-queue" in name]
    assert repo.check(group).conclusion == "failure"


@pytest.mark.parametrize("name", ["flipping", "unreported"])
def test_an_interrupted_flip_is_reverted_and_reported_once(upgraded, name):
    assert upgraded.repos[name].visibility == "private"
    [report] = upgraded.reports(name)
    assert "private again" in report and "`olga`" in report


def test_a_flip_during_the_upgrade_is_reverted(upgraded):
    assert upgraded.repos["closed"].visibility == "private"
    [report] = upgraded.reports("closed")
    assert "private again" in report


@pytest.mark.parametrize(("name", "earlier"), [("reverted", 1), ("unseen", 0)])
def test_a_later_flip_gets_one_more_report(upgraded, name, earlier):
    repo = upgraded.repos[name]
    assert len(repo.issues("Publication audit")) == earlier
    # The poll finds it. The second of its two webhooks would keep the queue busy for seconds.
    with upgraded.world.hooks.dropped():
        repo.make_public()
    eventually(lambda: repo.visibility == "private", "the revert")
    upgraded.settle()
    assert ["private again" in each for each in upgraded.reports(name)] == [True] * (earlier + 1)


def test_a_repository_that_went_public_cleanly_is_left_alone(upgraded):
    repo = upgraded.repos["settled"]
    assert (repo.visibility, repo.issues("Publication audit")) == ("public", [])


def test_an_exposed_repository_counts_until_it_is_private_and_its_report_is_edited(upgraded):
    [before] = upgraded.reports("exposed")
    assert "still public" in before
    assert upgraded.server.metric("repositories_exposed") == 1
    upgraded.repos["exposed"].make_private()
    eventually(lambda: upgraded.reports("exposed") != [before], "the report to change")
    upgraded.settle()
    [after] = upgraded.reports("exposed")
    assert "still public" not in after
    assert upgraded.server.metric("repositories_exposed") == 0


def test_old_comments_are_edited_and_not_written_again(upgraded):
    repo = upgraded.repos["commented"]
    issue, pull = IssueDriver(repo, 1), pull_in(repo, 2)
    assert rules_in(issue.bot_comment) == ["missing-uncertainty"]
    assert rules_in(pull.bot_comment) == ["record-rewritten"]
    issue.edit(handoff())
    upgraded.world.commit(repo, {MEMORY: record("D-1") + record("D-2")}, pull.branch)
    upgraded.settle()
    for thread in (issue, pull):
        [comment] = thread.comments
        assert comment.id < snapshot.FIRST_NEW_TEXT
        assert rules_in(comment.body) == []


def test_an_acceptance_holds_after_a_push(upgraded):
    repo = upgraded.repos["accepted"]
    pull = pull_in(repo, 1)
    head = upgraded.world.commit(repo, {"a.py": "pass\n"}, pull.branch)
    upgraded.settle()
    assert repo.check(head).conclusion == "success"
    assert "accepted" in repo.check(head).title


def test_a_release_lets_the_repository_go_public(upgraded):
    assert upgraded.repos["waived"].visibility == "public"


def test_a_release_and_a_digest_are_known_without_the_database(
    upgraded, onrecord, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    for name, value in (upgraded.world.environment | {"ONRECORD_DATA_DIR": "data"}).items():
        monkeypatch.setenv(name, value)
    assert onrecord("audit", "--repo", "acme/waived").code == 0
    assert onrecord("audit", "--repo", "acme/closed").code == 1
    assert onrecord("digest", "acme/commented", "--month", "2024-03", "--post").code == 0
    assert len(upgraded.repos["commented"].issues("Handoff digest 2024-03")) == 1
