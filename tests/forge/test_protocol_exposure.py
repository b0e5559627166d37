"""What every adapter must show an audit."""

from datetime import UTC, datetime

from bot.forge.exposure import Unread
from tests.support.adapter import next_second
from tests.support.driver_git import git


def texts(exposure, since=None):
    found = list(exposure.texts(since))
    assert [it for it in found if isinstance(it, Unread)] == []
    assert len({it.id for it in found}) == len(found)
    return found


def mirror(remote, folder):
    git(
        folder.parent,
        "clone",
        "--mirror",
        remote.url,
        folder.name,
        authorization=remote.authorization,
    )
    return folder


def test_every_kind_of_text_is_listed(adapter, world, repo):
    issue = repo.open_issue("First title", "issue body", by=world.writer, labels=["handoff"])
    issue.edit(title="Second title")
    issue.comment("issue comment")
    issue.close()
    pull = repo.open_pull({"a.txt": "a\n"}, body="pull body")
    pull.comment("pull comment")
    pull.review("review body", [("a.txt", 1, "line comment")])
    pull.close()
    repo.release("release notes")

    found = {it.body: it for it in texts(adapter.open(repo).exposure)}

    assert {body: (it.kind, it.number) for body, it in found.items()} == {
        "issue body": ("issue", 1),
        "issue comment": ("comment", 1),
        "pull body": ("pull", 2),
        "pull comment": ("comment", 2),
        "review body": ("review", 2),
        "line comment": ("review", 2),
        "release notes": ("release", 0),
    }
    text = found["issue body"]
    assert (text.id, text.title, text.earlier_titles) == (
        "issue/1",
        "Second title",
        ("First title",),
    )
    assert (text.labels, text.author.login, text.url) == (
        {"handoff"},
        world.writer.login,
        issue.url,
    )
    assert not any(it.earlier_bodies for it in found.values())


def test_earlier_bodies_are_shown_or_named_as_a_blind_spot(adapter, bare_repo):
    issue = bare_repo.open_issue("One", "first")
    issue.edit("second")
    issue.edit("third")
    issue.comment("before").edit("after")
    exposure = adapter.open(bare_repo).exposure

    earlier = {it.body: [old.body for old in it.earlier_bodies] for it in texts(exposure)}

    assert earlier["after"] == ["before"]
    if exposure.shows_revisions:
        assert earlier["third"] == ["first", "second"]
    else:
        assert any("edit history" in spot for spot in exposure.not_readable)


def test_a_later_look_costs_what_changed(adapter, bare_repo):
    issues = [bare_repo.open_issue(f"Issue {n}", f"body {n}") for n in range(20)]
    issues[0].comment("old")
    comment = issues[1].comment("to be edited")
    since = next_second()
    comment.edit("edited")
    issues[2].edit("new body")
    exposure = adapter.open(bare_repo).exposure

    with adapter.counting() as calls:
        bodies = {it.body for it in texts(exposure, since)}

    assert {"edited", "new body"} <= bodies <= {"edited", "new body", "body 1"}
    assert len(calls) <= 10


def test_attachments_and_assets_are_downloaded(adapter, repo):
    issue = repo.open_issue("One")
    issue.attach("log.txt", "on the issue")
    issue.comment("See").attach("notes.txt", "on the comment")
    repo.release("Notes", {"build.zip": b"PK\0\xff" * 50_000})
    exposure = adapter.open(repo).exposure

    contents = {}
    for text in texts(exposure):
        for attachment in text.attachments:
            with exposure.download(attachment) as chunks:
                contents[text.kind] = b"".join(chunks)

    assert contents == {
        "issue": b"on the issue",
        "comment": b"on the comment",
        "release": b"PK\0\xff" * 50_000,
    }


def test_dropped_commits_are_named_and_can_be_fetched(adapter, repo, tmp_path):
    replaced = repo.push({"a.txt": "replaced"})
    deleted = repo.push({"b.txt": "deleted"}, branch="draft")
    pull = repo.open_pull({"c.txt": "in a fork"}, fork=True, base="main")
    rewritten = pull.head
    since = next_second()
    pull.push({"c.txt": "clean"}, force=True)
    pull.close()
    repo.push({"a.txt": "clean"}, force=True)
    repo.delete_branch("draft")
    exposure = adapter.open(repo).exposure

    for start in (None, since):
        assert {replaced, deleted, rewritten} <= set(exposure.dropped_commits(start))

    remote = exposure.code_remote()
    clone = mirror(remote, tmp_path / "code.git")
    git(clone, "fetch", remote.url, deleted, rewritten, authorization=remote.authorization)
    assert git(clone, "show", f"{deleted}:b.txt", f"{rewritten}:c.txt") == "deletedin a fork"
    assert git(clone, "show", f"refs/pull/{pull.number}/head:c.txt") == "clean"


def test_the_wiki_has_a_remote_once_it_has_a_page(adapter, repo, tmp_path):
    assert adapter.open(repo).exposure.wiki_remote() is None

    repo.write_wiki("Home", "Hello")

    clone = mirror(adapter.open(repo).exposure.wiki_remote(), tmp_path / "wiki.git")
    assert git(clone, "show", "HEAD:Home.md") == "Hello"


def test_forks_made_since_are_listed(adapter, world):
    repo = world.create_repo("public")
    repo.fork(world.reader)
    since = next_second()
    late = repo.fork(world.stranger)
    exposure = adapter.open(repo).exposure

    assert [fork.url.endswith(late) for fork in exposure.forks(since).listed] == [True]
    assert len(exposure.forks(datetime(2020, 1, 1, tzinfo=UTC)).listed) == 2


def test_an_empty_private_repository_exposes_nothing(adapter, bare_repo):
    exposure = adapter.open(bare_repo).exposure
    assert texts(exposure) == []
    assert list(exposure.dropped_commits(None)) == []
    assert exposure.open_to_anonymous() == ()
