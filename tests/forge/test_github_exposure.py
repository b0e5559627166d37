"""What an audit reads of GitHub, against the fake."""

import pytest

from bot.forge.errors import Refused, Unavailable
from bot.forge.exposure import Unread
from tests.support.driver_git import git
from tests.support.fake_github.bot_side import forge, opened, world  # noqa: F401


def everything_said(texts):
    return {
        said
        for text in texts
        for said in (
            text.title,
            text.body,
            *text.earlier_titles,
            *(each.body for each in text.earlier_bodies),
        )
        if said
    }


@pytest.mark.parametrize("page", [100, 1])
def test_every_kind_of_text_is_read_with_its_history(world, repo, opened, page):
    world.clock.freeze()
    issue = repo.open_issue("title 1", "issue 1")
    issue.edit("issue 2", "title 2")
    issue.edit("issue 3", "title 3", by=world.writer)
    issue.comment("comment 1").edit("comment 2")
    pull = repo.open_pull({"a.md": "a"}, title="pull title", body="pull 1")
    pull.edit("pull 2")
    pull.review("review 1", [("a.md", 1, "on a line")])
    pull.review("review 2")
    pull.close()
    world.comment_on_commit(repo, repo.tip(), "on a commit")
    discussion = world.discuss(repo, "topic", "question")
    answer = world.reply(discussion, "answer 1")
    world.reply(discussion, "answer 2")
    world.reply(answer, "reply 1")
    world.edit_post(world.reply(answer, "reply 2"), "reply 3")
    repo.release("notes", tag="v1")
    world.fake.limits.page = page

    texts = list(opened.exposure.texts(None))

    assert everything_said(texts) == {
        *(f"{what} {n}" for what in ("title", "issue", "reply") for n in (1, 2, 3)),
        *(f"{what} {n}" for what in ("comment", "pull", "review", "answer") for n in (1, 2)),
        *("pull title", "on a line", "on a commit", "topic", "question", "notes", "v1"),
    }
    by_id = {text.id: text for text in texts}
    assert len(by_id) == len(texts)
    assert [each.body for each in by_id["issue/1"].earlier_bodies] == ["issue 1", "issue 2"]


def test_a_deleted_revision_is_no_longer_exposed(world, repo, opened):
    issue = repo.open_issue("title", "private")
    issue.edit("harmless")
    world.delete_revisions(issue)
    assert everything_said(opened.exposure.texts(None)) == {"title", "harmless"}


def test_reading_again_costs_what_changed(world, repo, opened):
    world.fake.limits.page = 2
    opened.describe()
    costs = []
    for count in (3, 12):
        comments = [repo.open_issue("old", "old").comment("old") for _ in range(count)]
        world.clock.advance(hours=1)
        since = world.clock.now()
        comments[0].edit("new")
        with world.counting() as calls:
            assert [text.body for text in opened.exposure.texts(since)] == ["old", "new"]
        costs.append(len(calls))
    # One call for each of eight listings, and one for the revisions of what was edited.
    assert costs == [9, 9]


def test_a_refused_part_is_unread_and_the_rest_follow(world, repo, opened):
    world.discuss(repo, "topic", "question")
    repo.open_issue("title", "body")
    world.withdraw("discussions")
    issue, unread = opened.exposure.texts(None)
    assert (issue.body, unread) == ("body", Unread("discussions", "GraphQL answered FORBIDDEN"))

    world.faults.fail("error", "~/releases")
    with pytest.raises(Unavailable):
        list(opened.exposure.texts(None))


def test_files_are_downloaded_and_the_token_stays_at_home(world, repo, opened):
    issue = repo.open_issue("title")
    issue.attach("my notes.zip", b"attached")
    issue.edit("The link is gone, but not from the history")
    repo.release(assets={"dump.tar": b"released"})

    contents = {}
    for attachment in [each for text in opened.exposure.texts(None) for each in text.attachments]:
        world.fake.tokens.expire()
        with opened.exposure.download(attachment) as chunks:
            contents[attachment.name] = b"".join(chunks)

    assert contents == {"my notes.zip": b"attached", "dump.tar": b"released"}
    assert world.fake.tokens_sent_to_storage == []


def test_dropped_commits_are_named_and_can_be_fetched(world, repo, opened, tmp_path):
    overwritten = repo.push({"a.md": "1"})
    repo.push({"a.md": "2"}, force=True)
    deleted = repo.push({"b.md": "b"}, branch="side")
    repo.delete_branch("side")
    world.clock.advance(hours=1)
    since = world.clock.now()
    pull = repo.open_pull({"c.md": "1"}, fork=True)
    in_fork = pull.head
    pull.push({"c.md": "2"}, force=True)

    assert set(opened.exposure.dropped_commits(None)) == {overwritten, deleted, in_fork}
    assert list(opened.exposure.dropped_commits(since)) == [in_fork]

    remote = opened.exposure.code_remote()
    git(tmp_path, "clone", "--mirror", remote.url, ".", authorization=remote.authorization)
    assert git(tmp_path, "rev-parse", "refs/pull/1/head") == pull.head
    assert in_fork not in git(tmp_path, "cat-file", "--batch-all-objects", "--batch-check")
    git(tmp_path, "fetch", "origin", in_fork, authorization=remote.authorization)
    assert git(tmp_path, "show", f"{in_fork}:c.md") == "1"


def test_a_wiki_that_cannot_be_read_is_not_taken_for_none(world, repo, opened, tmp_path):
    assert opened.exposure.wiki_remote() is None
    repo.write_wiki("Home", "a page")
    remote = opened.exposure.wiki_remote()
    git(tmp_path, "clone", remote.url, ".", authorization=remote.authorization)
    assert (tmp_path / "Home.md").read_text() == "a page"

    world.withdraw("contents")
    with pytest.raises(Refused):
        opened.exposure.wiki_remote()


def test_a_fork_is_still_named_once_the_revert_has_detached_it(world, repo, opened):
    repo.fork(world.reader)
    world.clock.advance(hours=1)
    flipped = world.clock.now()
    repo.make_public()
    fork = repo.fork(world.stranger)
    for _ in ("public", "private again"):
        assert [each.url for each in opened.exposure.forks(flipped).listed] == [
            f"{world.fake.url}/{fork}"
        ]
        opened.set_visibility("private")
