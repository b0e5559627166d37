import subprocess
import sys

import pytest
from inline_snapshot import snapshot

from bot.contract.rules import RULES
from tests.support.samples import CONFIG, MEMORY, handoff, record

OTHER = ".oss-oo/memory/other.md"
HASH = "9c41d7a0" * 5


@pytest.fixture
def check(onrecord, folder):
    return lambda *arguments: onrecord("check", "--today", "2024-03-05", *arguments)


def found(outcome):
    return [(each["rule"], each["record"]) for each in outcome.json["findings"]]


def test_text_reads_like_a_compilers(folder, check):
    folder.write({MEMORY: record(uncertainty=None, supersedes="D-9") + "## Notes\n\nText.\n"})
    outcome = check()
    assert (outcome.code, outcome.err) == (1, "")
    assert outcome.out == snapshot("""\
.oss-oo/memory/billing.md:7: error[unknown-reference]: `D-31` names `D-9` in `supersedes`, and no record has that id. Correct or remove the id.
.oss-oo/memory/billing.md:1: warning[missing-uncertainty]: `D-31` does not say what is unverified. Among its fields, add the line `- uncertainty: …` with what you did not check.
.oss-oo/memory/billing.md:11: warning[legacy-entry]: This section is free-form text, so a reader cannot tell whether to trust it. Write it as a record, or let `onrecord import FILE` draft one. A record starts with `## YYYY-MM-DD · kind · id · status`, where ` - ` can stand for `·`.
1 record and 1 legacy entry in 1 file: 1 error, 2 warnings.
""")


def test_json_and_the_exit_codes(folder, check):
    folder.write({MEMORY: record(uncertainty=None)})
    outcome = check("--format", "json")
    assert (outcome.code, outcome.json) == (
        0,
        snapshot(
            {
                "version": 1,
                "findings": [
                    {
                        "rule": "missing-uncertainty",
                        "level": "warning",
                        "path": ".oss-oo/memory/billing.md",
                        "line": 1,
                        "record": "D-31",
                        "field": "uncertainty",
                        "message": "`D-31` does not say what is unverified. Among its fields, add the line `- uncertainty: …` with what you did not check.",
                    }
                ],
                "records": 1,
                "legacy_entries": 0,
                "files": 1,
                "already_there": 0,
            }
        ),
    )
    assert (check("--strict").code, check("--public").code) == (1, 1)


def test_workflow_annotations_cannot_be_broken_out_of(folder, check):
    folder.write({".oss-oo/memory/a,b::c%\n.md": record(uncertainty=None)})
    assert check("--format", "github").out == snapshot(
        "::warning file=.oss-oo/memory/a%2Cb%3A%3Ac%25%0A.md,line=1,title=missing-uncertainty::`D-31` does not say what is unverified. Among its fields, add the line `- uncertainty: …` with what you did not check.\n"
    )


@pytest.mark.parametrize("arguments", [(), (".oss-oo/memroy",), ("empty.md",), (".oss-oo",)])
def test_nothing_found_is_no_pass(folder, check, arguments):
    folder.write({"empty.md": "# Title\n", ".oss-oo/memory/README.md": "Read me.\n"})
    outcome = check(*arguments)
    assert (outcome.code, "found" in outcome.err, outcome.err.count("\n")) == (3, True, 1)


def test_one_file_is_judged_with_the_rest_from_any_folder(folder, check, monkeypatch):
    folder.write({MEMORY: record("D-1", uncertainty=None), OTHER: record(sources="D-1")})
    monkeypatch.chdir(folder.root / ".oss-oo")
    outcome = check("memory/other.md", "--format", "json")
    assert (found(outcome), outcome.json["records"]) == ([], 1)
    assert found(check("--format", "json")) == [("missing-uncertainty", "D-1")]


def test_a_file_outside_any_checkout(tmp_path, onrecord, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text(record(sources="commit 9c41d7a"))
    outcome = onrecord("check", "notes.txt", "--format", "json", "--today", "2024-03-05")
    assert found(outcome) == [("source-unchecked", "D-31")]


def test_a_link_is_not_followed(folder, check, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/a.md").write_text(record())
    (folder.root / ".oss-oo").mkdir()
    (folder.root / ".oss-oo/memory").symlink_to(tmp_path / "elsewhere")
    assert found(check("--format", "json")) == [("unreadable-file", None)]


def test_a_broken_config_is_an_error_that_names_the_cause(folder, check):
    folder.write({MEMORY: record(), CONFIG: "stict: true\n"})
    outcome = check()
    assert (outcome.code, outcome.out) == (
        1,
        snapshot("""\
.github/onrecord.yml:1: error[invalid-config]: The config has the unknown key `stict` (the nearest is `strict`).
0 records in 0 files: 1 error.
"""),
    )


def test_a_misnamed_config_is_not_ignored(folder, check):
    folder.write({MEMORY: record(), ".github/onrecord.yaml": "strict: true\n"})
    outcome = check()
    assert (outcome.code, "The config is misnamed" in outcome.out) == (1, True)


def test_base_compares_the_work_tree_with_the_merge_base(folder, check):
    folder.commit({MEMORY: record("D-1", uncertainty=None) + record("D-2")})
    folder.git("switch", "--quiet", "--create", "change")
    folder.git("switch", "--quiet", "main")
    folder.commit({OTHER: record("D-3", "Theirs.") + record("D-4")})
    folder.git("switch", "--quiet", "change")
    folder.write({MEMORY: record("D-1", uncertainty=None) + record("D-3", "Mine.")})
    folder.write({CONFIG: "rules: {record-deleted: off}\n"})
    outcome = check("--base", "main", "--format", "json")
    assert found(outcome) == [("duplicate-id", "D-3"), ("record-deleted", "D-2")]
    assert (outcome.code, outcome.json["already_there"]) == (1, 1)


def test_deleting_the_last_memory_file_is_an_error_and_not_nothing_found(folder, check):
    folder.commit({MEMORY: record()})
    folder.write({MEMORY: None})
    assert check("--base", "HEAD").code == 1


def test_a_base_that_does_not_exist(folder, check):
    folder.commit({MEMORY: record()})
    outcome = check("--base", "--output=x")
    assert (outcome.code, outcome.err) == (
        2,
        snapshot("onrecord: '--output=x' names no commit here. Check the name, or fetch it.\n"),
    )


def test_commits_and_paths_are_looked_up_in_the_clone(folder, check):
    first = folder.commit({"src/old.py": "", "src/a b.py": ""})[:12]
    folder.commit({"src/old.py": None})
    sources = [
        f"commit {first}, src/old.py, src/old.py@{first}, `src/a b.py`, src/, PR 999",
        "commit 9c41d7a",
        "src/never.py",
        f"src/never.py@{first}",
    ]
    folder.write({MEMORY: "".join(record(f"F-{n}", sources=s) for n, s in enumerate(sources))})
    assert found(check("--format", "json")) == [("source-not-found", f"F-{n}") for n in (1, 2, 3)]


def test_a_commit_of_the_branch_and_one_that_a_shallow_clone_lacks(folder, check, monkeypatch):
    folder.commit({"services/invoices/a.py": ""})
    folder.git("switch", "--quiet", "--create", "change")
    own = folder.commit({"b.py": ""})
    folder.commit({MEMORY: record(sources=f"commit {own[:12]}")})
    assert found(check("--base", "main", "--format", "json")) == [("source-on-branch", "D-31")]
    folder.git("clone", "--quiet", "--depth=1", folder.root.as_uri(), "../shallow")
    monkeypatch.chdir("../shallow")
    assert found(check("--format", "json")) == [("source-unchecked", "D-31")]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_fix_changes_nothing_else(folder, check, end):
    new = record(
        supersedes="D-17", uncertainty=None, statement=f"See https://example.com/{HASH}/a."
    )
    old = "### 4 Mar 2024 | Decision | d17 | **Current**  \n\nIt is current.\n\n* **Author:** mira (human)"

    def saved(text):
        return ("\ufeff" + text.replace("\n", end)).encode()

    folder.write({MEMORY: saved(new + old)})
    assert check("--fix").code == 0
    mended = old.replace("Current", "superseded") + "\n* superseded_by: D-31"
    assert (folder.root / MEMORY).read_bytes() == saved(new.replace(HASH, HASH[:12]) + mended)


def test_fix_leaves_a_record_alone_that_it_would_make_read_differently(folder, check):
    bare = "## 2024-03-04 · decision · D-1 · current\n- caveat: only here\n\nA claim.\n\n"
    folder.write({MEMORY: bare + record("D-2") + record(supersedes="D-1, D-2")})
    assert check("--fix").err == "Fixed 1 finding.\n"
    text = (folder.root / MEMORY).read_text()
    assert (text.startswith(bare), "D-2 · superseded" in text) == (True, True)


def test_check_handoff(folder, onrecord):
    folder.write({"h.md": handoff(uncertainty="TBD", decisions="D-9"), MEMORY: record()})
    outcome = onrecord("check-handoff", "h.md")
    assert (outcome.code, outcome.out) == (
        0,
        snapshot("""\
h.md:17: warning[unknown-reference]: Decisions recorded or superseded names `D-9`, which the memory on the default branch does not have. Correct the id, or cite the open pull request that adds it.
h.md:21: warning[missing-uncertainty]: Open uncertainty holds only a placeholder. Replace that with what you did not check.
Handoff: 2 warnings.
"""),
    )
    assert onrecord("check-handoff", "h.md", "--strict").code == 1
    assert (
        found(onrecord("check-handoff", "h.md", "--public", "--format", "json"))[0][0]
        == "private-in-public"
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [(handoff().encode("utf-16"), "not UTF-8"), (b"x" * 2**22, "larger than 2 MiB")],
    ids=range(2),
)
def test_a_handoff_that_cannot_be_read(folder, onrecord, data, cause):
    folder.write({"h.md": data})
    outcome = onrecord("check-handoff", "h.md")
    assert (outcome.code, cause in outcome.err, outcome.err.count("\n")) == (2, True, 1)


def test_rules(onrecord):
    assert {each["name"] for each in onrecord("rules", "--format", "json").json["rules"]} == set(
        RULES
    )
    assert "- uncertainty: TBD" in onrecord("rules", "missing-uncertainty").out
    assert onrecord("rules", "secrets").err == snapshot(
        "onrecord: 'secrets' is not a rule (the nearest is `secret`).\n"
    )


def test_a_local_command_reads_standard_input_and_loads_no_forge_or_server(folder):
    command = [sys.executable, "-X", "importtime", "-m", "bot", "check-handoff", "-"]
    done = subprocess.run(command, input=handoff(), capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert (done.stdout, "pyromark" in imported) == ("Handoff: no problems.\n", True)
    assert imported.isdisjoint({"httpx", "githubkit", "starlette", "uvicorn", "dbos", "sqlalchemy"})


@pytest.fixture
def evidence_faults(folder, onrecord):
    folder.commit({"src/a.py": "", MEMORY: record("P-1", kind="proposal")})

    def faults(evidence):
        folder.write({"h.md": handoff(evidence=evidence)})
        outcome = onrecord("check-handoff", "h.md", "--format", "json")
        return [rule for rule, _ in found(outcome)]

    return faults


def test_prose_beside_a_source_is_not_taken_for_more_sources(evidence_faults):
    prose = [
        "`git diff origin/main...HEAD` shows only src/.../a.py",
        "p99 fell, against api.example.com:443 and db.internal:5432",
        "see /var/log/app.log:12, $HOME/.config/app.yml, dist/app.js and node_modules/x/y.js:3",
        "signed with ed25519, in container 3f2a9c1b7d4e, session id `9b1c22fa`",
        "trace 4bf92f3577b34da6a3ce929d0e0e4736, by way of net/http.Client",
        "```\nat lib/pool.js:12\nbuilt 7be01c9a\n"
        + "".join(f"t/{n}.js\n" for n in range(150))
        + "```",
    ]
    assert [line for line in prose if evidence_faults(f"src/a.py\n\n{line}")] == []


def test_an_invented_source_is_still_found_beside_a_sound_one(evidence_faults):
    invented = ["src/b.py", "b.py:3", "7be01c9a", "commit 7be01c9a", "P-9", "```\nx\n```\nsrc/b.py"]
    for source in invented:
        assert evidence_faults(f"src/a.py\n\n{source}") == ["source-not-found"], source
    assert evidence_faults("```\nsrc/b.py\n```") == ["source-not-found"]


def test_naming_a_folder_does_not_make_it_a_place_to_archive_records(folder, check):
    folder.commit({MEMORY: record("D-1") + record("D-2")})
    folder.write({MEMORY: record("D-1"), ".oss-oo/archive.md": record("D-2")})
    for path in (".", ".oss-oo"):
        outcome = check(path, "--base", "HEAD", "--format", "json")
        assert (outcome.code, found(outcome)) == (1, [("record-deleted", "D-2")])


@pytest.mark.parametrize("path", [".", "notes", "notes/[a].md"])
def test_a_file_that_is_named_is_compared_with_its_own_past(folder, check, path):
    folder.commit({"notes/[a].md": record("D-1", uncertainty=None) + record("D-2")})
    folder.write({"notes/[a].md": record("D-1", uncertainty=None) + record("D-2", "Other.")})
    assert found(check(path, "--base", "HEAD", "--format", "json")) == [("record-rewritten", "D-2")]


def test_a_generated_index_alone_is_no_memory(folder, check):
    folder.write({".oss-oo/memory/INDEX.md": "<!-- onrecord:generated -->\n# Index\n\n- a line\n"})
    assert check().code == 3


def test_pasted_evidence_that_cannot_be_looked_up_is_noted(tmp_path, onrecord, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "h.md").write_text(handoff(evidence="```\n9c41d7a Number invoices\n```"))
    outcome = onrecord("check-handoff", "h.md", "--format", "json")
    assert found(outcome) == [("source-unchecked", None)]
