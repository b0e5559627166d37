"""What every adapter must do with issues, labels and comments."""

from datetime import UTC, datetime

import pytest

from bot.forge.errors import NotFound
from bot.forge.values import Label, User
from tests.support.adapter import next_second

INCOMPLETE = Label("handoff:incomplete", "d93f0b", "Something is missing")
HANDOFF = Label("handoff", "0e8a16", "A handoff")


def numbers(issues):
    return [issue.number for issue in issues]


def test_an_issue_reads_as_it_was_written(adapter, world, bare_repo):
    body = "## State\r\n\r\n請求書 | done"
    written = bare_repo.open_issue("Handoff: é", body, by=world.writer, labels=["a b"])
    written.comment("Seen")

    issue = adapter.open(bare_repo).issue(written.number)

    assert (issue.title, issue.body, issue.labels) == ("Handoff: é", body, {"a b"})
    assert issue.author == User(world.writer.id, world.writer.login)
    assert (issue.is_open, issue.is_pull, issue.comment_count) == (True, False, 1)
    assert issue.url == written.url


def test_a_null_body_is_empty_and_an_unknown_issue_is_not_found(adapter, bare_repo):
    opened = adapter.open(bare_repo)
    assert opened.issue(bare_repo.open_issue("Bare", None).number).body == ""
    with pytest.raises(NotFound):
        opened.issue(99)


def test_lists_leave_out_pull_requests_and_filter(adapter, world, repo):
    old = repo.open_issue("Old")
    repo.open_issue("Closed", by=world.writer).close()
    pull = repo.open_pull({"a.txt": "a"})
    opened = adapter.open(repo)
    opened.create_issue("The bot's", "")
    old.backdate(datetime(2020, 1, 1, tzinfo=UTC))

    assert numbers(opened.issues(state="open")) == [1, 4]
    assert numbers(opened.issues(state="all")) == [1, 2, 4]
    assert numbers(opened.issues(state="all", since=datetime(2021, 1, 1, tzinfo=UTC))) == [2, 4]
    assert numbers(opened.issues(state="all", author=adapter.forge.me())) == [4]
    assert opened.issue(old.number).created_at == datetime(2020, 1, 1, tzinfo=UTC)
    assert opened.issue(pull.number).is_pull


def test_long_lists_come_whole(adapter, bare_repo):
    start = datetime(2020, 1, 1, tzinfo=UTC)
    issue, *_ = [bare_repo.open_issue(f"Issue {n}") for n in range(103)]
    texts = [str(n) for n in range(103)]
    for text in texts:
        issue.comment(text)
    opened = adapter.open(bare_repo)

    assert numbers(opened.issues(state="open")) == list(range(1, 104))
    assert [comment.body for comment in opened.comments(issue.number)] == texts
    assert sorted(comment.body for _, comment in opened.recent_comments(start)) == sorted(texts)


def test_the_bot_creates_and_edits_an_issue(adapter, bare_repo):
    opened = adapter.open(bare_repo)

    created = opened.create_issue("Digest", "First", [HANDOFF])
    [issue] = bare_repo.issues(title="Digest")
    assert (created.number, created.author) == (issue.number, adapter.forge.me())
    assert created.labels == issue.labels == {"handoff"}

    opened.edit_issue(issue.number, body="Second")
    assert (issue.title, issue.body, issue.is_open) == ("Digest", "Second", True)
    opened.edit_issue(issue.number, title="Done", is_open=False)
    assert (issue.title, issue.body, issue.is_open) == ("Done", "Second", False)
    opened.edit_issue(issue.number, is_open=True)
    assert issue.is_open


def test_labels_are_created_once_and_others_are_kept(adapter, world, bare_repo):
    first, second = bare_repo.open_issue("One", labels=["bug"]), bare_repo.open_issue("Two")
    opened = adapter.open(bare_repo)

    opened.add_labels(first.number, [HANDOFF, INCOMPLETE])
    opened.add_labels(first.number, [HANDOFF])
    opened.add_labels(second.number, [INCOMPLETE])
    assert first.labels == {"bug", "handoff", "handoff:incomplete"}
    colours = [(it["name"], it["color"]) for it in world.listing(f"{bare_repo.path}/labels")]
    assert [it for it in colours if it[0] == INCOMPLETE.name] == [(INCOMPLETE.name, "d93f0b")]

    for name in (INCOMPLETE.name, INCOMPLETE.name, "never/made"):
        opened.remove_label(first.number, name)
    assert (first.labels, second.labels) == ({"bug", "handoff"}, {"handoff:incomplete"})


def test_the_bot_writes_edits_and_deletes_a_comment(adapter, bare_repo):
    issue = bare_repo.open_issue("One")
    issue.comment("A person's")
    opened = adapter.open(bare_repo)

    created = opened.create_comment(issue.number, "First <!-- marker -->")
    assert created.author == adapter.forge.me()
    assert opened.comments(issue.number)[1] == created

    opened.edit_comment(created.id, "Second")
    assert issue.bot_comment == "Second"

    opened.delete_comment(created.id)
    assert [comment.body for comment in opened.comments(issue.number)] == ["A person's"]
    with pytest.raises(NotFound):
        opened.edit_comment(created.id, "Third")


def test_recent_comments_are_those_written_or_edited_since(adapter, repo):
    issue, pull = repo.open_issue("One"), repo.open_pull({"a.txt": "a"})
    issue.comment("Old")
    edited = issue.comment("To be edited")
    since = next_second()
    edited.edit("Edited")
    pull.comment("New")

    recent = adapter.open(repo).recent_comments(since)

    assert {(number, comment.body) for number, comment in recent} == {(1, "Edited"), (2, "New")}


def test_an_edit_is_told_however_quick(adapter, world, bare_repo):
    issue = bare_repo.open_issue("One")
    for untouched in ("/onrecord audit", "A | long one…\r\n" + "語 words " * 80, "And so on..."):
        issue.comment(untouched)
    next_second()
    issue.comment("Looks fine").edit("Looks fine\n/onrecord release", by=world.writer)
    opened = adapter.open(bare_repo)

    edits = [opened.was_edited(comment) for comment in opened.comments(issue.number)]

    assert edits == [False, False, False, True]
