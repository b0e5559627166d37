"""Webhooks: Octokit's examples of the real ones, and the fake's."""

import json
from collections import defaultdict

import pytest

from bot.forge.github.events import read_event
from bot.forge.values import RepoKey
from tests.support import tools
from tests.support.fake_github.bot_side import events_of, failing, forge, opened, world  # noqa: F401

CONTENT = (
    "commit_comment create delete discussion discussion_comment gollum issue_comment"
    " pull_request_review pull_request_review_comment release"
)
EXPECTED = {
    **{name: {"content"} for name in CONTENT.split()},
    "issues": {"content"},
    "pull_request_review": {"pull", "content"},
    **{
        f"issues.{action}": {"issue"}
        for action in ("opened", "edited", "reopened", "labeled", "unlabeled")
    },
    **{f"pull_request.{action}": {"pull"} for action in ("opened", "reopened", "synchronize")},
    "pull_request.closed": {"pull_closed"},
    "check_suite.rerequested": {"rerun"},
    "merge_group.checks_requested": {"merge_group"},
    "push": {"push", "content"},
    "public": {"publicized"},
    "repository.publicized": {"publicized"},
    "repository.deleted": {"removed"},
    **{
        f"repository.{action}": {"repository"}
        for action in ("created", "renamed", "transferred", "privatized", "edited")
    },
    "installation.created": {"repository"},
    "installation.new_permissions_accepted": {"repository"},
    "installation.deleted": {"removed"},
    "installation_repositories.added": {"repository"},
    "installation_repositories.removed": {"removed"},
}


@pytest.fixture(scope="module")
def examples():
    folder = tools.npm_package("@octokit/webhooks-examples")
    return [
        (webhook["name"], payload)
        for index in sorted(folder.glob("*/index.json"))
        for webhook in json.loads(index.read_bytes())
        for payload in webhook["examples"]
    ]


def test_every_published_example_is_read_as_its_kind(examples):
    kinds = defaultdict(set)
    for name, payload in examples:
        events = read_event(name, payload)
        action = f"{name}.{payload.get('action')}"
        kinds[name if name in EXPECTED and action not in EXPECTED else action] |= {
            e.kind for e in events
        }
        installation = payload.get("installation", {}).get("id", 0)
        if "repository" in payload and events:
            assert {e.repository for e in events} == {
                RepoKey(payload["repository"]["id"], installation)
            }
    assert {key: found for key, found in kinds.items() if found} == EXPECTED


@pytest.mark.parametrize("junk", [None, "private text", [1], {"id": "private text"}])
def test_a_damaged_payload_is_read_or_refused_without_quoting_it(examples, junk):
    refusals = []
    for name, payload in examples:
        for key in payload:
            try:
                read_event(name, payload | {key: junk})
            except ValueError as error:
                refusals.append(str(error))
    assert any(refusal.startswith("repository") for refusal in refusals)
    assert not any("private text" in refusal for refusal in refusals)


def test_only_a_new_comment_is_a_command(world, repo, forge):
    issue = repo.open_issue("A title")
    world.deliveries()
    command = issue.comment("/onrecord recheck", by=world.writer)
    issue.comment("Thanks").edit("/onrecord recheck")
    events = events_of(world, forge)
    assert [event.kind for event in events] == ["command", "content", "content", "content"]
    assert (events[0].number, events[0].subject, events[0].sender.id) == (
        1,
        str(command.id),
        world.writer.id,
    )


def test_pull_requests_refs_and_reruns(world, repo, forge, opened):
    repo.push({"a.md": "a"}, branch="next")
    pull = repo.open_pull({"b.md": "b"}, fork=True)
    opened.set_check(pull.head, failing())
    world.deliveries()

    def kinds():
        return [event.kind for event in events_of(world, forge)]

    pull.edit("New words")
    assert kinds() == ["content"]
    pull.change_base("next")
    assert kinds() == ["pull", "content"]
    for suite in (False, True):
        world.rerun(repo, pull.head, suite=suite)
        assert [(e.kind, e.number, e.subject) for e in events_of(world, forge)] == [
            ("rerun", 0, pull.head)
        ]
    repo.tag("v1")
    repo.delete_branch("next")
    assert set(kinds()) == {"content"}
    repo.make_public()
    assert kinds() == ["publicized", "publicized"]
