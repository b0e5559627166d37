"""A document is told of a path only if the path was there when the line was written."""

import pytest

from bot.contract.documents import find_documents
from bot.contract.limits import MAX_DOCUMENT_BYTES
from tests.support.samples import CONFIG, fake_token

ADR, MODELS, CODE = "docs/adr/0007-orm.md", "src/db/models.py", "class User:\n    name = ''\n"


def adr(decision=f"Models are in `{MODELS}`.", status="Accepted", context="Queries are by hand."):
    return (
        f"# 7. Use an ORM\n\nDate: 2024-03-01\n\n## Status\n\n{status}\n\n"
        f"## Context\n\n{context}\n\n## Decision\n\n{decision}\n"
    )


@pytest.fixture
def gone(onrecord):
    def run():
        done = onrecord("drift", "--format=json")
        assert done.code == 0, done.err
        return [(it["file"], it["path"], it["now"]) for it in done.json["documents"]]

    return run


@pytest.fixture
def outdated(onrecord):
    def run(base="HEAD"):
        done = onrecord("check", "--base", base, "--format=json")
        assert done.code == 0, done.err
        return done.json["findings"]

    return run


@pytest.mark.parametrize(
    ("path", "sort"),
    {
        ADR: "decision",
        "services/pay/doc/architecture/decisions/ADR-12-x.md": "decision",
        "docs/agdr/AgDR-0026-x.md": "decision",
        ".decisions/0001-x.md": "decision",
        "docs/DECISIONS.md": "decision",
        "lib/choices/0001-x.md": "decision",
        "memory-bank/progress.md": "note",
        ".serena/memories/style.md": "note",
        "tests/AGENTS.md": "instruction",
        ".github/instructions/go.instructions.md": "instruction",
        ".cursor/rules/go.mdc": "instruction",
        "docs/adr/README.md": None,
        "docs/adr/0000-template.md": None,
        "docs/architecture/overview.md": None,
        "docs/adr/archive/0001-x.md": None,
        "tests/fixtures/repo/AGENTS.md": None,
        "vendor/x/docs/adr/0001-x.md": None,
        "templates/CLAUDE.md": None,
        ".oss-oo/memory/decisions.md": None,
    }.items(),
)
def test_which_files_are_documents(path, sort):
    found = find_documents([path], None, [".oss-oo/memory/**/*.md"], {"lib/.adr-dir": "choices\n"})
    assert found.get(path) == sort


def test_the_config_replaces_the_usual_places_or_switches_them_off(folder, gone, onrecord):
    folder.commit({ADR: adr(), "rfcs/orm.md": adr(), MODELS: CODE})
    folder.commit({MODELS: None, CONFIG: "documents: rfcs\n"})
    assert gone() == [("rfcs/orm.md", MODELS, None)]
    assert onrecord("check").code == 0
    folder.write({CONFIG: "documents: []\n"})
    assert gone() == []
    assert onrecord("check").code == 3


def test_drift_lists_instructions_first_with_the_commit(folder, onrecord):
    folder.commit({ADR: adr(), "AGENTS.md": "Run `bin/setup`.\n", MODELS: CODE, "bin/setup": "x\n"})
    removal = folder.commit({MODELS: None})
    folder.commit({"bin/setup": None, "tools/setup": "x\n"})
    move = folder.commit({"tools/setup": None, "scripts/setup": "x\n"})
    first, second = onrecord("drift", "--format=json").json["documents"]
    assert (first["state"], first["now"]) == ("moved", "scripts/setup")
    assert first["commit"] == folder.git("rev-parse", f"{move}^")
    assert second == {
        "file": ADR,
        "line": 15,
        "path": MODELS,
        "state": "gone",
        "now": None,
        "commit": removal,
    }
    done = onrecord("drift")
    assert f"{ADR}\n  line 15: {MODELS} was removed in {removal[:12]}\n" in done.out
    assert "Found 1 decision, 1 instruction file and 2 paths that have gone." in done.out
    assert done.err == ""
    assert "AGENTS.md" not in onrecord("drift", "--path", "src").out
    assert "and 2 paths that have gone.\n`onrecord drift` lists" in onrecord("init").out


@pytest.mark.parametrize(
    "text",
    [
        f"Models are in {MODELS}.",
        f"See [the models](../../{MODELS}#L3).",
        f"See **`{MODELS}:12`**",
        f"```sh\npython ./{MODELS} --sync\n```",
        f"| Models | `/{MODELS}` |",
        "Models are in `src/db/`.",
        "Models are in `src/db/*.py`.",
    ],
)
def test_a_path_in_any_spelling(folder, gone, outdated, text):
    folder.commit({ADR: adr(text), MODELS: CODE, "src/app.py": ""})
    folder.write({MODELS: None})
    assert [finding["rule"] for finding in outdated()] == ["document-outdated"]
    assert len(gone()) == 1


@pytest.mark.parametrize(
    "text",
    [
        adr(status="Superseded by ADR-9"),
        adr(status="Rejected"),
        adr(f"Models are in `{MODELS}`. <!-- onrecord:ignore -->"),
        adr() + "\n<!-- onrecord:ignore -->\n",
        adr(f"<!-- Models are in {MODELS}. -->"),
        adr(f"See https://example.com/{MODELS}, `~/{MODELS}`, `$APP/{MODELS}`, `<x>/{MODELS}`."),
        adr(f'```json\n["{MODELS}"]\n```'),
        adr(f"We delete\n`{MODELS}`.\n\n`{MODELS}` is too long."),
        adr("Use an ORM.", context=f"`{MODELS}` has every query."),
        adr(f"Use an ORM.\n\n## Files changed\n\n- `{MODELS}`"),
        adr(f"| File | Action |\n| --- | --- |\n| `{MODELS}` | A field for the age |"),
        adr(f"- `{MODELS}`: add a field for the age."),
        adr("Each package has a `models.py`."),
    ],
)
def test_what_no_maintainer_would_correct(folder, gone, outdated, text):
    folder.commit({ADR: text, MODELS: CODE, "models.py": "", "lib/models.py": "x = 1\n"})
    folder.write({MODELS: None, "models.py": None})
    assert (outdated(), gone()) == ([], [])


def test_a_diary_tells_of_its_day(folder, gone):
    names = ("journal/setup.md", "2024_03_01.md", "progress.md", "techContext.md")
    folder.commit({f"memory-bank/{it}": f"See `{MODELS}`." for it in names} | {MODELS: CODE})
    folder.commit({MODELS: None})
    assert gone() == [("memory-bank/techContext.md", MODELS, None)]


def test_a_status_that_is_not_known_counts_as_standing(folder, gone):
    folder.commit({ADR: adr(status="Parked"), MODELS: CODE})
    folder.commit({MODELS: None})
    assert gone() == [(ADR, MODELS, None)]


def test_only_what_was_there_when_the_line_was_written(folder, gone):
    folder.commit({"early.py": "a\n", "kept.py": "b\n", "AGENTS.md": "Make `late.py`.\n"})
    folder.commit({"early.py": None, "late.py": "c\n"})
    folder.commit({"AGENTS.md": "Make `late.py`.\nSee `early.py`, `never.py` and `kept.py`.\n"})
    folder.commit({"late.py": None, "kept.py": None})
    assert gone() == [("AGENTS.md", "kept.py", None)]
    folder.git("mv", "AGENTS.md", "CLAUDE.md")
    folder.commit({})
    assert gone() == [("CLAUDE.md", "kept.py", None)]


def test_any_reading_that_exists_or_is_ignored_is_fine(folder, gone):
    text = "See `src/a.py`, `src/b.py`, `out/c.js`, `sub/e.py` and `lib/d.py`.\n"
    files = ["pkg/src/a.py", "pkg/src/b.py", "pkg/out/c.js", "sub/e.py", "lib/d.py"]
    folder.commit({"pkg/docs/AGENTS.md": text, "src/a.py": ""} | {it: it for it in files})
    submodule = {".gitmodules": '[submodule "a"]\n\tpath = sub\n'}
    folder.commit({"pkg/.gitignore": "out/\n"} | submodule | dict.fromkeys(files))
    assert [path for _, path, _ in gone()] == ["pkg/src/b.py", "lib/d.py"]


def test_fix_corrects_only_the_path_and_leaves_decisions_alone(folder, gone, onrecord):
    note = f"\ufeffSee [{MODELS}](../{MODELS}), `x/{MODELS}`, `{MODELS}c` and `a/b.py`.\r\n\r\nEnd"
    folder.commit({ADR: adr(), "memory-bank/db.md": note, MODELS: CODE, "a/b.py": "b\n"})
    folder.commit({MODELS: None, "orm/user.py": CODE, "a/b.py": None})
    assert "Fixed 1 finding." in onrecord("check", "--fix").err
    fixed = note.replace(f"[{MODELS}](../{MODELS})", "[orm/user.py](../orm/user.py)")
    assert (folder.root / "memory-bank/db.md").read_bytes() == fixed.encode()
    folder.commit({})
    # Correcting one path of a line does not hide the other.
    assert gone() == [("memory-bank/db.md", "a/b.py", None), (ADR, MODELS, "orm/user.py")]


def test_a_change_gets_one_finding_a_document_and_none_for_earlier_losses(folder, outdated):
    text = adr(f"Ask @mira about `{MODELS}`.\n\nAnd `a.py`, with `b.py`.")
    folder.commit({ADR: text, MODELS: CODE, "a.py": "a\n", "b.py": "b\n"})
    folder.commit({"b.py": None})
    folder.write({MODELS: None, "a.py": None, "c.py": "a\n"})
    (finding,) = outdated()
    assert finding["message"].startswith(
        f"This change removes `{MODELS}` and moves `a.py` to `c.py`, which “Use an ORM” still "
        f"names on lines 15 and 17: `` Ask @mira about `{MODELS}` ``"
    )


def test_a_line_that_the_base_branch_has_mended_is_not_reported(folder, outdated):
    folder.commit({ADR: adr(), MODELS: CODE})
    folder.git("branch", "change")
    folder.commit({ADR: adr("Use an ORM.")})
    folder.git("checkout", "--quiet", "change")
    folder.commit({MODELS: None})
    assert outdated("main") == []


def test_a_quoted_secret_is_hidden(folder, outdated):
    token = fake_token()
    folder.commit({"AGENTS.md": f"# Use {token}\n\nRun `a.sh {token}`.\n", "a.sh": ""})
    folder.write({"a.sh": None})
    (finding,) = outdated()
    assert token[8:20] not in finding["message"]


@pytest.mark.parametrize(
    "data", [b"\xff", "x".encode("utf-16"), b"x" * (MAX_DOCUMENT_BYTES + 1)], ids=range(3)
)
def test_a_document_that_cannot_be_read_is_named_and_fails_nothing(
    folder, onrecord, outdated, data
):
    folder.commit({"AGENTS.md": data, ADR: adr(), MODELS: CODE})
    folder.write({MODELS: None, CONFIG: "rules: {document-outdated: warning}\n"})
    assert [(f["path"], f["level"]) for f in outdated()] == [
        (ADR, "warning"),
        ("AGENTS.md", "note"),
    ]
    assert "`AGENTS.md` was skipped, as it is " in onrecord("drift").out


@pytest.mark.parametrize("how", ["--depth=1", "--filter=blob:none"])
def test_a_clone_without_the_history_could_not_look(folder, onrecord, tmp_path, monkeypatch, how):
    folder.commit({ADR: adr(status="Proposed"), MODELS: CODE})
    folder.commit({ADR: adr(), MODELS: None})
    folder.git("config", "uploadpack.allowFilter", "true")
    folder.git("clone", "--quiet", how, folder.root.as_uri(), tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    assert "Found 1 decision.\nCould not look for paths that have gone" in onrecord("drift").out
    assert onrecord("drift", "--format=json").json["problems"]
