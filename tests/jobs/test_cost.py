import re

import pytest

from benchmarks import allowance
from benchmarks.calls import CROWDED, SMALL, TARGETS, count_calls
from bot.forge.errors import RateLimited
from tests.support.samples import MEMORY, handoff, record


@pytest.fixture
def world(github):
    github.allow_unread_comments()
    return github


def test_calls_stay_within_their_budgets_and_do_not_grow(world, bot):
    small, crowded = (count_calls(world, bot, *size) for size in (SMALL, CROWDED))
    assert small == crowded
    assert all(calls <= most for calls, most in zip(small[0], TARGETS.values(), strict=True))


def test_a_sweep_of_an_unchanged_repository_writes_nothing_and_reads_nothing_again(world, bot):
    repo = world.create_repo(files={MEMORY: record()})
    repo.open_issue("Handoff", handoff(session=None))
    repo.open_issue("Handoff", handoff()).close()
    repo.open_pull({MEMORY: record() + record("D-32", uncertainty=None)})
    bot.sweep()
    with world.counting() as calls:
        bot.sweep()
    assert "GET ~/pulls" in map(str, calls)
    assert [str(call) for call in calls if call.is_write] == []
    again = r"(issues|pulls)/\d|compare|check-runs|git/(trees|blobs)"
    assert [str(call) for call in calls if re.search(again, str(call))] == []


@pytest.mark.parametrize("kind", allowance.KINDS)
def test_an_action_with_all_that_it_causes_meets_its_target(world, bot, kind):
    paid = allowance.count_actions(world, bot, kind)
    assert {it: calls for it, calls in paid.items() if len(calls) > allowance.TARGETS[it]} == {}
    assert all(paid.values())


@pytest.mark.parametrize("kind", allowance.KINDS)
def test_a_sweep_of_an_unchanged_repository_costs_one_call_on_average(world, bot, kind):
    assert 0 < allowance.count_sweeps(world, bot, kind, repositories=8) <= 1


def test_as_calls_run_out_sweeps_stop_then_checks_and_a_flip_is_still_reverted(world, bot):
    def held_back():
        return {failure.job.kind for failure in bot.given_up()}

    repo = world.create_repo(files={MEMORY: record()})
    world.fake.allowances.spend(world.installation, "core", 4_000)
    assert repo.open_pull({"a.py": "pass\n"}).check.conclusion == "success"
    assert held_back() == {"audit"}
    with pytest.raises(RateLimited):
        bot.sweep()

    world.fake.allowances.spend(world.installation, "core", 600)
    assert repo.open_pull({"b.py": "pass\n"}).check is None
    assert {"audit", "pull"} <= held_back()
    with bot.down():
        repo.make_public()
    # Only the poll can tell of it.
    world.settle()
    assert repo.visibility == "private"
    assert "flip" not in held_back()


def test_the_actions_cost_does_not_grow_with_other_pull_requests(world):
    few, many = (allowance.count_action_runs(world, pulls) for pulls in (1, 5))
    assert list(map(len, few.values())) == list(map(len, many.values()))


def test_documents_cost_a_call_once_and_then_a_pull_request_is_as_cheap_as_ever(world, bot):
    adrs = {f"docs/adr/{n:04}-x.md": f"# Rule {n}\n\nSee `src/a.py`.\n" for n in range(1, 41)}
    repo, costs = world.create_repo(files=adrs | {"src/a.py": "a = 1\n"}), []
    bot.polls = False
    for branch in ("first", "second"):
        allowance.settle(world, bot)
        with allowance.paying(world) as paid:
            repo.open_pull({"src/a.py": f"a = {branch!r}\n"}, branch=branch)
        costs.append(len(paid))
    assert costs[1] < costs[0] <= allowance.TARGETS["pull request"]
