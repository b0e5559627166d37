"""What Gitea does not tell of a writer: the rights that a team gives, and hidden pushes."""

import pytest

from tests.support.fake_github.web import Response
from tests.support.gateway import gateway
from tests.support.publication import (
    PRIVATE,
    PUBLIC,
    ask_for_audit,
    on_gitea,
    posts,
    release,
    verdict,
)
from tests.support.samples import MEMORY

pytestmark = on_gitea
OTHER_FILE = {".oss-oo/memory/other.md": PRIVATE[MEMORY]}


@pytest.fixture
def repo(world, bot):
    return world.create_repo(files=PUBLIC)


@pytest.fixture
def hidden(world):
    person = world.team_member("hidden")
    world.api("PATCH", "/user/settings", by=person, json={"hide_activity": True})
    return person


def force_away(repo, by):
    repo.push(OTHER_FILE, by=by)
    repo.push({"a.txt": "a"}, force=True, by=by)


def force_back(repo, by):
    tip = repo.tip()
    repo.push(OTHER_FILE, by=by)
    repo._clone.push(repo._git_url, f"+{tip}:refs/heads/main", by)


def delete_branch(repo, by):
    repo.push(OTHER_FILE, branch="side", by=by)
    repo.delete_branch("side", by=by)


def delete_tag(repo, by):
    repo.tag("v1", repo._clone.commit(repo.tip(), OTHER_FILE, None, by), by=by)
    repo._clone.push(repo._git_url, ":refs/tags/v1", by)


@pytest.mark.parametrize("hide", [force_away, force_back, delete_branch, delete_tag])
def test_a_commit_that_only_a_webhook_named_blocks(world, bot, repo, hidden, hide):
    with world.paused():
        hide(repo, hidden)
    assert verdict(bot, repo) == "blocked"
    repo.make_public()
    assert repo.visibility == "private"
    assert "Private record `D-1`" in posts(repo)[0]


@pytest.mark.parametrize("is_built_on", [False, True])
def test_hidden_pushes_that_no_webhook_named_are_unknown(bot, repo, hidden, is_built_on):
    with bot.down():
        force_away(repo, hidden)
    if is_built_on:
        repo.push({"b.txt": "b"})
    bot.sweep()
    assert verdict(bot, repo) == "unknown"
    bot.advance(hours=1)
    repo.make_public()
    assert repo.visibility == "private"
    assert "`the pushes to main` (`no webhook or activity feed tells" in posts(repo)[0]

    release(repo)
    repo.make_public()
    assert repo.visibility == "public"


def test_hidden_pushes_that_webhooks_named_are_no_cause(bot, repo, hidden):
    repo.push({"a.txt": "a"}, by=hidden)
    repo.push({"b.txt": "b"}, force=True, by=hidden)
    bot.advance(hours=1)
    repo.push({"c.txt": "c"})
    assert verdict(bot, repo) == "clear"


def test_the_feed_alone_accounts_for_ordinary_work(world, bot, hidden):
    with bot.down():
        repo = world.create_repo(files=PUBLIC)
        repo.push({"a.txt": "a"}, branch="side")
        repo.push({"b.txt": "b"}, branch="side", force=True)
        world.api("PATCH", f"{repo.path}/branches/side", json={"name": "renamed"})
        world.api("POST", f"{repo.path}/branches", json={"new_branch_name": "copy"})
        world.api("POST", f"{repo.path}/contents/web.txt", json={"content": "YQ=="})
        for method in ("merge", "squash", "rebase"):
            assert repo.open_pull({method: "a"}).merge(method)
        repo.tag("v1")
    bot.sweep()
    assert verdict(bot, repo) == "clear"

    with bot.down():
        repo.push({"c.txt": "c"}, branch="renamed")
        repo.push({"c.txt": "c"})
    for _ in range(2):
        bot.sweep()
        assert verdict(bot, repo) == "clear"
        bot.advance(hours=1)


@pytest.mark.parametrize("way", ["initialised", "generated", "forked", "migrated"])
def test_what_a_repository_began_with_is_no_cause(world, bot, monkeypatch, way):
    source = world.create_repo("public", PUBLIC)
    source.push({"a.txt": "a"})
    source.push({"b.txt": "b"}, branch="side")
    world.api("PATCH", source.path, json={"template": True})
    owner = world.organisation
    route, fields = {
        "initialised": (f"/orgs/{owner}/repos", {"auto_init": True}),
        "generated": (f"{source.path}/generate", {"owner": owner, "git_content": True}),
        "forked": (f"{source.path}/forks", {"organization": owner}),
        "migrated": (
            "/repos/migrate",
            {"clone_addr": source._git_url, "repo_owner": owner, "repo_name": "new"},
        ),
    }[way]

    def new_repository(name, visibility):
        created = world.api("POST", route, json=fields | {"name": name, "private": True})
        world.api("PATCH", f"/repos/{created['full_name']}", json={"has_issues": True})
        world.grant(created["full_name"], world.bot, "admin")
        world.grant(created["full_name"], world.writer, "write")
        return created

    monkeypatch.setattr(world, "new_repository", new_repository)
    repo = world.create_repo(files=PUBLIC | {"c.txt": "c"}, name="new")
    assert "**The audit is clear:**" in ask_for_audit(repo)


def test_a_team_s_writer_is_answered_and_its_reader_is_not(world, repo):
    issue = repo.open_issue("Going public")
    issue.comment("/onrecord audit", by=world.team_member("readers", code="read"))
    assert posts(repo) == []

    writer = world.team_member("writers")
    issue.comment("/onrecord audit", by=world.reader)
    assert posts(repo) == []
    issue.comment("/onrecord audit", by=writer)
    assert "**The audit is clear:**" in posts(repo)[0]


def test_what_a_team_s_writer_wrote_just_before_a_flip_counts(world, repo):
    writer = world.team_member("writers")
    with world.paused():
        repo.open_issue("Notes", PRIVATE[MEMORY], by=writer)
        repo.make_public()
    assert repo.visibility == "private"
    assert "Private record `D-1`" in posts(repo)[0]


@pytest.mark.parametrize(
    "answer",
    [Response(500, b""), Response(200, b"001aERR wiki doesn't exist")],
    ids=["1.26", "later"],
)
@pytest.mark.parametrize("has_page", [False, True])
def test_a_wiki_that_git_fails_on_is_empty_only_if_it_has_no_page(world, bot, answer, has_page):
    def replay(target, body):
        return answer if ".wiki.git/info/refs" in target else body

    repo = world.create_repo(files=PUBLIC)
    with gateway(world.forge_url, rewrite=replay) as url:
        world.forge_url = url
        bot.restart()
        with world.paused():
            if has_page:
                repo.write_wiki("Home", "Hello")
        bot.sweep()
        repo.make_public()
    assert repo.visibility == ("private" if has_page else "public")
    assert ["Not read: `the wiki`" in text for text in posts(repo)] == [True] * has_page
    assert bool(bot.given_up()) == has_page
