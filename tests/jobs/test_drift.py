"""What a reviewer is told when a pull request changes what a record cites."""

import pytest
from inline_snapshot import snapshot

from tests.support.driver_git import git
from tests.support.publication import on_github
from tests.support.samples import CONFIG, MEMORY, record, rules_in, visible

pytestmark = pytest.mark.usefixtures("bot")
CLIENT = "src/client.py"
CODE = """\
class Client:
    def retry(self, call):
        for attempt in range(5):
            call('again', attempt)

    def close(self):
        return None
"""
RAISED = CODE.replace("5", "10")
CLAIM = "A request is tried at most 5 times."


def citing(sources=f"{CLIENT}#Client.retry", **changes):
    return record(statement=CLAIM, sources=sources, scope="path src/", **changes)


@pytest.fixture
def in_a_clone(world, onrecord, tmp_path, monkeypatch):
    def run(pull, *command):
        """Runs a command on the pull request's branch, and pushes what it wrote."""
        clone, url = tmp_path / pull.branch, world.git_url(pull.repo.full_name)
        arguments = ("clone", "--quiet", "--branch", pull.branch, url, clone)
        git(tmp_path, *arguments, authorization=world.writer.basic_authorization)
        monkeypatch.chdir(clone)
        assert onrecord(*command).code == 0
        pull.push({MEMORY: (clone / MEMORY).read_text()})

    return run


def test_from_a_changed_function_to_the_dashboard(world, in_a_clone):
    files = {CLIENT: CODE, MEMORY: citing(), CONFIG: "dashboard: {enabled: true}\n"}
    repo = world.create_repo(files=files)
    raising = repo.open_pull({CLIENT: RAISED})
    assert raising.check.title == "1 warning: evidence-changed in D-31"
    assert visible(raising.bot_comment) == snapshot("""\
This change has **1 warning**. The check still passes.

- **Warning:** `D-31` says “A request is tried at most 5 times.” It cites `src/client.py#Client.retry`, which this change alters. If the record still holds, run `onrecord verify D-31`. If not, run `onrecord supersede D-31` or `onrecord withdraw D-31`.\\
  [`.oss-oo/memory/billing.md`, line 3](…) · _evidence-changed_\
""")
    in_a_clone(raising, "verify", "D-31")
    assert (raising.check.conclusion, rules_in(raising.bot_comment)) == ("success", [])
    assert raising.merge("squash")

    for quiet in (RAISED.replace("'", '"').replace("(10)", "( 10, )"), RAISED.replace("None", "1")):
        pull = repo.open_pull({CLIENT: quiet})
        assert (pull.check.conclusion, pull.bot_comment) == ("success", None)

    renaming = repo.open_pull({CLIENT: None, "src/http.py": RAISED})
    assert rules_in(renaming.bot_comment) == ["path-moved"]
    assert "`onrecord check --fix` corrects" in renaming.bot_comment
    in_a_clone(renaming, "check", "--fix")
    assert (renaming.check.conclusion, rules_in(renaming.bot_comment)) == ("success", [])
    assert renaming.merge("squash")
    assert repo.check(repo.tip()) is None

    [dashboard] = repo.issues("Memory dashboard")
    assert "Nothing is open." in dashboard.body
    commit = repo.push({"src/http.py": CODE})
    assert f"“{CLAIM}”" in dashboard.body
    assert f"`src/http.py#Client.retry` changed ([{commit[:10]}]" in dashboard.body


def test_a_path_is_corrected_in_a_later_change(world):
    repo = world.create_repo(files={CLIENT: CODE, MEMORY: citing()})
    repo.push({CLIENT: None, "src/http.py": CODE, "src/other.py": "x = 1\n"})
    following = repo.open_pull({MEMORY: citing("src/http.py#Client.retry")})
    assert (following.check.conclusion, following.bot_comment) == ("success", None)
    rewriting = repo.open_pull({MEMORY: citing("src/other.py#x")})
    assert rules_in(rewriting.bot_comment) == ["record-rewritten"]


def test_a_line_is_read_at_its_baseline(world):
    repo = world.create_repo(files={CLIENT: CODE, MEMORY: citing(f"{CLIENT}:7")})
    shifted = "import os\n" * 4 + CODE
    repo.push({CLIENT: shifted})
    assert repo.open_pull({CLIENT: shifted.replace("5", "6")}).bot_comment is None
    changing = repo.open_pull({CLIENT: shifted.replace("None", "1")})
    assert rules_in(changing.bot_comment) == ["evidence-changed"]


@on_github
def test_a_change_to_no_cited_file_costs_no_further_call(world):
    def calls(sources):
        repo = world.create_repo(files={CLIENT: CODE, "src/b.py": "", MEMORY: citing(sources)})
        with world.counting() as counted:
            pull = repo.open_pull({"src/b.py": "x = 1\n"})
        assert pull.bot_comment is None
        return len(counted)

    calls("PR 1")
    assert calls(f"{CLIENT}#Client.retry, {CLIENT}:3") == calls("PR 1")


@on_github
def test_a_record_that_is_newer_than_the_branch_says_so(world):
    repo = world.create_repo(files={CLIENT: CODE})
    pull = repo.open_pull({CLIENT: RAISED})
    repo.push({MEMORY: citing()})
    assert "merge the base in first" in pull.bot_comment


@on_github
def test_what_cannot_be_compared_is_said_in_the_check_alone(world):
    repo = world.create_repo(files={CLIENT: CODE, MEMORY: citing()})
    pull = repo.open_pull({CLIENT: RAISED + "def broken(:\n"})
    assert "could not be compared: the file does not parse" in pull.check.summary
    assert pull.bot_comment is None


@on_github
def test_a_team_may_ask_for_a_comment_on_governed_code(world):
    files = {MEMORY: citing("PR 1"), CONFIG: "rules: {governed: warning}\n"}
    comment = world.create_repo(files=files).open_pull({CLIENT: CODE}).bot_comment
    assert rules_in(comment) == ["governed"] and CLAIM in visible(comment)


@on_github
def test_a_symbol_that_does_not_exist_is_not_found(world):
    pull = world.create_repo(files={CLIENT: CODE}).open_pull({MEMORY: citing(f"{CLIENT}#attempt")})
    assert rules_in(pull.bot_comment) == ["source-not-found"]
