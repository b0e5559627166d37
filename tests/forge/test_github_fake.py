"""Keeps the fake honest: what the bot sends must suit GitHub's published descriptions."""

import hmac
import json
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count

import graphql
import pytest
from githubkit_schemas.latest import models
from pydantic import BaseModel

from bot.forge.connect import connect
from bot.forge.errors import ForgeError
from bot.forge.values import CheckResult, Label, Lookup
from tests.support import tools
from tests.support.fake_github import graph
from tests.support.fake_github.bot_side import failing, forge, opened, world  # noqa: F401
from tests.support.fake_github.faults import KINDS
from tests.support.fake_github.web import ROUTES
from tests.support.gitea_inbox import Inbox
from tests.support.github_world import GitHubWorld

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def published():
    described = json.loads(
        (tools.npm_package("@octokit/graphql-schema") / "schema.json").read_bytes()
    )
    return graphql.build_client_schema(described.get("data", described), assume_valid=True)


@pytest.fixture(scope="module")
def tour(tmp_path_factory):
    """The calls of a bot that does everything once, with lists long enough to be paged."""
    with closing(GitHubWorld(tmp_path_factory.mktemp("tour"))) as world:
        repo = world.create_repo(files={"a.md": "a", "b.md": "b"})
        pull, issue = repo.open_pull({"c.md": "c"}), repo.open_issue("A title", "A body")
        discussion = world.discuss(repo, "A topic", "A question")
        for n in range(2):
            for thread in (pull, issue):
                thread.edit(f"Body {n}", f"Title {n}")
            pull.review("A review")
            pull.push({"c.md": str(n)}, force=True)
            answer = world.reply(discussion, "An answer")
            world.reply(answer, "A reply")
            world.reply(answer, "Another")
        commit = repo.tip()
        world.define_property("publication")
        world.fake.limits.page = 1

        with closing(connect(world.settings)) as forge:
            opened = forge.open(forge.find(repo.full_name).key)
            label = Label("digest", "0e8a16", "Monthly")
            number = opened.create_issue("A digest", "A body", [label]).number
            opened.edit_issue(number, title="Another", body="Another", is_open=False)
            opened.add_labels(issue.number, [label])
            comment = opened.create_comment(number, "A comment")
            opened.was_edited(comment)
            opened.edit_comment(comment.id, "Another")
            opened.set_check(commit, failing(51))
            opened.set_check(commit, CheckResult("success", "Fine", "", url=repo.url))
            # `internal` is only in the Enterprise descriptions, which githubkit does not install.
            opened.set_visibility("private")
            opened.set_property("publication", "clear")
            opened.blobs([entry.blob for entry in opened.tree(commit).values()])
            opened.look_up([Lookup("number", "1"), Lookup("commit", commit)])
            assert forge.activity([opened.describe()], [opened.key])
            assert opened.survey_pulls(lambda path: True)
            for since in (None, LONG_AGO):
                list(opened.exposure.texts(since))
                list(opened.exposure.dropped_commits(since))
        for sign_in in (world.use_token, lambda: world.use_workflow_token(repo)):
            sign_in()
            with closing(connect(world.settings)) as forge:
                opened = forge.open(forge.find(repo.full_name).key)
                opened.set_check(commit, failing())
                assert opened.survey_pulls(lambda path: True)
        return world.calls


def assert_nothing_ignored(sent, parsed):
    """The models let unknown keys through, as GitHub does, which would hide a misspelt one."""
    if isinstance(parsed, BaseModel):
        names = {field.alias or name: name for name, field in type(parsed).model_fields.items()}
        assert sent.keys() <= names.keys()
        for key, value in sent.items():
            assert_nothing_ignored(value, getattr(parsed, names[key]))
    elif isinstance(parsed, list):
        for each, read in zip(sent, parsed, strict=True):
            assert_nothing_ignored(each, read)


def test_request_bodies_suit_githubs_description(tour):
    writes = [call for call in tour if call.is_write]
    for call in writes:
        sent = json.loads(call.body)
        assert_nothing_ignored(sent, getattr(models, call.route.model).model_validate(sent))
    unused = {route.model for route in ROUTES} - {call.route.model for call in writes}
    assert unused == {None, "ReposOwnerRepoLabelsPostBody", "ReposOwnerRepoMilestonesPostBody"}


def test_queries_suit_githubs_schema(tour, published):
    queries = {json.loads(call.body)["query"] for call in tour if call.path == "/graphql"}
    assert len(queries) >= 20
    rules = [*graphql.specified_rules, graphql.NoDeprecatedCustomRule]
    assert [
        e.message for q in queries for e in graphql.validate(published, graphql.parse(q), rules)
    ] == []


def test_the_fakes_schema_is_a_part_of_githubs(published):
    def outline(schema, names):
        for name in names:
            kind = schema.type_map[name]
            yield from ((name, value) for value in getattr(kind, "values", ()))
            for key, field in getattr(kind, "fields", {}).items():
                yield name, key, str(field.type)
                yield from (
                    (name, key, arg, str(each.type))
                    for arg, each in getattr(field, "args", {}).items()
                )

    names = [name for name in graph.schema().type_map if not name.startswith("__")]
    assert set(outline(graph.schema(), names)) - set(outline(published, names)) == set()


def test_random_faults_repeat_with_their_seed_and_strike_before_or_after(world, repo):
    # On this clock every wait is over by the next call.
    forge = connect(world.settings, clock=count(step=100).__next__)
    opened = forge.open(forge.find(repo.full_name).key)
    issue = repo.open_issue("A title")
    runs = []
    for _ in range(2):
        world.faults.clear()
        opened.describe()
        world.faults.at_random(0.5, seed=1)
        with world.counting() as calls:
            for n in range(60):
                with suppress(ForgeError):
                    opened.create_comment(issue.number, str(n))
        runs.append(calls)
    forge.close()

    assert [call.fault for call in runs[0]] == [call.fault for call in runs[1]]
    assert {call.fault for call in runs[0]} == {None, *KINDS}
    took_effect = [c for c in runs[0] + runs[1] if not c.fault or c.fault.endswith("_after")]
    assert issue.bot_comments == [json.loads(call.body)["body"] for call in took_effect]


def test_webhooks_can_be_doubled_held_and_sent_signed(world, repo):
    def titles(deliveries):
        return [each.payload["issue"]["title"] for each in deliveries]

    world.deliveries()
    with world.hooks.duplicated():
        repo.open_issue("twice")
    world.hooks.hold("issues")
    repo.open_issue("first")
    repo.open_issue("second")
    assert titles(world.deliveries()) == ["twice", "twice"]

    with closing(Inbox()) as inbox:
        world.send_webhooks_to(inbox.url)
        world.hooks.release(reverse=True)
        assert world.deliveries() == []
        arrived = inbox.take()
    assert titles(arrived) == ["second", "first"]
    signature = hmac.new(world.webhook_secret.encode(), arrived[0].body, "sha256").hexdigest()
    assert arrived[0].headers["x-hub-signature-256"] == f"sha256={signature}"


def test_reordered_webhooks_all_arrive(world, repo):
    world.deliveries()
    world.hooks.at_random(seed=1, reorder=0.5)
    numbers = [repo.open_issue("A title").number for _ in range(10)]
    arrived = [each.payload["issue"]["number"] for each in world.deliveries()]
    assert sorted(arrived) == numbers != arrived


def test_a_manifest_becomes_an_app_once(world):
    manifest = {
        "url": world.fake.url,
        "redirect_url": f"{world.fake.url}/back",
        "default_permissions": {"issues": "write"},
    }
    sent = world.request(
        "POST", "/settings/apps/new?state=abc", data={"manifest": json.dumps(manifest)}
    )
    back = sent.next_request.url.params
    conversion = f"/app-manifests/{back['code']}/conversions"

    assert back["state"] == "abc"
    assert world.api("POST", conversion)["permissions"] == {"metadata": "read", "issues": "write"}
    assert world.request("POST", conversion).status_code == 404
