"""A sweep passes over what is unchanged, and still repairs whatever a lost webhook left."""

from datetime import UTC, datetime

import pytest

from benchmarks.allowance import advance, paying, settle
from tests.support.publication import PUBLIC, verdict
from tests.support.samples import CONFIG, MEMORY, handoff, record, rules_in

SECRET = record("D-90")


@pytest.fixture
def world(github):
    github.allow_unread_comments()
    return github


@pytest.fixture
def repo(world, bot):
    """Its hour for the daily sweep has just begun, so no test here meets that by chance."""
    bot.polls = False
    repo = world.create_repo(files=PUBLIC)
    start = datetime(datetime.now(UTC).year + 1, 3, 10, repo.id % 24, tzinfo=UTC)
    world.clock.set(start)
    bot.set_clock(start)
    repo.issue, repo.pull = repo.open_issue("A bug"), repo.open_pull({"a.py": "pass\n"})
    settle(world, bot)
    assert is_passed_over(world, bot)
    return repo


def is_passed_over(world, bot):
    advance(world, bot, minutes=10)
    with paying(world) as paid:
        bot.sweep()
    return paid == ["GET /installation/repositories", "POST /graphql"]


LOST = {
    "push": lambda repo: repo.push({"notes.md": SECRET}, "topic"),
    "issue": lambda repo: repo.issue.edit(SECRET),
    "comment": lambda repo: repo.pull.comment(SECRET),
    "review": lambda repo: repo.pull.review(SECRET),
    "wiki": lambda repo: repo.write_wiki("Notes", SECRET),
    "release": lambda repo: repo.release(assets={"notes.md": SECRET}),
    "milestone": lambda repo: repo.world.api(
        "POST", f"{repo.path}/milestones", json={"title": "Next", "description": SECRET}
    ),
    "description": lambda repo: repo.world.api("PATCH", repo.path, json={"description": SECRET}),
    "commit comment": lambda repo: repo.world.api(
        "POST", f"{repo.path}/commits/{repo.tip()}/comments", json={"body": SECRET}
    ),
}


@pytest.mark.parametrize("change", LOST)
def test_the_next_sweep_finds_what_a_lost_webhook_told_of(world, bot, repo, change):
    with bot.down():
        LOST[change](repo)
    assert verdict(bot, repo) == "clear"
    assert not is_passed_over(world, bot)
    assert verdict(bot, repo) == "blocked"


@pytest.mark.parametrize("change", [it for it in LOST if it not in ("milestone", "description")])
def test_an_audit_of_only_what_an_event_names_finds_it(world, bot, repo, change):
    with world.paused():
        LOST[change](repo)
    assert verdict(bot, repo) == "blocked"


def test_such_an_audit_does_not_hide_a_lost_event_from_the_sweep(world, bot, repo):
    with bot.down():
        repo.issue.comment(SECRET)
    advance(world, bot, minutes=10)
    repo.open_issue("Another bug")
    assert not is_passed_over(world, bot)
    assert verdict(bot, repo) == "blocked"


def test_lost_handoffs_and_pull_requests_are_checked(world, bot, repo):
    with bot.down():
        repo.issue.edit(handoff(uncertainty=None))
        repo.pull.push({MEMORY: record(statement="Rewritten.")})
    assert not is_passed_over(world, bot)
    assert "Open uncertainty" in repo.issue.bot_comment
    assert repo.pull.check.conclusion == "failure"


def test_a_handoff_that_was_closed_unheard_leaves_the_dashboard(world, bot, repo):
    repo.push({CONFIG: "dashboard: {enabled: true}\n"})
    issue = repo.open_issue("Handoff: refunds", handoff(visibility="public"))
    settle(world, bot)
    assert "refunds" in repo.issues("Memory dashboard")[0].body
    with bot.down():
        issue.close()
    assert not is_passed_over(world, bot)
    assert "refunds" not in repo.issues("Memory dashboard")[0].body


def test_a_check_that_rests_on_a_persons_rights_is_made_again_at_each_sweep(world, bot, repo):
    disputed = record("D-17") + record("Q-1", kind="open-question", disputes="D-17")
    repo.push({MEMORY: disputed})
    withdrawn = record("D-17", status="withdrawn", reason="It never held.")
    pull = repo.open_pull({MEMORY: disputed.replace(record("D-17"), withdrawn)})
    settle(world, bot)
    assert rules_in(pull.bot_comment) == ["needs-owner"]
    # No event tells of this, and no stamp shows it.
    world.grant(repo.full_name, world.writer, "admin")
    assert not is_passed_over(world, bot)
    assert rules_in(pull.bot_comment) == []


def test_a_second_change_within_the_same_second_is_found(world, bot, repo):
    world.clock.freeze()
    repo.issue.edit("More detail.")
    bot.sweep()
    with bot.down():
        repo.issue.edit(SECRET)
    assert not is_passed_over(world, bot)
    assert verdict(bot, repo) == "blocked"


def test_an_audit_that_was_given_up_is_done_by_the_next_sweep(world, bot, repo):
    with bot.down():
        repo.issue.comment(SECRET)
    world.faults.fail("forbidden", "GET ~$", skip=1)
    assert not is_passed_over(world, bot)
    assert [failure.job.kind for failure in bot.given_up()] == ["audit"]
    assert not is_passed_over(world, bot)
    assert verdict(bot, repo) == "blocked"


def test_all_is_swept_if_the_query_fails_and_once_a_day(world, bot, repo):
    world.faults.fail("error", "graphql")
    assert not is_passed_over(world, bot)
    assert is_passed_over(world, bot)
    advance(world, bot, days=1)
    assert not is_passed_over(world, bot)
