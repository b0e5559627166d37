"""What a reviewer is told when a pull request changes what a record cites."""

import re

import pytest
from inline_snapshot import snapshot

from tests.support.driver_git import git
from tests.support.publication import on_github
from tests.support.remedies import follow_drift_step, steps_in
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
    undated = re.sub(r"(?<=verified: )[0-9-]+", "TODAY", visible(raising.bot_comment))
    assert undated == snapshot("""\
This change has **1 warning**. The check still passes.

- **Warning:** `D-31` says “A request is tried at most 5 times.” It cites `src/client.py#Client.retry`, which this change alters. If the record still holds, run `onrecord verify D-31`. If not, run `onrecord supersede D-31` or `onrecord withdraw D-31`.\\
  [`.oss-oo/memory/billing.md`, line 3](…) · _evidence-changed_
  - If it still holds, write `- verified: TODAY`, `- verified_by: … (human)` and `- fingerprint: v1 src/client.py#Client.retry (pymjpwxj-xqvkhnsz-xp)` under `D-31`, in place of any line of the same name.
  - To supersede it, change its heading to `## 2024-03-04 · decision · D-31 · superseded` and write `- superseded_by: D-32` under it. Then add `## YYYY-MM-DD · decision · D-32 · current` with today's date, the lines `- supersedes: D-31`, `- author: …`, `- sources: …`, `- scope: …`, `- evidence_date: …`, `- visibility: …` and `- uncertainty: …`, and the new statement.\
""")
    in_a_clone(raising, "verify", "D-31", "--author=mira (human)")
    assert raising.check.conclusion == "success"
    assert rules_in(raising.bot_comment) == ["evidence-verified"]
    assert "`mira (human)` says that the record still holds." in raising.bot_comment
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
    repo.push({"src/http.py": CODE})
    assert f"“{CLAIM}”" in dashboard.body
    assert "`src/http.py#Client.retry` changed" in dashboard.body


def test_what_the_bot_posts_is_enough_to_clear_the_comment_and_the_dashboard(world):
    memory = citing()
    repo = world.create_repo(
        files={CLIENT: CODE, MEMORY: memory, CONFIG: "dashboard: {enabled: true}\n"}
    )

    def follow(post, opening):
        [step] = [step for step in steps_in(post) if step.startswith(opening)]
        return follow_drift_step(memory, step)

    pull = repo.open_pull({CLIENT: RAISED})
    assert f"/{pull.branch}/{MEMORY}?" in pull.bot_comment
    pull.push({MEMORY: (memory := follow(pull.bot_comment, "If it still holds"))})
    assert (pull.check.conclusion, rules_in(pull.bot_comment)) == ("success", ["evidence-verified"])
    pull.push({CLIENT: CODE.replace("5", "11")})
    assert rules_in(pull.bot_comment) == ["evidence-changed"]
    pull.push({MEMORY: (memory := follow(pull.bot_comment, "If it still holds"))})
    assert pull.merge("squash")
    [dashboard] = repo.issues("Memory dashboard")
    for files, opening in (
        ({CLIENT: CODE}, "If it still holds"),
        ({CLIENT: None, "src/http.py": CODE}, "To correct the path"),
        ({"src/http.py": "x = 1\n"}, "To supersede it"),
    ):
        assert "Nothing is open." in dashboard.body
        repo.push(files)
        assert f"/main/{MEMORY}?" in dashboard.body
        mending = repo.open_pull({MEMORY: (memory := follow(dashboard.body, opening))})
        assert (mending.check.conclusion, mending.bot_comment) == ("success", None)
        assert mending.merge("squash")
    assert "Nothing is open." in dashboard.body


@on_github
def test_the_dashboard_names_the_commit_where_it_has_the_history(world):
    files = {CLIENT: CODE, MEMORY: citing(), CONFIG: "dashboard: {enabled: true}\n"}
    repo = world.create_repo(files=files)
    commit = repo.push({CLIENT: RAISED})
    [dashboard] = repo.issues("Memory dashboard")
    assert f"`src/client.py#Client.retry` changed ([{commit[:10]}]" in dashboard.body


@on_github
def test_a_new_record_hears_when_the_base_changes_its_evidence(world):
    repo = world.create_repo(files={CLIENT: CODE})
    pull = repo.open_pull({MEMORY: citing()})
    assert pull.bot_comment is None
    repo.push({CLIENT: RAISED})
    assert "which the base branch has altered meanwhile" in pull.bot_comment


@on_github
def test_changed_evidence_comes_first_and_moves_are_one_line(world):
    moving = {f"src/m{n}.py": f"value = {n}\n" for n in range(25)}
    others = "".join(record(f"F-{n}", sources=path) for n, path in enumerate(moving))
    repo = world.create_repo(files={CLIENT: CODE, MEMORY: others + citing(), **moving})
    moved = {path.replace("src", "lib"): text for path, text in moving.items()}
    comment = repo.open_pull({CLIENT: RAISED, **dict.fromkeys(moving), **moved}).bot_comment
    assert rules_in(comment)[:2] == ["evidence-changed", "path-moved"]
    assert comment.count("**Warning:**") == 2
    assert all(f"`- sources: lib/m{n}.py` under `F-{n}`" in comment for n in range(20))


@on_github
def test_no_two_remedies_suggest_one_id_and_none_a_verify_that_would_not_help(world):
    sources = {"D-1": "a.py#a", "D-2": "a.py#b", "D-3": "a.sql:2"}
    memory = "".join(record(id, sources=pin) for id, pin in sources.items())
    files = {MEMORY: memory, "a.py": "a = 1\nb = 2\n", "a.sql": "one;\ntwo;\nthree;\n"}
    repo = world.create_repo(files=files)
    comment = visible(repo.open_pull({"a.py": "a = 3\n", "a.sql": "one;\nthree;\n"}).bot_comment)
    assert sorted(re.findall(r"superseded_by: (D-\d)", comment)) == ["D-4", "D-5", "D-6"]
    assert re.findall(r"onrecord verify (D-\d)", comment) == ["D-1"]


@on_github
def test_an_agent_may_not_verify_in_a_persons_name(world):
    identities = f"identities: {{{world.writer.login}: {{kind: agent}}}}\n"
    repo = world.create_repo(files={CLIENT: CODE, MEMORY: citing(), CONFIG: identities})
    pull = repo.open_pull({MEMORY: citing(verified="2024-04-01", verified_by="mira (human)")})
    assert rules_in(pull.bot_comment) == ["author-mismatch"]


@on_github
def test_a_fingerprint_takes_no_clone_and_a_public_history_is_cloned_once(world, bot, in_a_clone):
    def clones():
        return list(bot.core.settings.data_dir.glob("clones/*/history.git"))

    config = "dashboard: {enabled: true}\n"
    files = {CLIENT: CODE, MEMORY: citing(visibility="public"), "README.md": "Hello.\n"}
    repo = world.create_repo(files=files)
    in_a_clone(verifying := repo.open_pull({"a.txt": "a\n"}), "verify", "D-31")
    assert verifying.merge("squash")
    repo.push({CONFIG: config, CLIENT: RAISED})
    [dashboard] = repo.issues("Memory dashboard")
    assert ("changed" in dashboard.body, clones()) == (True, [])

    repo.make_public()
    repo.push({CLIENT: None})
    [clone] = clones()
    (clone / "witness").touch()
    repo.push({"README.md": "Hello again.\n"})
    assert (clone / "witness").exists()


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
    pull = repo.open_pull({CLIENT: RAISED.replace("10", "10 $")})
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
