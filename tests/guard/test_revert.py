"""The revert, and its report, when things go well and when they do not."""

from datetime import timedelta

import pytest
from inline_snapshot import snapshot

from bot.guard.poll import exposed_now, poll
from tests.support.publication import (
    PRIVATE,
    PUBLIC,
    audit_issue,
    on_github,
    posts,
    steady,
)
from tests.support.samples import CONFIG, MEMORY, handoff


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files=PRIVATE)


def reverts(calls):
    return [call for call in calls if str(call) == "PATCH ~"]


@on_github
def test_one_look_comes_before_the_revert_and_the_report_follows(world, repo):
    with world.counting() as calls:
        repo.make_public()
    assert list(map(str, calls[:2])) == ["POST /graphql", "PATCH ~"]
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert steady(report) == snapshot("""\
This repository was made public, and onrecord made it **private again** at TIME.

- Why: It holds private records, handoffs or other private text. The first: private record `D-1`.
- Made public by: `olga`
- Public for: at most N seconds; closed within N seconds of onrecord hearing of it
- Forks made meanwhile: none listed yet; GitHub can take hours to list one
- Not undone by making it private: GitHub has switched off its push rulesets, detached its private forks, and erased its stars and watchers. Switch the rulesets on again

Anyone may have read or cloned it while it was public.

### The audit is `blocked`

1 item stands in the way of publication.

- Private record `D-1` in [`.oss-oo/memory/billing.md`](…), line 1, at `COMMIT` on `main`

Mark it public on the default branch, keeping all of its text, or release it.

### Ways forward

**Start a new repository**, which is safest. This repository stays private.

1. In a clone, run `onrecord export DIR --with-code`. It writes the public records and the code, and lists the files that it left out.
2. Read `DIR`, and commit it as a new repository.
3. Run `onrecord audit DIR`. Once it says `clear`, push to a new public repository.

**Publish the items through review.** Deleting a record clears nothing, since the history keeps it.

1. Set `visibility: public` in each record, in a pull request, and merge it.
2. Set Visibility to `public` in each handoff.
3. Comment `/onrecord audit` to see what is left.

**Release the items**, which means that an admin allows them to become public as they are.

1. Read every version of every item above.
2. As an admin, comment here, as plain text and with your reason:

```
/onrecord release 90a23ec04df34b7f9b3181e92fcb3545 REASON
```\
""")


@on_github
def test_a_revert_that_must_wait_twice(world, repo):
    world.delay_reverts(repo, 2)
    with world.counting() as calls:
        repo.make_public()
    assert [call.status for call in reverts(calls)] == [422, 422, 200]
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "**private again**" in report


@on_github
@pytest.mark.parametrize(
    ("fault", "call"),
    [
        ("error", "PATCH ~$"),
        ("error_after", "PATCH ~$"),
        ("timeout_after", "PATCH ~$"),
        ("secondary_limit", "PATCH ~$"),
        ("error_after", "POST ~/issues$"),
        ("error", "POST ~/issues$"),
    ],
)
def test_a_passing_failure_ends_in_one_true_report(world, repo, fault, call):
    world.faults.fail(fault, call)
    repo.make_public()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "onrecord made it **private again**" in report


@on_github
def test_a_revert_that_was_given_up_is_taken_up_by_the_poll(world, bot, repo):
    world.faults.fail("error", "PATCH ~$", times=None)
    repo.make_public()
    [report] = posts(repo)
    assert "**still public**" in report and "It keeps trying" in report
    assert exposed_now(bot.core.store) == 1

    world.faults.clear()
    world.settle()
    assert repo.visibility == "private"
    [report] = posts(repo)
    assert "**private again**" in report and "still public" not in report
    assert exposed_now(bot.core.store) == 0


@on_github
def test_both_events_and_their_redeliveries_make_one_revert(world, repo):
    start = len(world.hooks.attempts)
    with world.counting() as calls:
        repo.make_public()
        told = [it for it in world.hooks.attempts[start:] if "public" in repr(it.delivery)]
        assert len(told) == 2
        for attempt in told:
            world.hooks.redeliver(attempt)
        world.settle()
    assert len(reverts(calls)) == 1
    assert len(posts(repo)) == 1


def test_a_second_flip_gets_its_own_report_in_the_same_issue(repo):
    repo.make_public()
    audit_issue(repo).close()
    repo.make_public()
    assert repo.visibility == "private"
    assert len(posts(repo)) == 2
    assert audit_issue(repo).is_open


@pytest.mark.parametrize("hours", [0, 71])
def test_a_flip_while_the_bot_was_down_is_reverted_at_start(bot, repo, hours):
    with bot.down():
        repo.make_public()
    bot.restart()
    bot.set_clock(bot.now() + timedelta(hours=hours))
    poll(bot.core)
    bot.drain()
    assert repo.visibility == "private"
    assert len(posts(repo)) == 1


@pytest.mark.parametrize("what", ["record", "handoff", "history"])
def test_what_came_after_the_last_audit_is_found_at_the_flip(world, bot, what):
    repo = world.create_repo(files=PUBLIC)
    with bot.down():
        if what == "handoff":
            repo.open_issue("Handoff: invoices", handoff(), by=world.other_bot)
        else:
            repo.push(PRIVATE)
        if what == "history":
            repo.push(PUBLIC)
    repo.make_public()
    assert repo.visibility == "private"


def test_a_memory_that_was_deleted_before_the_bot_came_is_guarded(world, bot):
    with bot.down():
        repo = world.create_repo(files=PRIVATE)
        repo.push({MEMORY: None, "README.md": "# A project\n"})
    bot.sweep()
    repo.make_public()
    assert repo.visibility == "private"


@on_github
def test_a_signed_event_is_enough_for_a_repository_never_seen_before(world, bot):
    with bot.down():
        repo = world.create_repo(files=PRIVATE)
    repo.make_public()
    assert repo.visibility == "private"


def test_an_internal_repository_is_closed_again(world, bot):
    repo = world.create_repo("internal", PRIVATE)
    repo.make_public()
    # On Gitea it was its owner that turned public, which the bot cannot undo.
    restored = "internal" if world.forge == "github" else "private"
    assert repo.visibility == restored
    assert f"**{restored} again**" in posts(repo)[0]


@on_github
def test_a_broken_config_leaves_the_guard_on(world, bot):
    repo = world.create_repo(files=PRIVATE | {CONFIG: "guard: {mode: off}\nstrikt: true"})
    repo.make_public()
    assert repo.visibility == "private"


@on_github
def test_forks_made_meanwhile_are_named(world, repo):
    with world.paused():
        repo.make_public()
        fork = repo.fork(world.stranger)
    assert f"{fork}`. They keep their copy" in posts(repo)[0]


@on_github
def test_an_event_that_comes_after_the_poll_adds_who_it_was(world, repo):
    world.hooks.hold()
    repo.make_public()
    assert "Made public by: not known" in posts(repo)[0]
    world.hooks.release()
    world.settle()
    [report] = posts(repo)
    assert "Made public by: `olga`" in report
