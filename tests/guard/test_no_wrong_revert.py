"""A revert erases a project's stars, so each of these must stay public."""

from datetime import timedelta

import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from bot.audit.auditor import Auditor
from bot.guard.transitions import load_state
from tests.support.publication import (
    PRIVATE,
    PUBLIC,
    on_github,
    posts,
    rules_by_issue,
    verdict,
    zipped,
)
from tests.support.samples import CONFIG, MEMORY, handoff, record, rules_in


def counted_as(repo):
    """The outcomes whose count rises when it is made public."""

    def counts():
        samples = (sample for metric in REGISTRY.collect() for sample in metric.samples)
        return {
            (sample.labels["outcome"], sample.value)
            for sample in samples
            if sample.name == "onrecord_flips_total"
        }

    before = counts()
    repo.make_public()
    return [outcome for outcome, _ in counts() - before]


def test_a_repository_that_was_public_when_first_seen(world, bot):
    with bot.down():
        repo = world.create_repo("public", PRIVATE)
    bot.sweep()
    assert repo.visibility == "public"
    assert posts(repo) == []


def test_a_start_from_a_month_old_backup_only_alerts(world, bot):
    repo = world.create_repo(files=PRIVATE)
    with bot.down():
        repo.make_public()
    bot.restart()
    bot.set_clock(bot.now() + timedelta(days=30))
    bot.sweep()
    assert repo.visibility == "public"
    [report] = posts(repo)
    assert "**still public**" in report and "more than 72 hours ago" in report


def test_a_verdict_from_before_a_long_outage_is_not_trusted(world, bot):
    repo = world.create_repo(files={MEMORY: record()})
    with bot.down():
        repo.push({MEMORY: record(visibility="public")})
        repo.make_public()
    bot.set_clock(bot.now() + timedelta(hours=5))
    bot.sweep()
    assert repo.visibility == "public"
    assert posts(repo) == []


def files_a_handoff(repo, issue, by):
    return repo.open_issue("Handoff: gotcha", handoff(), by=by)


def comments_a_record(repo, issue, by):
    comment = issue.comment(record(), by=by)
    # Gitea's API takes attachments from writers alone.
    if repo.world.forge == "github":
        comment.attach("a.zip", zipped({"a.md": record("D-2")}), by=by)
    return issue


def opens_a_pull_request(repo, issue, by):
    pull = repo.open_pull(PRIVATE | {CONFIG: "memory: ['**/*']"}, by=by, fork=True)
    pull.push({MEMORY: record("D-2")}, force=True)
    return pull


@pytest.mark.parametrize("add", [files_a_handoff, comments_a_record, opens_a_pull_request])
def test_what_a_stranger_adds_after_the_flip(world, bot, add):
    repo = world.create_repo(files=PUBLIC)
    issue = repo.open_issue("Welcome")
    with world.paused():
        repo.make_public()
        added_to = add(repo, issue, world.stranger)
    assert repo.visibility == "public"
    assert posts(repo) == []
    if add is comments_a_record:
        assert added_to.bot_comment is None
    else:
        assert "private-in-public" in rules_in(added_to.bot_comment)


@on_github
def test_public_arrives_late_after_a_stranger_s_handoff(world, bot):
    repo = world.create_repo(files=PUBLIC)
    world.hooks.hold("public")
    repo.make_public()
    repo.open_issue("Handoff: gotcha", handoff(), by=world.stranger)
    world.hooks.release()
    world.settle()
    assert repo.visibility == "public"
    assert posts(repo) == []
    assert rules_by_issue(repo) == {"Handoff: gotcha": ["private-in-public"]}


@on_github
@pytest.mark.parametrize("reads_all", [True, False])
def test_a_flip_in_the_middle_of_an_audit_does_not_spoil_the_verdict(
    world, bot, monkeypatch, reads_all
):
    repo = world.create_repo(files=PUBLIC)
    read_texts = Auditor.read_texts

    def flip_first(auditor, **options):
        monkeypatch.setattr(Auditor, "read_texts", read_texts)
        world.change_visibility(repo, "public", None)
        issue = {"title": "Handoff: gotcha", "body": handoff()}
        world.api("POST", f"{repo.path}/issues", by=world.stranger, json=issue)
        read_texts(auditor, **options)

    monkeypatch.setattr(Auditor, "read_texts", flip_first)
    if reads_all:
        bot.sweep()
    else:
        repo.open_issue("A bug")
    assert repo.visibility == "public"
    assert load_state(bot.core.store.of(repo.id)).flip.outcome == "clear"
    assert rules_by_issue(repo) == {"Handoff: gotcha": ["private-in-public"]}


def test_a_settled_repository_that_gains_a_private_record(world, bot):
    repo = world.create_repo(files=PUBLIC)
    repo.make_public()
    repo.push(PRIVATE)
    bot.sweep()
    assert repo.visibility == "public"

    # Closed again, it is guarded again.
    repo.make_private()
    repo.make_public()
    assert repo.visibility == "private"


@pytest.mark.parametrize("stranger_files", [False, True])
def test_an_unrelated_repository_with_a_handoff_of_another_kind(world, bot, stranger_files):
    repo = world.create_repo()
    issue = repo.open_issue("Handoff: checkout designs", "The mock-ups are done.")
    with world.paused():
        repo.make_public()
        if stranger_files:
            files_a_handoff(repo, issue, world.stranger)
    assert repo.visibility == "public"
    assert posts(repo) == []
    assert stranger_files or issue.bot_comment is None
    if stranger_files:
        assert rules_by_issue(repo)["Handoff: gotcha"] == ["private-in-public"]


@on_github
def test_a_guard_that_is_switched_off(world, bot):
    repo = world.create_repo(files=PRIVATE)
    repo.push({CONFIG: "guard:\n  mode: off\n"})
    assert counted_as(repo) == ["unguarded"]
    assert repo.visibility == "public"
    assert posts(repo) == []


@on_github
@pytest.mark.parametrize(("files", "outcome"), [(PUBLIC, "clear"), ({"a.txt": "a"}, "unguarded")])
def test_only_an_audited_repository_is_counted_as_clear(world, bot, files, outcome):
    repo = world.create_repo(files=files)
    assert counted_as(repo) == [outcome]
    assert (repo.visibility, posts(repo)) == ("public", [])


def test_a_record_that_was_published_through_review(world, bot):
    repo = world.create_repo(files={MEMORY: record()})
    pull = repo.open_pull({MEMORY: record(visibility="public")})
    assert verdict(bot, repo) == "blocked"
    assert rules_in(pull.bot_comment) == ["record-published"]
    assert pull.merge()
    repo.make_public()
    assert repo.visibility == "public"


@on_github
def test_a_bystander_whose_history_cannot_be_read_is_only_logged(bot, repo, failing_fetch):
    with failing_fetch(), capture_logs() as logs:
        assert counted_as(repo) == ["unknown"]
    assert (repo.visibility, posts(repo)) == ("public", [])
    assert "PUBLIC with its history unread" in [line["event"] for line in logs]
