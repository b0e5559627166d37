"""The job that checks one commit, which only GitHub asks for: in a merge queue, or as a rerun."""

import re

import pytest

from tests.support.samples import MEMORY, record, rules_in

pytestmark = pytest.mark.parametrize("world", ["github"], indirect=True)
OTHER = ".oss-oo/memory/other.md"


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files={MEMORY: record("D-17")})


def test_a_merge_group_is_checked_and_keeps_an_acceptance(world, repo):
    repo.require_check()
    accepted = repo.open_pull({MEMORY: record("D-17", visibility="public")})
    accepted.comment(re.search(r"/onrecord accept \w+", accepted.bot_comment)[0] + " agreed")
    rivals = [
        repo.open_pull({f".oss-oo/memory/{n}.md": record(statement=f"Claim {n}.")}) for n in "ab"
    ]
    groups = [world.enqueue(pull) for pull in (accepted, *rivals)]
    assert [repo.check(group.head).conclusion for group in groups] == [
        "success",
        "success",
        "failure",
    ]
    assert [rules_in(pull.bot_comment) for pull in rivals] == [["id-taken"]] * 2


def test_a_rerun_on_a_forks_pull_request(world, repo):
    pull = repo.open_pull({OTHER: record(sources="issue 2")}, fork=True)
    repo.open_issue("The second issue")
    world.rerun(repo, pull.head)
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("success", [])
