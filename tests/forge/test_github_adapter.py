"""What is particular to GitHub, against the fake. `test_protocol_*.py` have what forges share."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest

from bot.forge.connect import connect
from bot.forge.errors import NotFound, RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.values import CheckResult, Label, Lookup, RepoKey, ResolvedObject
from tests.support.fake_github.bot_side import events_of, failing, forge, opened, world  # noqa: F401
from tests.support.github_world import GitHubWorld


def test_a_revert_is_one_call_with_no_name_known(world, repo, forge, opened):
    repo.rename("renamed")
    repo.make_public()
    with world.counting() as calls:
        forge.open(opened.key).set_visibility("private")
    assert list(map(str, calls)) == ["PATCH ~"]
    assert repo.visibility == "private"


def test_a_revert_does_not_depend_on_the_undocumented_route_by_id(world, repo, forge, opened):
    repo.make_public()
    world.fake.routes_by_id = False
    forge.open(opened.key).set_visibility("private")
    assert repo.visibility == "private"


def test_passing_and_lasting_refusals_of_a_revert_differ(world, repo, opened):
    opened.set_visibility("private")
    repo.make_public()
    world.delay_reverts(repo, times=1)
    with pytest.raises(Unavailable):
        opened.set_visibility("internal")
    opened.set_visibility("internal")
    assert repo.visibility == "internal"

    repo.make_public()
    world.refuse_reverts(repo)
    with pytest.raises(Refused, match="422"):
        opened.set_visibility("private")
    world.withdraw("administration")
    with pytest.raises(Refused, match="403"):
        opened.set_visibility("private")


def test_an_old_name_that_another_repository_took_is_not_used(world, repo, forge, opened):
    old_name = repo.full_name
    issue = repo.open_issue("Ours")
    repo.rename("renamed")
    other = world.create_repo(name=old_name.partition("/")[2]).open_issue("Theirs")

    stale = forge.open(opened.key, old_name)
    stale.create_comment(1, "Hello")
    [answer] = stale.look_up([Lookup("number", "1")]).values()

    assert (issue.bot_comments, other.bot_comments) == (["Hello"], [])
    assert answer.issue.title == "Ours"


def test_a_write_follows_a_rename_in_the_middle_of_a_job(repo, opened):
    issue = repo.open_issue("A title")
    opened.describe()
    repo.rename("renamed")
    opened.create_comment(issue.number, "Hello")
    assert issue.bot_comments == ["Hello"]


def test_twenty_cold_calls_mint_one_token(world, repo, forge):
    key = RepoKey(repo.id, world.installation.id)
    with ThreadPoolExecutor(20) as threads:
        for _ in range(2):
            list(threads.map(lambda _: forge.open(key).describe(), range(20)))
            world.fake.tokens.expire()
    assert sum(call.is_mint for call in world.calls) == 2


@pytest.mark.parametrize("loss", ["uninstall", "suspend"])
def test_a_lost_installation_is_gone_and_never_a_missing_branch(world, forge, opened, loss):
    getattr(world, loss)()
    with pytest.raises(RepositoryGone):
        opened.branch_tip("main")
    assert forge.repositories() == []


def test_a_key_without_an_installation_finds_its_own(repo, forge):
    assert forge.open(RepoKey(repo.id)).describe().full_name == repo.full_name


def test_several_installations_are_listed_and_polled_by_the_page(world, forge):
    ours = [world.create_repo(files={}) for _ in range(3)]
    world.organisation = "other"
    world.new_organisation("other")
    theirs = [world.create_repo(files={}) for _ in range(2)]
    listed = forge.repositories()
    assert [each.full_name for each in listed] == [each.full_name for each in ours + theirs]

    theirs[0].make_public()
    with world.counting() as calls:
        assert forge.public_among(listed) == {listed[3].key}
    assert len(calls) == 2

    world.faults.fail("error", "/installation/repositories", skip=1)
    with pytest.raises(Unavailable):
        forge.repositories()


def test_a_truncated_tree_is_read_folder_by_folder(world, repo, opened):
    files = {f"{top}/{inner}/{name}.md": name for top in "ab" for inner in "xy" for name in "123"}
    commit = world.commit(repo, files)
    world.fake.limits.tree_entries = 4
    assert opened.tree(commit).keys() == {"README.md", *files}
    world.fake.limits.tree_entries = 2
    with pytest.raises(Refused):
        opened.tree(commit)


def test_only_blobs_that_graphql_would_spoil_cost_a_call_each(world, repo, opened):
    spoilt = {
        "bom": b"\xef\xbb\xbftext",
        "latin": b"caf\xe9",
        "binary": b"\0\1",
        "long": b"x" * 600_000,
    }
    files = spoilt | {f"note{n}": f"記録 {n}\r\n".encode() for n in range(20)} | {"empty": b""}
    tree = opened.tree(world.commit(repo, files))
    with world.counting() as calls:
        blobs = opened.blobs([tree[path].blob for path in files])
    assert {path: blobs[tree[path].blob] for path in files} == files
    assert len(calls) == 1 + len(spoilt)


def test_lookups_are_one_query_and_a_call_for_each_run(world, repo, opened):
    pull = repo.open_pull({"a.md": "a"}, by=world.other_bot)
    assert pull.merge("squash")
    merge = repo.tip()
    repo.push({"b.md": "b"}, branch="abc1234")
    expected = {
        Lookup("number", "1"): ResolvedObject(merge, opened.issue(1)),
        Lookup("number", "2"): "missing",
        Lookup("number", "9" * 10): "missing",
        Lookup("commit", merge[:7].upper()): ResolvedObject(merge),
        Lookup("commit", "0" * 6 + "a"): "missing",
        Lookup("commit", opened.tree(merge)["a.md"].blob): "missing",
        Lookup("commit", "abc1234"): "unchecked",
        Lookup("run", str(world.add_run(repo))): ResolvedObject(),
        Lookup("run", "5"): "missing",
    }
    opened.describe()
    with world.counting() as calls:
        assert opened.look_up(expected) == expected
    # The last makes sure that the missing run's 404 is not about the whole repository.
    assert [call.path[:9] for call in calls] == ["/graphql", "~/actions", "~/actions", "~"]


def test_a_lookup_that_is_refused_is_unchecked_and_spares_the_rest(world, repo, opened):
    repo.open_issue("A title")
    lookups = [Lookup("number", "1"), Lookup("run", "5"), Lookup("commit", repo.tip())]
    world.withdraw("issues", "actions")
    assert list(opened.look_up(lookups).values()) == [
        "unchecked",
        "unchecked",
        ResolvedObject(repo.tip()),
    ]
    world.faults.fail("error", "graphql")
    assert set(opened.look_up(lookups).values()) == {"unchecked"}


@pytest.mark.parametrize("limit", ["primary_limit", "secondary_limit"])
def test_a_rate_limit_is_not_taken_for_an_unchecked_lookup(world, opened, limit):
    world.faults.wait_seconds = 300
    world.faults.fail(limit, "graphql")
    with pytest.raises(RateLimited) as raised:
        opened.look_up([Lookup("number", "1")])
    assert 290 < raised.value.retry_after <= 300


def test_an_edit_within_the_first_second_is_seen(world, repo, opened):
    world.clock.freeze()
    issue = repo.open_issue("A title")
    issue.comment("As written")
    issue.comment("Harmless").edit("/onrecord release")
    assert [opened.was_edited(each) for each in opened.comments(issue.number)] == [False, True]


def test_a_label_is_given_its_look_once(world, repo, opened):
    label = Label("handoff:incomplete", "d93f0b", "Lacks something")
    opened.add_labels(repo.open_issue("One").number, [label])
    second = repo.open_issue("Two").number
    with world.counting() as calls:
        opened.add_labels(second, [label])
    assert len(calls) == 1
    assert [each["color"] for each in world.listing(f"{repo.path}/labels")] == ["d93f0b"]


def test_a_merge_group_names_its_head_and_its_base(world, repo, forge, opened):
    pulls = [repo.open_pull({f"{name}.md": name}) for name in "abc"]
    groups = [world.enqueue(pull) for pull in reversed(pulls)]
    told = [event for event in events_of(world, forge) if event.kind == "merge_group"]
    assert [(e.subject, e.before) for e in told] == [(g.head, g.base) for g in groups]

    repo.require_check()
    opened.set_check(groups[0].head, CheckResult("neutral", "A warning", ""))
    opened.set_check(groups[1].head, failing())
    assert world.run_queue(repo) == [3]


def test_a_custom_property_is_written_only_when_it_differs(world, repo, opened):
    with pytest.raises(Refused):
        opened.set_property("publication", "blocked")
    world.define_property("publication")
    with world.counting() as calls:
        for value in ("blocked", "blocked", "clear"):
            opened.set_property("publication", value)
    assert world.state(repo).properties == {"publication": "clear"}
    assert sum(call.is_write for call in calls) == 2


def test_a_lost_webhook_is_asked_for_again_once(world, repo, forge):
    with world.hooks.dropped():
        repo.open_issue("Too long ago")
        world.clock.advance(hours=2)
        repo.open_issue("Lost")
    repo.open_issue("Arrived")
    world.deliveries()
    since = world.clock.now() - timedelta(hours=1)

    assert forge.redeliver_failed(since) == 1
    assert [each.payload["issue"]["title"] for each in world.deliveries()] == ["Lost"]
    assert forge.redeliver_failed(since) == 0


def test_enterprise_server_has_its_own_version_and_addresses(tmp_path):
    with (
        closing(GitHubWorld(tmp_path, enterprise_server=True)) as server,
        closing(connect(server.settings)) as forge,
    ):
        repo = server.create_repo()
        opened = forge.open(forge.find(repo.full_name).key)
        lookup = Lookup("commit", repo.tip())
        assert opened.look_up([lookup]) == {lookup: ResolvedObject(repo.tip())}
        assert opened.exposure.code_remote().url == server.git_url(repo.full_name)
        assert opened.file_url("abc", "a b#.md", 3) == f"{repo.url}/blob/abc/a%20b%23.md?plain=1#L3"


def test_a_public_repository_costs_one_read_until_the_bot_is_removed(world, forge):
    repo = world.create_repo("public", files={})
    key = forge.find(repo.full_name).key
    forge.open(key).describe()
    with world.counting() as calls:
        forge.open(key).describe()
    assert len(calls) == 1

    repo.remove_bot()
    assert events_of(world, forge)[-1].kind == "removed"
    with pytest.raises(RepositoryGone):
        forge.open(key).describe()


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_a_transferred_repository_belongs_to_its_new_installation(world, forge, visibility):
    repo = world.create_repo(visibility, files={})
    old_key = forge.find(repo.full_name).key
    forge.open(old_key).describe()
    new_key = RepoKey(repo.id, world.new_organisation("other").id)
    world.transfer(repo, "other")

    assert forge.open(new_key).describe().full_name == "other/repo1"
    with pytest.raises(RepositoryGone):
        forge.open(old_key).describe()
    told = [(event.kind, event.repository) for event in events_of(world, forge)]
    assert told[-2:] == [("removed", old_key), ("repository", new_key)]


def test_a_persons_token_loses_a_public_repository_with_its_rights(world):
    world.use_token()
    repo = world.create_repo("public", files={})
    with closing(connect(world.settings)) as forge:
        opened = forge.open(RepoKey(repo.id))
        assert opened.describe().visibility == "public"
        repo.remove_bot()
        with pytest.raises(RepositoryGone):
            opened.describe()


def test_a_deleted_issue_is_not_found(world, repo, opened):
    issue = repo.open_issue("A title")
    issue.comment("A comment")
    world.delete_issue(issue)
    with pytest.raises(NotFound, match="410"):
        opened.issue(issue.number)
    assert list(opened.exposure.texts(None)) == []
