"""What every adapter must do with git objects, pull requests, checks and pins."""

import pytest

from bot.forge.errors import NotFound, RepositoryGone
from bot.forge.values import Annotation, CheckResult, Comparison, Lookup, ResolvedObject
from tests.support.driver import Symlink

UNKNOWN = "1234567890" * 4
PASSED = CheckResult("success", "No findings", "All is well")
FAILED = CheckResult(
    "failure",
    "1 error",
    "D-1 was rewritten",
    (Annotation("a.md", 1, "error", "A rule", "Mend it"),),
)


def test_an_empty_repository_has_no_tip_and_no_pull_requests(adapter, bare_repo):
    opened = adapter.open(bare_repo)
    assert opened.branch_tip("main") is None
    assert opened.open_pulls() == []


def test_a_branch_is_found_by_its_whole_name_alone(adapter, repo):
    commit = repo.push({"a.txt": "a"}, branch="fix/é#1")
    opened = adapter.open(repo)

    assert opened.branch_tip("fix/é#1") == commit
    assert opened.branch_tip("main") == repo.tip()
    assert opened.branch_tip("fix") is None


def test_a_lost_repository_is_not_mistaken_for_an_empty_one(adapter, bare_repo):
    opened = adapter.open(bare_repo)
    bare_repo.remove_bot()

    with pytest.raises(RepositoryGone):
        opened.branch_tip("main")
    assert set(opened.look_up([Lookup("number", "1")]).values()) == {"unchecked"}


def test_files_come_byte_for_byte(adapter, world):
    files = {
        ".oss-oo/memory/é ü.md": "\ufeff請求書\r\n".encode(),
        "latin.md": b"caf\xe9\0",
        "empty.md": b"",
        "large.md": b"0123456789abcde\n" * 700_000,
    }
    repo = world.create_repo(files=files | {"link.md": Symlink("latin.md")})
    opened = adapter.open(repo)

    tree = opened.tree(repo.tip())
    ids = {entry.blob for entry in tree.values()}
    blobs = opened.blobs(ids)

    assert {path: blobs[it.blob] for path, it in tree.items()} == files | {"link.md": b"latin.md"}
    assert [path for path, it in tree.items() if it.is_symlink] == ["link.md"]
    assert all(it.size == len(blobs[it.blob]) for it in tree.values())
    assert adapter.open(repo).blobs(ids) == blobs


def test_a_large_tree_comes_whole_and_its_blobs_in_few_calls(adapter, world):
    files = {f"folder{n % 7}/{n}.md": str(n) for n in range(2100)}
    repo = world.create_repo(files=files)
    opened = adapter.open(repo)

    tree = opened.tree(repo.tip())
    with adapter.counting() as calls:
        blobs = opened.blobs([tree[path].blob for path in list(files)[:20]])

    assert tree.keys() == files.keys()
    assert (set(blobs.values()), len(calls)) == ({b"%d" % n for n in range(20)}, 1)


def test_unknown_objects_are_not_found(adapter, repo):
    opened = adapter.open(repo)
    with pytest.raises(NotFound):
        opened.tree(UNKNOWN)
    with pytest.raises(NotFound):
        opened.blobs([UNKNOWN])
    with pytest.raises(NotFound):
        opened.compare(repo.tip(), UNKNOWN)


def test_a_file_url_names_the_commit_and_the_line(adapter, bare_repo):
    url = adapter.open(bare_repo).file_url(UNKNOWN, "notes/a #1.md", 12)
    assert url.startswith(bare_repo.url)
    assert f"/{UNKNOWN}/notes/a%20%231.md?" in url
    assert url.endswith("#L12")


@pytest.mark.parametrize("fork", [False, True])
def test_a_pull_request_is_compared_from_where_it_began(adapter, world, repo, fork):
    start = repo.tip()
    written = repo.open_pull({"a.txt": "a"}, fork=fork)
    commits = {written.head, written.push({"b.txt": "b"})}
    tip = repo.push({"meanwhile.txt": "c"})
    opened = adapter.open(repo)

    pull = opened.pull(written.number)

    assert (pull.head, pull.base_branch, pull.is_open) == (written.head, "main", True)
    assert pull.author.login == (world.reader if fork else world.writer).login
    assert opened.branch_tip("main") == tip
    assert opened.compare(tip, pull.head, pull.number) == Comparison(start, frozenset(commits))
    assert opened.tree(pull.head).keys() == {"README.md", "a.txt", "b.txt"}

    rebased = written.push({"a.txt": "a"}, force=True, start="main")
    assert opened.compare(tip, rebased, pull.number) == Comparison(tip, frozenset({rebased}))
    assert opened.compare(tip, start) == Comparison(start, frozenset())


def test_open_pull_requests_follow_closing_and_a_new_base(adapter, repo):
    repo.push({"b.txt": "b"}, branch="stable")
    moved, closed = repo.open_pull({"a.txt": "a"}), repo.open_pull({"c.txt": "c"})
    moved.change_base("stable")
    closed.close()
    opened = adapter.open(repo)

    assert [(it.number, it.head, it.base_branch) for it in opened.open_pulls()] == [
        (moved.number, moved.head, "stable")
    ]
    assert not opened.pull(closed.number).is_open


def test_a_required_check_decides_the_merge(adapter, repo):
    repo.require_check()
    pull = repo.open_pull({"a.md": "a\n"})
    opened = adapter.open(repo)
    assert pull.check is None
    assert not pull.merge()

    opened.set_check(pull.head, FAILED)
    assert (pull.check.conclusion, pull.check.title) == ("failure", "1 error")
    if opened.has_check_runs:
        assert (pull.check.summary, pull.check.annotations) == (FAILED.summary, FAILED.annotations)
    assert not pull.merge()

    opened.set_check(pull.head, CheckResult("neutral", "1 warning", "A source is missing"))
    assert (pull.check.conclusion, pull.check.title) == (repo.world.warned, "1 warning")
    assert pull.merge()


def test_an_unchanged_check_is_written_only_when_asked_again(adapter, repo):
    tip = repo.tip()
    for result in (PASSED, FAILED, PASSED):
        adapter.open(repo).set_check(tip, result)
        assert repo.check(tip).conclusion == result.conclusion
    opened = adapter.open(repo)

    with adapter.counting() as unchanged:
        opened.set_check(tip, PASSED)
    with adapter.counting() as again:
        opened.set_check(tip, PASSED, again=True)

    assert set(unchanged) == {"GET"}
    assert set(again) - {"GET"}


def test_pins_are_looked_up(adapter, repo):
    issue = repo.open_issue("One")
    merged, unmerged = repo.open_pull({"a.txt": "a"}), repo.open_pull({"b.txt": "b"})
    assert merged.merge("squash")
    tip = repo.tip()
    opened = adapter.open(repo)
    expected = {
        Lookup("number", "1"): ResolvedObject(issue=opened.issue(issue.number)),
        Lookup("commit", tip[:7]): ResolvedObject(tip),
        Lookup("commit", tip): ResolvedObject(tip),
        Lookup("number", "99"): "missing",
        Lookup("number", "9" * 30): "missing",
        Lookup("commit", UNKNOWN[:7]): "missing",
        Lookup("run", "123456"): "missing",
    }
    pulls = [Lookup("number", str(pull.number)) for pull in (merged, unmerged)]

    answers = opened.look_up([*expected, *pulls])

    assert {lookup: answers[lookup] for lookup in expected} == expected
    assert [(answers[it].commit, answers[it].issue.is_pull) for it in pulls] == [
        (tip, True),
        (None, True),
    ]
