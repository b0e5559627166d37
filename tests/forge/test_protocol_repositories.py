"""What every adapter must do with repositories, their visibility and people's rights."""

from datetime import UTC, datetime, timedelta

import pytest

from bot.forge.errors import NotFound, Refused, RepositoryGone
from bot.forge.values import RepoStatus, User


def test_the_bot_knows_its_name_and_asks_once(adapter, world):
    assert adapter.forge.me().login == world.bot.login
    with adapter.counting() as calls:
        adapter.forge.me()
    assert calls == []


def test_repositories_are_listed_and_described_alike(adapter, world):
    created = {
        kind: world.create_repo(kind, files={}) for kind in ("private", "internal", "public")
    }

    listed = adapter.forge.repositories()

    assert {it.visibility: (it.key.id, it.full_name) for it in listed} == {
        kind: (repo.id, repo.full_name) for kind, repo in created.items()
    }
    for it in listed:
        assert adapter.forge.open(it.key).describe() == it == adapter.forge.find(it.full_name)
        assert (it.default_branch, it.owner_is_organisation, it.archived) == ("main", True, False)
        assert it.owner.login == it.full_name.partition("/")[0]
        assert abs(datetime.now(UTC) - it.created_at) < timedelta(minutes=5)


@pytest.mark.parametrize("name", ["{}/absent", "no-slash", "{}/../../user"])
def test_an_unknown_name_is_not_found(adapter, world, name):
    with pytest.raises(NotFound):
        adapter.forge.find(name.format(world.organisation))


@pytest.mark.parametrize("earlier", ["private", "internal"])
def test_a_flip_is_polled_and_reverted_in_one_call(adapter, world, earlier):
    repo = world.create_repo(earlier, files={})
    world.create_repo(files={})
    known = adapter.forge.repositories()
    assert adapter.forge.public_among(known) == set()

    repo.make_public()
    [key] = adapter.forge.public_among(known)
    with adapter.counting() as calls:
        adapter.forge.open(key, repo.full_name).set_visibility(earlier)

    assert (key.id, calls) == (repo.id, ["PATCH"])
    assert repo.visibility == ("private" if world.forge == "gitea" else earlier)
    assert adapter.forge.public_among(known) == set()


def test_one_look_tells_the_visibility_the_tip_and_an_issue_s_texts(adapter, world, repo):
    issue = repo.open_issue("A question", "Why?")
    issue.comment("Because.")
    api = adapter.forge.open(adapter.forge.find(repo.full_name).key, repo.full_name)
    with adapter.counting() as calls:
        assert api.status() == RepoStatus("private", repo.tip())
    assert len(calls) == {"github": 1, "gitea": 2}[world.forge]

    repo.make_public()
    tip = repo.push({"a.txt": "a"})
    status = api.status(body_of=issue.number, comments_of=issue.number)
    assert status == RepoStatus("public", tip, "Why?", ("Because.",))
    assert api.status(body_of=99, comments_of=99) == RepoStatus("public", tip)


def test_an_empty_repository_has_no_tip(adapter, world):
    repo = world.create_repo(files={})
    api = adapter.forge.open(adapter.forge.find(repo.full_name).key, repo.full_name)
    assert api.status() == RepoStatus("private", None)


def test_the_poll_answers_only_for_those_asked_about(adapter, world):
    asked = adapter.forge.find(world.create_repo("public", files={}).full_name)
    world.create_repo("public", files={})
    assert adapter.forge.public_among([asked]) == {asked.key}


def test_being_private_already_is_success(adapter, bare_repo):
    adapter.open(bare_repo).set_visibility("private")
    assert bare_repo.visibility == "private"


def test_a_renamed_repository_is_still_reverted(adapter, world):
    repo = world.create_repo("public", files={})
    before = adapter.forge.find(repo.full_name)
    repo.rename("renamed")

    opened = adapter.forge.open(before.key, before.full_name)
    opened.set_visibility("private")

    assert repo.visibility == "private"
    assert opened.describe().full_name == repo.full_name


def test_a_write_goes_to_the_repository_and_not_to_the_one_with_its_old_name(adapter, world):
    repo = world.create_repo(name="notes", files={})
    before = adapter.forge.find(repo.full_name)
    repo.rename("old-notes")
    namesake = world.create_repo(name="notes", files={})

    adapter.forge.open(before.key, before.full_name).create_issue("Here", "")

    assert (len(repo.issues()), len(namesake.issues())) == (1, 0)


@pytest.mark.parametrize("visibility", ["private", "public"])
@pytest.mark.parametrize("loss", ["delete", "remove_bot"])
def test_a_lost_repository_is_gone(adapter, world, loss, visibility):
    repo = world.create_repo(visibility, files={})
    opened = adapter.open(repo)
    getattr(repo, loss)()

    with pytest.raises(RepositoryGone):
        opened.describe()
    assert adapter.forge.repositories() == []


def test_an_archived_repository_refuses_writes(adapter, bare_repo):
    bare_repo.archive()
    opened = adapter.open(bare_repo)

    assert opened.describe().archived
    with pytest.raises(Refused):
        opened.create_issue("Too late", "")


def test_rights_are_asked_of_the_forge(adapter, world, bare_repo):
    opened = adapter.open(bare_repo)
    people = (world.owner, world.writer, world.reader, world.stranger)

    rights = [opened.permission(User(person.id, person.login)) for person in people]

    assert rights == ["admin", "write", "read", "none"]
    assert opened.permission(User(987654, "deleted-account")) == "none"
