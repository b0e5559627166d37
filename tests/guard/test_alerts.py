"""When the bot may not, or cannot, make the repository private again."""

import pytest

from bot.context.job import Job, Postponed
from bot.context.repo import RepoContext, RunMode
from bot.guard.poll import exposed_now, postpone_if_flipping
from tests.support.publication import (
    PRIVATE,
    on_gitea,
    on_github,
    posts,
)
from tests.support.samples import CONFIG


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files=PRIVATE)


def forbid_reverts(world, repo):
    if world.forge == "github":
        world.refuse_reverts(repo)
    else:
        world.grant(repo.full_name, world.bot, "write")


def test_a_lasting_refusal_is_reported_without_detail_until_it_is_private(world, bot, repo):
    forbid_reverts(world, repo)
    repo.make_public()
    assert repo.visibility == "public"
    [report] = posts(repo)
    assert "**still public**" in report and "refused" in report
    assert "D-1" not in report and "billing.md" not in report
    assert exposed_now(bot.core.store) == 1

    repo.make_private()
    [report] = posts(repo)
    assert "somebody had made it **private again**" in report and "`D-1`" in report
    assert exposed_now(bot.core.store) == 0


@on_github
def test_a_missing_permission_is_a_lasting_refusal(world, repo):
    world.withdraw("administration")
    repo.make_public()
    assert "**still public**" in posts(repo)[0]


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_the_detail_goes_to_the_report_repository_if_that_is_private(world, bot, visibility):
    alerts = world.create_repo(visibility, files={})
    bot.core.settings.report_repo = alerts.full_name
    repo = world.create_repo(files=PRIVATE | {CONFIG: "guard: {mode: alert}"})
    repo.make_public()

    assert repo.visibility == "public"
    [report] = posts(repo)
    assert "`guard.mode` is `alert`" in report and "D-1" not in report
    sent = posts(alerts, f"Publication audit: {repo.full_name}")
    assert ["`D-1`" in text for text in sent] == ([True] if visibility == "private" else [])
    assert ("private report repository" in report) == (visibility == "private")


@on_github
def test_an_archived_repository_is_reported_where_the_bot_can_write(world, bot, repo):
    alerts = world.create_repo(files={})
    bot.core.settings.report_repo = alerts.full_name
    with world.paused():
        repo.make_public()
        repo.archive()
    [alert] = posts(alerts, f"Publication audit: {repo.full_name}")
    assert "**still public**" in alert


def test_other_jobs_wait_for_the_flip_and_no_longer(world, bot, repo):
    forbid_reverts(world, repo)
    key = bot.core.forge.find(repo.full_name).key
    with bot.down():
        repo.make_public()
    with pytest.raises(Postponed):
        postpone_if_flipping(RepoContext(bot.core, key))
    bot.drain()
    assert "**still public**" in posts(repo)[0]
    with bot.counting() as calls:
        postpone_if_flipping(RepoContext(bot.core, key))
    assert calls == ["GET"]


def test_sync_alerts_and_leaves_the_revert_to_the_server(bot, repo, as_the_bot, onrecord):
    with bot.down():
        repo.make_public()
    for _ in range(2):
        assert onrecord("sync", repo.full_name).code == 0
    assert repo.visibility == "public"
    [report] = posts(repo)
    assert "**still public**" in report and "D-1" not in report

    bot.sweep()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "**private again**" in report


@on_github
def test_runs_without_a_database_alert_once(bot, repo):
    key = bot.core.forge.find(repo.full_name).key
    with bot.down():
        repo.make_public()
    for _ in range(2):
        bot.restart(lose_data=True)
        bot.core.mode = RunMode.COMMAND
        bot.run(Job("flip", key, is_signed=True))
    assert repo.visibility == "public"
    assert ["**still public**" in report for report in posts(repo)] == [True]


@on_gitea
def test_public_access_is_alerted_without_detail(world, bot, repo):
    world.open_to_anonymous(repo, "code")
    world.settle()
    world.settle()
    [alert] = posts(repo)
    assert "**Anyone can read the code of this repository**" in alert and "D-1" not in alert
    assert exposed_now(bot.core.store) == 1

    world.server.sql("UPDATE repo_unit SET anonymous_access_mode = 0 WHERE repo_id = ?", repo.id)
    world.settle()
    assert "That alert is over" in posts(repo)[0]
    assert exposed_now(bot.core.store) == 0
