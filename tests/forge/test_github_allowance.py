"""The ETag cache and the reserve, against the fake's count of the allowance."""

from contextlib import closing, suppress

import httpx
import pytest

from bot.forge.connect import connect
from bot.forge.errors import RateLimited, RepositoryGone
from bot.forge.github.client import ETagCache
from bot.forge.rate_limits import BACKGROUND_CALLS_A_MINUTE, BACKGROUND_WRITES_AN_HOUR, at_priority
from bot.forge.values import RepoKey
from bot.server.metrics import Metrics
from tests.support.fake_github import graph
from tests.support.fake_github.bot_side import opened, world  # noqa: F401


@pytest.fixture
def repo(bare_repo):
    return bare_repo


@pytest.fixture
def forge(world):
    world.clock.freeze()
    with closing(connect(world.settings, clock=lambda: world.clock.now().timestamp())) as forge:
        yield forge


def statuses(world, ask):
    with world.counting() as calls:
        ask()
    return [(call.status, call.cost) for call in calls]


def is_sent(world, ask, priority="urgent"):
    with world.counting() as calls, at_priority(priority), suppress(RateLimited):
        ask()
    return bool(calls)


def test_every_read_is_revalidated_and_an_unchanged_one_is_free(world, repo, opened):
    first = opened.describe()
    assert statuses(world, opened.describe) == [(304, 0)]
    assert opened.describe() == first
    repo.make_public()
    assert opened.describe().visibility == "public"
    world.fake.tokens.expire()
    assert statuses(world, opened.describe)[:2] == [(401, 0), (200, 1)]
    repo.delete()
    with pytest.raises(RepositoryGone):
        opened.describe()


def test_an_answer_is_not_offered_to_another_installation(world, repo, forge, opened):
    other = world.new_organisation("elsewhere")
    opened.describe()
    with pytest.raises(RepositoryGone):
        forge.open(RepoKey(repo.id, other.id)).describe()


def test_the_cache_is_bounded_and_kept_apart_by_installation():
    cache, conditions = ETagCache(max_bytes=25_000), []

    def send(headers):
        conditions.append(bool(headers))
        return httpx.Response(200, headers={"etag": "x"}, content=b"." * 10_000)

    for installation, path in [(1, "/a"), (1, "/a"), (2, "/a"), (1, "/b"), (1, "/a")]:
        cache.get(installation, httpx.URL(path), send)
    assert conditions == [False, True, False, False, False]


def test_a_full_last_page_is_read_again_in_case_another_follows(world, repo, opened):
    for _ in range(100):
        world.fake.add_text("Issue", world.state(repo), world.account(None), "", title="A title")
    opened.issues(state="all")
    assert statuses(world, lambda: opened.issues(state="all")) == [(200, 1)]


@pytest.mark.parametrize("resource", ["core", "graphql"])
def test_background_work_stops_first_then_checks(world, opened, resource):
    def who_may_call():
        opened.describe(), opened.status()
        return [it for it in ("background", "check", "urgent") if is_sent(world, opened.status, it)]

    world.fake.allowances.spend(world.installation, resource, 3_700)
    assert who_may_call() == ["background", "check", "urgent"]
    world.fake.allowances.spend(world.installation, resource, 100)
    assert who_may_call() == ["check", "urgent"]
    world.fake.allowances.spend(world.installation, resource, 750)
    assert who_may_call() == ["urgent"]
    world.clock.advance(hours=1)
    assert is_sent(world, opened.status, "background")


@pytest.mark.parametrize(
    ("fault", "holds_all"), [("primary_limit", False), ("secondary_limit", True)]
)
@pytest.mark.parametrize("call", ["describe", "status"])
def test_nothing_is_sent_while_told_to_wait(world, opened, fault, holds_all, call):
    limited, other = (opened.describe, opened.status)[:: 1 if call == "describe" else -1]
    world.faults.wait_seconds = 90
    world.faults.fail(fault)
    assert is_sent(world, limited)
    world.clock.advance(seconds=89)
    assert (is_sent(world, limited), is_sent(world, other)) == (False, not holds_all)
    world.clock.advance(seconds=1)
    assert is_sent(world, limited)


def test_background_work_does_not_start_in_a_busy_minute(world, opened):
    with at_priority("background"):
        for _ in range(BACKGROUND_CALLS_A_MINUTE + 1):
            opened.describe()
    assert not is_sent(world, opened.describe, "background")
    assert is_sent(world, opened.describe, "check")
    world.clock.advance(seconds=60)
    assert is_sent(world, opened.describe, "background")


def test_background_writes_stop_short_of_the_limits_on_writing(world, repo, opened):
    issue = repo.open_issue("A title")
    world.fake.limits.has_secondary_limits = True
    with world.counting() as calls:
        for _ in range(10):
            while is_sent(world, lambda: opened.create_comment(issue.number, "A"), "background"):
                pass
            assert is_sent(world, lambda: opened.set_visibility("private"))
            world.clock.advance(minutes=1)
    assert sum(call.method == "POST" for call in calls) == BACKGROUND_WRITES_AN_HOUR
    assert not any(call.was_limited for call in calls)
    with pytest.raises(RateLimited):
        for _ in range(81):
            opened.create_comment(issue.number, "A")
    world.allow_unread_comments()


def test_the_gauge_shows_the_allowance_that_has_least_left(world, repo):
    metrics = Metrics(list)
    world.fake.allowances.spend(world.installation, "core", 4_600)
    with closing(connect(world.settings, metrics.observe)) as forge:
        opened = forge.open(forge.find(repo.full_name).key)
        assert statuses(world, opened.status) == [(200, 1)]
    assert b"\nonrecord_rate_limit_left 399.0\n" in metrics.text()


def test_the_fake_refuses_a_spent_allowance_and_prices_a_query_by_its_lists(world, opened):
    world.fake.allowances.spend(world.installation, "core", 5_000)
    with pytest.raises(RateLimited):
        opened.describe()
    assert statuses(world, opened.status) == [(200, 1)]
    nested = "{ a(first: 100) { nodes { b(first: 50) { nodes { c(first: 60) { id } } } } } }"
    assert graph.points(nested) == 51
