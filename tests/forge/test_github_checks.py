"""Check runs and statuses under each kind of credentials, against the fake."""

from contextlib import closing

import pytest

from bot.forge.connect import connect
from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.values import CheckResult, User
from tests.support.fake_github.bot_side import events_of, failing, forge, opened, world  # noqa: F401


def test_an_unchanged_check_costs_one_read(world, repo, opened):
    commit = repo.tip()
    with world.counting() as first:
        opened.set_check(commit, failing(50))
    with world.counting() as second:
        opened.set_check(commit, failing(50))
    assert ([call.method for call in first], [call.method for call in second]) == (
        ["GET", "POST"],
        ["GET"],
    )


@pytest.mark.parametrize("again", [False, True])
@pytest.mark.parametrize("write", [0, 1, 2])
@pytest.mark.parametrize("kind", ["error", "error_after"])
def test_no_annotation_is_doubled_or_lost_after_a_failure(world, repo, opened, kind, write, again):
    commit, result = repo.tip(), failing(120)
    world.faults.fail(kind, "(POST|PATCH) ~/check-runs", skip=write)
    with pytest.raises(Unavailable):
        opened.set_check(commit, result, again=again)
    opened.set_check(commit, result, again=again)
    assert repo.check(commit).annotations == result.annotations


def test_an_earlier_result_is_shown_again_when_it_returns(repo, opened):
    commit = repo.tip()
    for count in (3, 1, 3):
        opened.set_check(commit, failing(count))
        assert len(repo.check(commit).annotations) == count


def test_a_summary_is_cut_by_bytes(repo, opened):
    opened.set_check(repo.tip(), failing(summary="記" * 30_000))
    assert repo.check(repo.tip()).summary == "記" * 21_845


def test_a_commit_that_is_not_readable_yet_is_never_an_empty_tree(world, repo, opened):
    commit = repo.push({"a.md": "a"})
    with world.unreadable(repo, commit):
        for call in (
            opened.tree,
            lambda c: opened.compare(c, c),
            lambda c: opened.set_check(c, failing()),
        ):
            with pytest.raises(NotFound):
                call(commit)
    assert opened.tree(repo.push({"a.md": None, "README.md": None})) == {}


def test_a_personal_token_sets_statuses_and_a_warning_passes(world, repo):
    world.use_token()
    commit, result = repo.tip(), CheckResult("neutral", "🙂" + "long " * 50, "Details")
    with closing(connect(world.settings)) as forge:
        opened = forge.open(forge.repositories()[0].key)
        assert not opened.has_check_runs
        opened.set_check(commit, result)
        opened.set_check(commit, result)
    assert repo.check(commit).conclusion == "success"
    assert sum(call.is_write for call in world.calls) == 1


def test_a_workflow_token_sets_check_runs_and_cannot_list(world, repo):
    world.use_workflow_token(repo, checks="write")
    with closing(connect(world.settings)) as forge:
        assert forge.me() == User(world.bot.id, "github-actions[bot]", is_bot=True)
        forge.open(forge.find(repo.full_name).key).set_check(repo.tip(), failing(1))
        with pytest.raises(Refused, match="cannot list"):
            forge.repositories()
    assert len(repo.check(repo.tip()).annotations) == 1

    world.faults.fail("forbidden", "graphql")
    with closing(connect(world.settings)) as forge:
        assert forge.me().id == world.bot.id
