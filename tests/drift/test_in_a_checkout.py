"""`onrecord drift`, the mark, and the rules on a change, in a real clone."""

import io
import json
import subprocess
import sys

import pytest

from bot.agents.hook import answer
from tests.support.samples import CONFIG, MEMORY, fake_token, record

CLIENT = "src/client.py"
CODE = "def other():\n    return 7\n\n\ndef retry(call):\n    for _ in range(5):\n        call()\n"
RAISED = CODE.replace("5", "10")


def citing(sources=f"{CLIENT}#retry", id="D-31", **changes):
    changes = {"scope": "path src/", "statement": "Retries are capped at 5."} | changes
    return record(id, sources=sources, **changes)


@pytest.fixture
def project(folder):
    folder.commit({CLIENT: CODE, MEMORY: citing()})
    return folder


@pytest.fixture
def states(onrecord, folder):
    def states():
        """The same with the cache as it is, and without one."""
        found = onrecord("drift", "--format=json")
        (folder.root / ".git/onrecord-drift.json").touch()
        (folder.root / ".git/onrecord-drift.json").rename(kept := folder.root / ".git/kept")
        assert (found.code, found.json) == (0, onrecord("drift", "--format=json").json)
        kept.replace(folder.root / ".git/onrecord-drift.json")
        return {r["id"]: [pin["state"] for pin in r["pins"]] for r in found.json["records"]}

    return states


@pytest.fixture
def problems(onrecord):
    def problems(*more):
        found = onrecord("check", "--base=main", "--format=json", *more).json["findings"]
        return [finding["rule"] for finding in found if finding["level"] != "note"]

    return problems


def test_it_names_the_commit_that_changed_the_code_and_shows_the_difference(project, onrecord):
    project.commit({CLIENT: CODE.replace("7", "8")})
    commit = project.commit({CLIENT: RAISED})
    project.commit({CLIENT: RAISED + "# A comment.\n"})
    [found] = onrecord("drift", "--format=json").json["records"]
    assert found["pins"] == [
        {"pin": f"{CLIENT}#retry", "state": "changed", "now": None, "commit": commit}
        | {"author": "Test", "reason": None}
    ]
    assert f"changed {CLIENT}#retry, in {commit[:12]} by Test" in onrecord("drift").out
    assert "-    for _ in range(5):\n  +    for _ in range(10):" in onrecord("show", "D-31").out
    assert "D-31" in onrecord("drift", "--path", CLIENT).out
    assert "D-31" not in onrecord("drift", "--path", "docs").out


def test_a_change_that_is_undone_is_none(project, states):
    project.commit({CLIENT: RAISED})
    assert states() == {"D-31": ["changed"]}
    project.write({CLIENT: CODE})
    assert states() == {}


def test_every_surface_has_the_mark_unless_it_only_moved(project, onrecord):
    def marked():
        event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "cwd": str(project.root)}
        event["tool_input"] = {"file_path": CLIENT}
        commands = (["index"], ["list"], ["show", "D-31"], ["prime"])
        texts = [onrecord(*command).out for command in commands]
        texts.append(answer(io.BytesIO(json.dumps(event).encode())))
        assert all("D-31" in text for text in texts)
        [listed] = onrecord("list", "--format=json").json["records"]
        page = onrecord("index", "--format=html").out
        return {'["DRIFTED"' in page, listed["drifted"], *("DRIFTED" in text for text in texts)}

    assert marked() == {False}
    project.write({CLIENT: RAISED})
    assert marked() == {True}
    project.commit({CLIENT: None, "src/http.py": CODE})
    assert marked() == {False}


def test_verify_sets_a_new_baseline_also_twice_in_a_day(project, onrecord, states):
    for cap in ("10", "11", "12"):
        project.commit({CLIENT: CODE.replace("5", cap)})
        assert states() == {"D-31": ["changed"]}
        assert onrecord("verify", "D-31").code == 0
        assert states() == {}
        project.commit({})
        assert states() == {}


def test_verify_warns_of_what_is_gone(project, onrecord):
    project.commit({CLIENT: "x = 1\n"})
    assert "warning[evidence-gone]" in onrecord("verify", "D-31").err


@pytest.mark.parametrize("method", ["--squash", "--no-ff"])
def test_the_baseline_is_the_commit_that_wrote_the_record(folder, states, problems, method):
    folder.commit({CLIENT: CODE})
    folder.git("switch", "--quiet", "--create", "topic")
    folder.commit({MEMORY: citing()})
    folder.commit({CLIENT: RAISED})
    assert problems() == ["evidence-changed"]
    folder.git("switch", "--quiet", "main")
    folder.git("merge", "--quiet", method, "--no-commit", "topic")
    folder.commit({})
    # A squash leaves no such commit, so with no fingerprint that warning was the only chance.
    assert states() == ({} if method == "--squash" else {"D-31": ["changed"]})


def test_a_pull_that_merges_keeps_the_drift_of_a_record_with_no_fingerprint(folder, states):
    folder.commit({CLIENT: CODE})
    folder.git("branch", "older")
    folder.commit({MEMORY: citing()})
    folder.commit({CLIENT: RAISED})
    folder.git("switch", "--quiet", "older")
    folder.commit({"README.md": "Hello.\n"})
    folder.git("merge", "--quiet", "--no-edit", "main")
    assert states() == {"D-31": ["changed"]}


def test_reverting_a_verification_brings_the_drift_back(project, states):
    project.commit({CLIENT: RAISED})
    project.commit({MEMORY: citing(verified="2024-04-01")})
    assert states() == {}
    project.git("revert", "--no-edit", "HEAD")
    assert states() == {"D-31": ["changed"]}


def test_moving_or_tidying_a_record_keeps_its_baseline(project, states):
    project.commit({CLIENT: RAISED})
    tidy = citing(descriptor="The cap").replace("- ", "* ")
    project.commit({MEMORY: None, "notes/a.md": record("D-1") + tidy, CONFIG: "memory: notes\n"})
    assert states() == {"D-31": ["changed"]}


def test_a_pin_may_name_its_own_baseline_until_it_is_verified(folder, onrecord, states):
    first = folder.commit({CLIENT: CODE})
    lost = citing(f"{CLIENT}@abc1234", "D-32")
    folder.commit({CLIENT: RAISED, MEMORY: citing(f"{CLIENT}#retry@{first[:9]}") + lost})
    assert states() == {"D-31": ["changed"], "D-32": ["unknown"]}
    onrecord("verify", "D-31", "D-32")
    assert states() == {}


def test_a_line_keeps_standing_for_its_function(folder, onrecord, states, problems):
    folder.commit({CLIENT: CODE, MEMORY: citing(f"{CLIENT}:6")})
    shifted = "import os\n" * 4 + CODE
    folder.commit({CLIENT: shifted})
    onrecord("verify", "D-31")
    folder.commit({})
    folder.write({CLIENT: shifted.replace("7", "8")})
    assert (states(), problems()) == ({}, [])
    folder.write({CLIENT: shifted.replace("5", "6")})
    assert (states(), problems()) == ({"D-31": ["changed"]}, ["evidence-changed"])


def test_a_shallow_clone_does_not_know(project, onrecord, tmp_path, monkeypatch):
    project.commit({CLIENT: RAISED})
    project.git("clone", "--quiet", "--depth=1", project.root.as_uri(), tmp_path / "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    assert "unknown src/client.py#retry, the file has a baseline that this shallow" in (
        onrecord("drift").out
    )
    subprocess.run(["git", "fetch", "--quiet", "--unshallow"], check=True)
    assert "changed src/client.py#retry" in onrecord("drift").out


def test_a_damaged_cache_is_ignored(project, onrecord):
    project.commit({CLIENT: RAISED})
    expected = onrecord("drift").out
    for damage in (b"\xff", b"[]", b'{"stamp": 1}'):
        (project.root / ".git/onrecord-drift.json").write_bytes(damage)
        assert onrecord("drift").out == expected


def test_outside_git_there_is_nothing_to_compare_with(onrecord, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    outcome = onrecord("drift")
    assert outcome.code == 2 and "no git checkout" in outcome.err


def test_the_parser_is_loaded_only_when_a_cited_file_differs(project):
    program = "import atexit, sys; from bot.cli import main; "
    program += "atexit.register(lambda: print('ast_grep_py' in sys.modules)); main(['drift'])"
    for files, expected in (({"b.py": "x = 1"}, b"False"), ({CLIENT: RAISED}, b"True")):
        project.commit(files)
        assert subprocess.check_output([sys.executable, "-c", program]).split()[-1] == expected


@pytest.mark.parametrize(
    "remedy",
    [
        ["verify", "D-31"],
        ["withdraw", "D-31", "--reason", "The cap was raised."],
    ],
)
@pytest.mark.parametrize(("code", "rule"), [(RAISED, "evidence-changed"), ("", "evidence-gone")])
def test_a_change_hears_of_its_own_doing_until_it_answers(
    project, onrecord, problems, remedy, code, rule
):
    project.write({CLIENT: code})
    assert problems("--strict") == [rule]
    told = onrecord("check", "--base=main").out
    assert "`D-31` says “Retries are capped at 5.”" in told and "private-items[D-31]" in told
    assert onrecord(*remedy).code == 0
    assert problems() == [rule] * (rule == "evidence-gone" and remedy[0] == "verify")


def test_a_change_does_not_hear_of_earlier_drift(project, problems):
    project.commit({CLIENT: RAISED})
    project.write({CLIENT: RAISED.replace("7", "8")})
    assert problems() == []


def test_a_whole_file_and_a_scope_are_notes(folder, onrecord):
    folder.commit({CLIENT: CODE, MEMORY: citing(CLIENT)})
    folder.write({CLIENT: RAISED})
    found = onrecord("check", "--base=main", "--format=json").json["findings"]
    assert [(f["rule"], f["level"]) for f in found] == [
        ("cited-file-changed", "note"),
        ("governed", "note"),
    ]


@pytest.mark.parametrize("is_later", [False, True])
@pytest.mark.parametrize(
    ("sources", "scope"),
    [
        ("PR 4, `src/client.py#retry`.", "path src/"),
        ("./src/client.py:6", "project a, path `src/client.py`"),
        ("path src/client.py", "src/*.py"),
    ],
)
def test_fix_follows_a_move_and_that_is_no_rewrite(
    folder, onrecord, problems, states, sources, scope, is_later
):
    text = citing(sources, scope=scope)
    folder.commit({CLIENT: CODE, MEMORY: text})
    folder.write({CLIENT: None, "lib/client.py": CODE})
    assert problems() == ["path-moved"]
    if is_later:
        folder.commit({})
        assert (problems(), states()) == ([], {"D-31": ["moved"]})
    onrecord("check", "--fix")
    assert (folder.root / MEMORY).read_text() == text.replace("src/", "lib/")
    assert (problems(), states()) == ([], {})
    folder.commit({})
    assert states() == {}


def test_following_a_move_hides_no_change(project, onrecord, problems, states):
    project.write({CLIENT: None, "src/retrying.py": RAISED})
    assert problems() == ["evidence-changed", "path-moved"]
    assert problems("--fix") == ["evidence-changed"]
    assert "src/retrying.py#retry" in (project.root / MEMORY).read_text()
    project.commit({})
    assert states() == {"D-31": ["changed"]}


def test_an_edited_namesake_in_another_file_is_not_followed(project, problems):
    project.write({CLIENT: CODE.partition("def retry")[0], "src/retrying.py": RAISED[27:]})
    assert problems("--fix") == ["evidence-gone"]
    assert (project.root / MEMORY).read_text() == citing()


def test_pointing_a_record_elsewhere_is_still_a_rewrite(project, problems):
    project.write({CLIENT: None, "src/http.py": CODE, "src/b.py": "def retry(): pass\n"})
    project.write({MEMORY: citing("src/b.py#retry")})
    assert problems() == ["record-rewritten"]


def test_a_new_record_is_told_of_a_wrong_symbol_or_scope(project, problems):
    project.write({MEMORY: citing() + citing(f"{CLIENT}#call", "D-32", scope="path source/")})
    assert problems() == ["source-not-found", "scope-not-found"]


def test_a_record_that_rests_on_a_withdrawn_one_is_named(project, onrecord, problems):
    project.commit({MEMORY: citing() + citing("D-31", "D-32")})
    onrecord("withdraw", "D-31", "--reason", "It never held.")
    assert problems() == ["source-superseded"]
    onrecord("verify", "D-32")
    assert problems() == []


def test_index_with_a_base_gives_what_governs_or_cites_the_change(folder, onrecord):
    elsewhere = {"scope": "path docs/"}
    memory = (
        citing("PR 1", "D-1") + citing(id="D-2", **elsewhere) + citing("PR 1", "D-3", **elsewhere)
    )
    folder.commit({CLIENT: CODE, MEMORY: memory})
    folder.write({CLIENT: RAISED})
    text = onrecord("index", "--base=main").out
    assert [id for id in ("D-1", "D-2", "D-3") if id in text] == ["D-1", "D-2"]


@pytest.mark.parametrize(
    ("descriptor", "shown"),
    [
        ("Ask @mira about #4", "“Ask `@mira` about `#4`”"),
        ("See www.example.com :tada:", "“See `www.example.com :tada:`”"),
        ("It is <b>so</b>", "“It is `<b>so</b>`”"),
        (f"Use {fake_token()}", "`(hidden)`"),
    ],
    ids=["mention", "link", "markup", "secret"],
)
def test_a_claim_is_quoted_inert_and_never_with_a_secret(folder, onrecord, descriptor, shown):
    folder.commit({CLIENT: CODE, MEMORY: citing(descriptor=descriptor)})
    folder.write({CLIENT: RAISED})
    told = onrecord("check", "--base=main").out
    assert f"`D-31` says {shown}. It cites" in told and fake_token() not in told
