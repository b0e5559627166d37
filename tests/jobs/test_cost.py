"""A sweep of what has not changed. benchmarks/calls.py counts the jobs' calls."""

import pytest

from tests.support.samples import MEMORY, handoff, record


@pytest.fixture
def world(github):
    return github


def test_a_sweep_of_an_unchanged_repository_writes_nothing_and_reads_nothing_again(world, bot):
    world.allow_unread_comments()
    repo = world.create_repo(files={MEMORY: record()})
    repo.open_issue("Handoff", handoff(session=None))
    repo.open_issue("Handoff", handoff()).close()
    repo.open_pull({MEMORY: record() + record("D-32", uncertainty=None)})
    bot.sweep()
    with world.counting() as calls:
        bot.sweep()
    assert [str(call) for call in calls if call.is_write] == []
    assert [
        str(call) for call in calls if any(f"/{n}" in str(call).split("?")[0][-3:] for n in "123")
    ] == []
    assert not any("compare" in str(call) or "check-runs" in str(call) for call in calls)
