"""Flips whose outcome depends on the order of events, or on what fails meanwhile."""

import shutil
import threading
from contextlib import suppress

import pytest
from prometheus_client import REGISTRY

from bot import scanner
from bot.context.job import Job, Postponed
from bot.forge.errors import RateLimited
from bot.git.mirror import Mirror
from bot.git.run import GitFailed
from bot.guard.poll import exposed_now, poll
from bot.jobs import runner
from tests.support.publication import (
    PRIVATE,
    PUBLIC,
    ask_for_audit,
    audit_issue,
    fingerprint_in,
    on_gitea,
    on_github,
    posts,
    verdict,
)
from tests.support.samples import CONFIG, MEMORY, handoff, record

PUBLISHED = {MEMORY: PRIVATE[MEMORY].replace("visibility: private", "visibility: public")}
OFF, ALERT = ({CONFIG: f"guard: {{mode: {mode}}}"} for mode in ("off", "alert"))


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files=PRIVATE)


def flip_unnoticed(bot, repo):
    """Return the job that its webhook or the poll would queue, before any other job has run."""
    with bot.down():
        repo.make_public()
    key = bot.core.forge.find(repo.full_name).key
    if repo.world.forge == "gitea":
        poll(bot.core)
    return Job("flip", key, is_signed=repo.world.forge == "github")


def calls_before_the_revert(bot, repo):
    job = flip_unnoticed(bot, repo)
    with bot.counting() as calls:
        runner.run(bot.core, job, is_last_try=False)
    bot.drain()
    return calls.index("PATCH")


@pytest.mark.parametrize("what", ["record", "handoff"])
def test_one_look_is_all_that_comes_before_a_revert(world, bot, what):
    repo = world.create_repo(files=PRIVATE if what == "record" else PUBLIC)
    if what == "handoff":
        repo.open_issue("Handoff: invoices", handoff())
    first, second = (calls_before_the_revert(bot, repo) for _ in range(2))
    # The second time, an admin may have answered the first report.
    assert (first, second) == ((1, 1) if world.forge == "github" else (2, 2 + (what == "handoff")))
    assert repo.visibility == "private"
    assert len(posts(repo)) == 2


@pytest.mark.parametrize("change", [PUBLISHED, OFF], ids=["published", "off"])
def test_a_push_that_was_not_handled_before_the_flip_counts(bot, repo, change):
    with bot.down():
        repo.push(change)
    bot.run(flip_unnoticed(bot, repo))
    assert (repo.visibility, posts(repo)) == ("public", [])


def test_a_handoff_that_was_published_unnoticed_counts(world, bot):
    repo = world.create_repo(files=PUBLIC)
    issue = repo.open_issue("Handoff: invoices", handoff())
    assert verdict(bot, repo) == "blocked"
    with bot.down():
        issue.edit(handoff(visibility="public"))
    bot.run(flip_unnoticed(bot, repo))
    assert (repo.visibility, posts(repo)) == ("public", [])


def test_a_release_whose_webhook_was_lost_counts(bot, repo):
    fingerprint = fingerprint_in(ask_for_audit(repo))
    with bot.down():
        audit_issue(repo).comment(f"/onrecord release {fingerprint} I read them")
    bot.run(flip_unnoticed(bot, repo))
    assert repo.visibility == "public"
    assert "has [released]" in posts(repo)[-1]


def test_records_published_while_the_revert_kept_failing(world, bot, repo, failing_revert):
    with failing_revert():
        repo.make_public()
        assert "It keeps trying" in posts(repo)[0]
        with bot.down():
            repo.push(PUBLISHED)
    bot.advance(hours=48)
    world.settle()
    assert repo.visibility == "public"
    [report] = posts(repo)
    assert "the audit has been clear" in report and "still public" not in report
    assert exposed_now(bot.core.store) == 0


@on_github
def test_an_internal_repository_that_its_owner_made_private_stays_so(world, bot):
    repo = world.create_repo("internal", PRIVATE)
    with world.paused():
        repo.make_public()
        repo.make_private()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "somebody had made it **private again**" in report
    assert "onrecord did not change it" in report


@on_github
@pytest.mark.parametrize("first", ["poll", "event"])
def test_a_repository_made_and_flipped_while_the_bot_was_down(world, bot, first):
    world.hooks.hold()
    with bot.down():
        repo = world.create_repo(files=PRIVATE)
        repo.make_public()
    if first == "poll":
        world.settle()
        assert repo.visibility == "public"
    world.hooks.release()
    world.settle()
    assert repo.visibility == "private"
    assert len(posts(repo)) == 1


def test_a_private_record_anywhere_is_a_sign_of_the_contract(world, bot):
    repo = world.create_repo(files={f"packages/api/{MEMORY}": record("D-1")})
    repo.make_public()
    assert repo.visibility == "private"
    assert "`D-1`" in posts(repo)[0]


@pytest.mark.parametrize("place", [MEMORY, "docs/copy.md"])
def test_a_revert_waits_for_no_audit_and_no_scanner(world, bot, monkeypatch, place):
    repo = world.create_repo(files=PUBLIC)
    with bot.down():
        repo.push({place: record("D-1")})
    job = flip_unnoticed(bot, repo)
    with monkeypatch.context() as patch, bot.core.store.lock(repo.id, "guard-audit"):
        patch.setattr(scanner, "is_ready", lambda: False)
        patch.setattr(scanner, "_load", lambda _: pytest.fail("It waited for the scanner."))
        flip = threading.Thread(target=runner.run, args=(bot.core, job))
        flip.start()
        flip.join(60)
        assert repo.visibility == "private"
        assert "will add the audit here" in posts(repo)[0]
    bot.drain()
    assert "`D-1`" in posts(repo)[0]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (PUBLISHED, "the audit has been clear"),
        (OFF, "no longer guards it"),
        (None, "private again"),
    ],
    ids=["published", "off", "closed"],
)
def test_an_alert_ends_when_its_cause_does(world, bot, change, says):
    repo = world.create_repo(files=PRIVATE | ALERT)
    repo.make_public()
    assert exposed_now(bot.core.store) == 1
    # On GitHub the event alone must do.
    bot.polls = world.forge == "gitea"
    repo.push(change) if change else repo.make_private()
    assert exposed_now(bot.core.store) == 0
    [report] = posts(repo)
    assert says in report and "still public" not in report


@on_github
def test_a_spent_rate_limit_shows_in_the_metric_and_is_waited_out(world, bot, repo):
    job = flip_unnoticed(bot, repo)
    world.faults.wait_seconds = 600
    world.faults.fail("primary_limit", "PATCH ~$")
    with pytest.raises(RateLimited):
        runner.run(bot.core, job)
    assert exposed_now(bot.core.store) == 1

    bot.advance(seconds=500)
    with world.counting() as calls, suppress(Postponed):
        runner.run(bot.core, job)
    assert calls == []

    bot.advance(seconds=101)
    world.settle()
    assert (repo.visibility, exposed_now(bot.core.store)) == ("private", 0)
    assert len(posts(repo)) == 1


@on_github
def test_a_422_that_is_not_known_to_last_is_tried_again(world, repo):
    world.faults.fail("unprocessable", "PATCH ~$")
    repo.make_public()
    assert repo.visibility == "private"
    assert "onrecord made it **private again**" in posts(repo)[0]


@on_github
def test_a_look_that_fails_makes_a_blocked_repository_private(world, bot):
    repo = world.create_repo("internal", PRIVATE)
    world.faults.fail("error", "POST /graphql")
    repo.make_public()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "The forge could not be asked" in report


def test_the_report_does_not_wait_for_git(world, bot, repo, failing_fetch):
    with bot.down():
        repo.push({"a.txt": "a"})
    seen = []
    with failing_fetch() as restore:
        bot.while_waiting = lambda _: seen.append(posts(repo)) or (seen[0] and restore())
        bot.run(flip_unnoticed(bot, repo))
    [[first], *_], [report] = seen, posts(repo)
    assert "**private again**" in first and "release" not in first
    assert "Not read" not in report

    audit_issue(repo).comment(f"/onrecord release {fingerprint_in(report)} I read them")
    assert "**no other private record or handoff was found**" in posts(repo)[-1]


def test_a_revert_on_unknown_says_what_could_not_be_read(world, bot, failing_fetch):
    repo = world.create_repo(files=PUBLIC)
    with failing_fetch():
        bot.run(flip_unnoticed(bot, repo))
    bot.given_up()
    bot.sweep()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "so some may be private. It could not read `the git history`." in report
    assert "The repository can be made public again" in report


@on_gitea
def test_a_fork_that_turned_private_too_is_counted(world, repo):
    with world.paused():
        repo.make_public()
        repo.fork(world.stranger)
    assert "Forks made meanwhile: not known. The forge counts 1 fork" in posts(repo)[0]


@on_gitea
@pytest.mark.parametrize("has_report_repo", [True, False])
def test_an_archived_repository_is_reverted_and_the_operator_hears(
    world, bot, repo, has_report_repo
):
    alerts = world.create_repo(files={})
    bot.core.settings.report_repo = alerts.full_name if has_report_repo else None
    before = REGISTRY.get_sample_value("onrecord_reports_undelivered_total")
    repo.archive()
    repo.make_public()
    assert repo.visibility == "private"
    sent = posts(alerts, f"Publication audit: {repo.full_name}")
    assert ["**private again**" in it and "`D-1`" in it for it in sent] == [True] * has_report_repo
    lost = REGISTRY.get_sample_value("onrecord_reports_undelivered_total") - before
    assert lost == (not has_report_repo)


@pytest.mark.parametrize(("has_moved", "ends"), [(False, "public"), (True, "private")])
def test_a_full_disk_reverts_only_what_could_not_be_read(world, bot, monkeypatch, has_moved, ends):
    repo = world.create_repo(files=PUBLIC)
    repo.push({"a.txt": "a"})
    shutil.rmtree(bot.core.settings.data_dir / "clones")

    def no_room(*_):
        raise GitFailed("the clone cannot be written: No space left on device")

    monkeypatch.setattr(Mirror, "_create", no_room)
    if has_moved:
        with bot.down():
            repo.push({"b.txt": "b"})
    bot.run(flip_unnoticed(bot, repo))
    assert repo.visibility == ends
    assert len(posts(repo)) == has_moved
    bot.given_up()


def test_the_audit_issue_follows_the_verdict(world, bot, repo):
    assert "`blocked`" in ask_for_audit(repo)
    issue = audit_issue(repo)
    assert "**The audit" not in issue.body

    repo.push({MEMORY: PRIVATE[MEMORY] + record("D-2")})
    assert "The audit has changed since the latest report" in issue.body
    assert issue.is_open

    repo.push({MEMORY: PUBLISHED[MEMORY] + record("D-2", visibility="public")})
    assert "The audit is clear now" in issue.body and "has changed" not in issue.body
    assert not issue.is_open

    repo.push({"copy.md": record("D-3")})
    repo.make_public()
    assert "`D-3`" in posts(repo)[-1]
    assert issue.is_open and "is clear now" not in issue.body
