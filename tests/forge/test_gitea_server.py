"""What is particular to Gitea, against a real one."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from structlog.testing import capture_logs

from bot.forge.errors import Refused, Unavailable
from bot.forge.exposure import Unread
from bot.forge.values import CheckResult, Comparison, Label, Lookup, RepoKey, ResolvedObject, User
from tests.support.adapter import Adapter
from tests.support.gitea_inbox import Inbox
from tests.support.waiting import eventually


@pytest.fixture
def world(gitea):
    return gitea


def join_team(world, permission, units):
    team = {
        "name": "bots",
        "permission": permission,
        "units": units,
        "includes_all_repositories": True,
    }
    created = world.api("POST", f"/orgs/{world.organisation}/teams", json=team)
    world.api("PUT", f"/teams/{created['id']}/members/{world.bot.login}")


def test_a_name_that_passed_to_another_repository_does_not_go_unnoticed(adapter, world):
    repo = world.create_repo("public", name="notes", files={})
    old_name = repo.full_name
    repo.rename("old-notes")
    namesake = world.create_repo("public", name="notes", files={})
    opened = adapter.forge.open(RepoKey(repo.id), old_name)

    with (
        capture_logs() as logs,
        pytest.raises(Unavailable, match=f"Repository {namesake.id} has taken"),
    ):
        opened.set_visibility("private")

    assert repo.visibility == "private"
    assert [(it["log_level"], it["other_repository"]) for it in logs] == [("error", namesake.id)]


def test_after_a_poll_an_old_name_does_no_harm(adapter, world):
    repo = world.create_repo("public", name="notes", files={})
    [before] = adapter.forge.repositories()
    repo.rename("old-notes")
    namesake = world.create_repo("public", name="notes", files={})

    [key] = adapter.forge.public_among([before])
    adapter.forge.open(key, before.full_name).set_visibility("private")

    assert (repo.visibility, namesake.visibility) == ("private", "public")


def test_an_old_name_never_publishes_another_repository(adapter, world):
    repo = world.create_repo(name="notes", files={})
    [before] = adapter.forge.repositories()
    repo.rename("old-notes")
    namesake = world.create_repo(name="notes", files={})

    adapter.forge.open(before.key, before.full_name).set_visibility("public")

    assert (repo.visibility, namesake.visibility) == ("public", "private")


def test_a_rename_during_a_job_is_followed(adapter, bare_repo):
    issue = bare_repo.open_issue("One")
    opened = adapter.open(bare_repo)
    bare_repo.rename("renamed")

    opened.create_comment(issue.number, "Hello")

    assert issue.bot_comment == "Hello"


def test_a_bot_in_a_team_is_polled_in_one_call(adapter, world):
    repos = [world.create_repo(files={}), world.create_repo("internal", files={})]
    repos[0].remove_bot()
    join_team(world, "admin", ["repo.code", "repo.issues", "repo.pulls"])
    known = adapter.forge.repositories()
    for repo in repos:
        repo.make_public()

    with adapter.counting() as calls:
        public = adapter.forge.public_among(known)

    assert (public, calls) == ({RepoKey(repo.id) for repo in repos}, ["GET"])


def test_a_mere_writer_can_neither_revert_nor_ask_for_rights(adapter, world):
    repo = world.create_repo("public", files={})
    world.grant(repo.full_name, world.bot, "write")
    opened = adapter.open(repo)

    with pytest.raises(Refused, match="403"):
        opened.set_visibility("private")
    with pytest.raises(Refused, match="403"):
        opened.permission(User(world.owner.id, world.owner.login))
    with pytest.raises(Refused, match="custom properties"):
        opened.set_property("publication", "blocked")


def test_a_login_that_changed_hands_has_no_rights(adapter, world, bare_repo):
    assert adapter.open(bare_repo).permission(User(world.stranger.id, world.owner.login)) == "none"


def test_a_fork_that_stays_public_is_a_refusal(adapter, world):
    fork = world.create_repo("public").fork(world.writer)
    rights = {"permission": "admin"}
    world.api("PUT", f"/repos/{fork}/collaborators/{world.bot.login}", by=world.writer, json=rights)
    found = adapter.forge.find(fork)

    assert not found.owner_is_organisation
    with pytest.raises(Refused):
        adapter.forge.open(found.key, fork).set_visibility("private")


def test_public_access_is_seen_without_the_token(adapter, world, repo):
    repo.write_wiki("Home", "Hello")
    opened = adapter.open(repo)
    assert opened.exposure.open_to_anonymous() == ()

    world.open_to_anonymous(repo, "issues")
    assert opened.exposure.open_to_anonymous() == ("issues",)
    world.open_to_anonymous(repo, "code")
    world.open_to_anonymous(repo, "wiki")
    assert opened.exposure.open_to_anonymous() == ("code", "issues", "wiki")
    assert opened.describe().visibility == "private"


def test_parts_that_the_bot_may_not_read_are_unread_and_not_empty(adapter, world, repo):
    repo.open_issue("Hidden")
    repo.write_wiki("Home", "Hidden")
    repo.release("Shown")
    repo.remove_bot()
    join_team(world, "write", ["repo.code", "repo.pulls", "repo.releases"])
    exposure = adapter.open(repo).exposure

    found = [it.what if isinstance(it, Unread) else it.body for it in exposure.texts(None)]

    assert found == ["the issues", "Shown"]
    with pytest.raises(Refused):
        exposure.wiki_remote()


def test_the_merge_base_moves_when_the_base_is_merged_in(adapter, world, repo):
    pull = repo.open_pull({"a.txt": "a"})
    first = pull.head
    merged_in = repo.push({"b.txt": "b"})
    world.api("POST", f"{pull.pull_path}/update")
    world.pushed(repo.full_name, pull.branch, pull.head)
    tip = repo.push({"c.txt": "c"})
    expected = Comparison(merged_in, frozenset({first, pull.head}))
    opened = adapter.open(repo)

    assert opened.compare(tip, pull.head) == expected
    eventually(lambda: world.api("GET", pull.pull_path)["mergeable"], "Gitea to catch up")
    opened.pull(pull.number)
    with adapter.counting() as calls:
        assert opened.compare(tip, pull.head, pull.number) == expected
    assert calls == ["GET"]


def test_the_calls_of_a_pull_request_job_fit_the_budget(adapter, repo):
    written = repo.open_pull({"a.txt": "a"})
    [known] = adapter.forge.repositories()

    with adapter.counting() as calls:
        opened = adapter.forge.open(known.key, known.full_name)
        opened.describe()
        pull = opened.pull(written.number)
        opened.compare(opened.branch_tip("main"), pull.head, pull.number)
        opened.tree(pull.head)
        opened.comments(pull.number)
        opened.set_check(pull.head, CheckResult("success", "No findings", ""))

    assert len(calls) == 7


def test_jobs_at_once_create_a_label_once(adapter, world, bare_repo):
    issues = [bare_repo.open_issue(f"Issue {n}") for n in range(6)]
    label = Label("handoff", "0e8a16", "A handoff")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda it: adapter.open(bare_repo).add_labels(it.number, [label]), issues))

    assert len(world.listing(f"{bare_repo.path}/labels")) == 1
    assert [issue.labels for issue in issues] == [{"handoff"}] * 6


def test_a_long_timeline_is_read_to_its_end(adapter, bare_repo):
    issue = bare_repo.open_issue("0")
    for n in range(1, 56):
        issue.edit(title=str(n))

    [text] = adapter.open(bare_repo).exposure.texts(None)

    assert text.earlier_titles == tuple(map(str, range(55)))


def test_an_edited_review_is_read_with_its_first_text(adapter, world, repo):
    pull = repo.open_pull({"a.txt": "a\n"})
    pull.review("first review", [("a.txt", 1, "first line")])
    exposure = adapter.open(repo).exposure
    reviews = [text for text in exposure.texts(None) if text.kind == "review"]
    for text in reviews:
        path = f"{repo.path}/issues/comments/{text.id.partition('/')[2]}"
        world.api("PATCH", path, json={"body": text.body.replace("first", "second")})

    found = {it.body: [old.body for old in it.earlier_bodies] for it in exposure.texts(None)}
    assert (found["second review"], found["second line"]) == (["first review"], [])


def test_a_branch_named_like_a_commit_is_not_that_commit(adapter, repo):
    repo.push({"a.txt": "a"}, branch="abc1234")
    assert list(adapter.open(repo).look_up([Lookup("commit", "abc1234")]).values()) == ["unchecked"]


def test_a_run_is_missing_only_if_no_waiting_one_could_have_its_number(adapter, world):
    workflow = "on: push\njobs:\n  a:\n    runs-on: none\n    steps:\n      - run: 'true'\n"
    repo = world.create_repo(files={".gitea/workflows/a.yml": workflow})
    [run] = eventually(
        lambda: world.api("GET", f"{repo.path}/actions/runs")["workflow_runs"], "a run"
    )

    answers = adapter.open(repo).look_up([Lookup("run", str(it)) for it in (run["id"], 99, 9999)])

    assert list(answers.values()) == [ResolvedObject(), "unchecked", "missing"]


def test_the_driver_hands_webhooks_to_the_bot_or_to_a_server(world, bare_repo):
    rounds = []
    world.deliveries()
    world.attach(lambda deliveries: rounds.append([it.payload["action"] for it in deliveries]))

    with world.paused():
        bare_repo.open_issue("One").close()
    bare_repo.make_public()
    assert rounds == [["opened", "closed"], []]

    with closing(Inbox()) as server:
        world.send_webhooks_to(server.url)
        bare_repo.open_issue("Two")
        assert [it.payload["action"] for it in server.take()] == ["opened"]


def test_the_driver_minds_a_comment_that_was_never_read(world, bare_repo):
    issue = bare_repo.open_issue("One")
    with closing(Adapter(world)) as adapter:
        adapter.open(bare_repo).create_comment(issue.number, "Hello")

    assert world.unread_comments() == ["Hello"]
    assert issue.bot_comment == "Hello"
    assert world.unread_comments() == []
