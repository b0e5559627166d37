"""What every adapter must make of its forge's real webhooks."""

import hashlib
import hmac

import pytest

from bot.forge.values import User


def kinds(events):
    return {event.kind for event in events}


def only(kind, events):
    [event] = [event for event in events if event.kind == kind]
    return event


def test_webhooks_are_signed_and_come_once(world, bare_repo):
    world.deliveries()
    bare_repo.open_issue("One")

    [delivery] = world.deliveries()

    digest = hmac.new(world.webhook_secret.encode(), delivery.body, hashlib.sha256).hexdigest()
    assert delivery.headers["x-hub-signature-256"] == f"sha256={digest}"
    assert world.deliveries() == []


def test_changes_to_an_issue(adapter, world, bare_repo):
    key = adapter.forge.find(bare_repo.full_name).key
    adapter.events()

    issue = bare_repo.open_issue("One", None, by=world.writer)
    opened = only("issue", adapter.events())
    assert (opened.repository, opened.number) == (key, issue.number)
    assert opened.sender == User(world.writer.id, world.writer.login)

    for change, kind in [
        (lambda: issue.edit("New"), "issue"),
        (lambda: issue.edit(title="New"), "issue"),
        (lambda: issue.label("handoff"), "issue"),
        (lambda: issue.unlabel("handoff"), "issue"),
        (issue.close, "content"),
        (issue.reopen, "issue"),
    ]:
        change()
        assert kinds(adapter.events()) == {kind}


def test_only_a_new_comment_is_a_command(adapter, bare_repo):
    issue = bare_repo.open_issue("One")
    adapter.events()

    issue.comment("Thanks").edit("/onrecord audit")
    assert kinds(adapter.events()) == {"content"}

    comment = issue.comment("Please:\n/onrecord audit")
    events = adapter.events()
    command = only("command", events)
    assert (command.number, command.subject) == (issue.number, str(comment.id))
    assert kinds(events) == {"command", "content"}


def test_the_life_of_a_pull_request(adapter, repo):
    repo.push({"b.txt": "b"}, branch="stable")
    pull = repo.open_pull({"a.txt": "a\n"})
    assert only("pull", adapter.events()).number == pull.number

    for change, expected, unexpected in [
        (lambda: pull.push({"c.txt": "c"}), "pull", "pull_closed"),
        (lambda: pull.change_base("stable"), "pull", "pull_closed"),
        (lambda: pull.edit("Why"), "content", "pull"),
        (lambda: pull.review("Fine", [("a.txt", 1, "Hm")]), "content", "pull"),
        (lambda: pull.comment("/onrecord recheck"), "command", "pull"),
        (pull.close, "pull_closed", "pull"),
        (pull.reopen, "pull", "pull_closed"),
        (pull.merge, "pull_closed", "pull"),
    ]:
        change()
        seen = kinds(adapter.events())
        assert expected in seen
        assert not seen & {unexpected, "issue"}


def test_a_push_names_both_tips(adapter, repo):
    adapter.events()
    before = repo.tip()

    after = repo.push({"a.txt": "a"})
    [push] = adapter.events()
    assert (push.kind, push.branch, push.before, push.subject) == ("push", "main", before, after)

    first = repo.push({"b.txt": "b"}, branch="new/one")
    [push] = adapter.events()
    assert (push.kind, push.branch, push.before, push.subject) == ("push", "new/one", "", first)


def test_whatever_else_could_be_exposed_is_content(adapter, repo):
    repo.push({"a.txt": "a"}, branch="old")
    adapter.events()
    for change in (
        lambda: repo.tag("t1"),
        lambda: repo.delete_branch("old"),
        lambda: repo.write_wiki("Home", "Hello"),
        lambda: repo.release("Notes"),
    ):
        change()
        assert kinds(adapter.events()) == {"content"}


def test_a_repository_comes_and_goes(adapter, world):
    repo = world.create_repo(files={})
    assert ("repository", repo.id) in {(it.kind, it.repository.id) for it in adapter.events()}
    repo.delete()
    assert {(it.kind, it.repository.id) for it in adapter.events()} == {("removed", repo.id)}


def test_a_bad_payload_is_refused_without_quoting_it(adapter):
    assert adapter.forge.read_event("never_heard_of", {}) == []
    for payload in (
        {},
        {"action": "opened", "repository": {"id": 1}, "issue": {"number": "private"}},
    ):
        with pytest.raises(ValueError, match=r"missing|not valid") as raised:
            adapter.forge.read_event("issues", payload)
        assert "private" not in str(raised.value)
    assert adapter.calls == []
