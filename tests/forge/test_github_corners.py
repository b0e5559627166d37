"""Repositories and objects that are not in their usual state, against the fake."""

import pytest

from bot.forge.errors import NotFound, RepositoryGone
from bot.forge.exposure import Unread
from tests.support.fake_github.bot_side import events_of, failing, forge, opened, world  # noqa: F401


def test_pull_requests_that_are_switched_off_are_none(world, repo, opened):
    repo.open_issue("A title", "A body")
    world.api("PATCH", repo.path, json={"has_pull_requests": False})
    assert opened.open_pulls() == []
    assert [text.body for text in opened.exposure.texts(None)] == ["A body"]


def test_no_other_404_is_taken_for_no_pull_requests(world, repo, opened):
    world.faults.fail("not_found", "~/pulls", times=None)
    with pytest.raises(NotFound):
        opened.open_pulls()
    [unread] = opened.exposure.texts(None)
    assert isinstance(unread, Unread)
    assert unread.what == "review comments"

    world.faults.clear()
    repo.remove_bot()
    with pytest.raises(RepositoryGone):
        opened.open_pulls()


@pytest.mark.parametrize("taken", [0, 1], ids=["same number", "another number"])
def test_a_transferred_issue_is_no_longer_this_repositorys(world, repo, opened, taken):
    other = world.create_repo(name=repo.full_name.partition("/")[2] + "-other", files={})
    for _ in range(taken):
        other.open_issue("Theirs")
    issue = repo.open_issue("Moved")
    world.transfer_issue(issue, other)
    with pytest.raises(NotFound):
        opened.issue(issue.number)


def test_an_issue_is_still_read_after_a_rename_in_the_middle_of_a_job(repo, opened):
    issue = repo.open_issue("A title")
    opened.describe()
    repo.rename("renamed")
    assert opened.issue(issue.number).title == "A title"


@pytest.mark.parametrize("suite", [False, True])
def test_a_rerun_does_not_take_the_number_of_another_repositorys_pull_request(
    world, repo, forge, opened, suite
):
    fork = repo.fork(world.reader)
    commit = world.commit(repo, {"a.md": "a"})
    catching_up = {"title": "Catch up", "head": f"{world.organisation}:main", "base": "main"}
    world.api("POST", f"/repos/{fork}/pulls", by=world.reader, json=catching_up)
    opened.set_check(commit, failing())
    world.rerun(repo, commit, suite=suite)
    rerun = events_of(world, forge)[-1]
    assert (rerun.kind, rerun.number, rerun.subject) == ("rerun", 0, commit)


def test_an_upload_that_broke_off_is_no_file_to_read(world, repo, opened):
    repo.release(assets={"whole.zip": b"whole", "broken.zip": b""})
    world.state(repo).releases[0].assets[1].state = "starter"
    [release] = opened.exposure.texts(None)
    assert [each.name for each in release.attachments] == ["whole.zip"]
