import re

import pytest

from tests.support.samples import CONFIG, MEMORY, fake_token, record

SECRET_FILE = ".oss-oo/memory/takeover.md"
TRACE = re.compile(r"z-?0*[1-9]|takeover|hush|private|q-1", re.IGNORECASE)


def public(id, *statement, **changes):
    return record(id, *statement, visibility="public", **changes)


FILES = {
    MEMORY: "".join(
        (
            "# Hush title\n\nHush introduction.\n\n",
            record("Z-1", "Hush.", supersedes="D-1"),
            public("D-1"),
            public("D-2", "As Z-01 said, pre-z1 [hush](takeover.md#z-2) <!-- hush --> holds.", supersedes="Z-2"),
            public("D-3", sources=f"PR 4, Z-2 (hush, hush), {SECRET_FILE}:3", descriptor="See `Z-1`"),
            public("D-4", status="withdrawn", reason="see Z-2/Z-3", notes="from Z-3"),
            public("D-5", on="03/04/2024"),
            record("Q-1", "Hush?", kind="open-question", disputes="D-5, Z-3"),
            f"<!--\n{record('Z-4', 'Hush.')}-->\n\n",
            public("D-6", "Unlike Z-4.", sources="D-3", source_file="notes/hush.md"),
            "## Hush notes\n\nHush.\n",
        )
    ),
    SECRET_FILE: record("Z-2", "Hush.", source_file="notes/hush.md") + record("Z-3", "Hush.", visibility=None),
}  # fmt: skip


def exported(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_text() for path in files}


@pytest.mark.parametrize(
    "command",
    [
        *(f"list --all --format={format}" for format in ("table", "json", "csv", "markdown")),
        *(f"index --format={format}" for format in ("markdown", "json", "html")),
        *("list --all --count-by=path", "list --all --count-by=supersedes", "index --budget=600"),
        *(f"show D-{n} --format={format}" for n in (1, 2, 5) for format in ("text", "json")),
    ],
)
def test_a_public_view_has_no_trace_of_a_private_record(folder, onrecord, command):
    folder.write(FILES)
    assert TRACE.search(onrecord(*command.split()).out)
    view = onrecord(*command.split(), "--public")
    assert view.code == 0
    assert TRACE.findall(re.sub(r"sha256-[\w+/]+", "", view.out + view.err)) == []


def test_unrelated_private_records_change_no_byte_of_a_public_view(folder, onrecord):
    commands = ("list --format=json", "index --format=html", "list --count-by=kind", "show Z-1")
    folder.write({MEMORY: public("D-1") + public("D-2")})
    alone = [onrecord(*command.split(), "--public") for command in commands]
    folder.write({MEMORY: public("D-1") + record("Z-1") + public("D-2"), SECRET_FILE: "Hush."})
    assert [onrecord(*command.split(), "--public") for command in commands] == alone


def test_the_export_passes_the_check_and_keeps_each_status(folder, onrecord, tmp_path, monkeypatch):
    folder.write(FILES)
    result = onrecord("export", tmp_path / "out", "--format=json").json
    assert (result["records"], result["reworded"]) == (6, ["D-2", "D-3", "D-4", "D-6"])
    files = exported(tmp_path / "out")
    assert list(files) == [MEMORY]
    assert TRACE.findall(files[MEMORY]) == []
    monkeypatch.chdir(tmp_path / "out")
    assert onrecord("check", "--public").code == 0
    records = {r["id"]: r for r in onrecord("list", "--all", "--format=json").json["records"]}
    assert [records[f"D-{n}"]["status"] for n in (1, 2, 4, 5)] == [
        *("superseded", "current", "withdrawn", "disputed")
    ]
    assert (records["D-3"]["sources"], records["D-6"]["sources"]) == ("PR 4", "D-3")


def test_an_export_from_other_paths_can_be_checked(folder, onrecord, tmp_path, monkeypatch):
    config = "memory: [notes/, takeover.md]"
    folder.write({CONFIG: config, "notes/a.md": public("D-1"), "takeover.md": record("Z-1")})
    onrecord("export", tmp_path / "out")
    assert not TRACE.search(str(exported(tmp_path / "out")))
    monkeypatch.chdir(tmp_path / "out")
    assert onrecord("check", "--public", "--format=json").json["records"] == 1


@pytest.mark.parametrize(
    "text",
    [
        public("D-1", f"Use {fake_token()}"),
        public("D-1") + "- uncertainty: none\n\nHush, fused by a merge.\n",
        public("D-1") + record("D-1"),
    ],
)
def test_what_cannot_be_published_safely_is_not_exported(folder, onrecord, tmp_path, text):
    folder.write({MEMORY: text})
    assert onrecord("export", tmp_path / "out").code == 1
    assert not (tmp_path / "out").exists()


def test_an_export_overwrites_nothing_unasked(folder, onrecord, tmp_path):
    out = tmp_path / "out"
    folder.write({MEMORY: public("D-1") + record("Z-1")})
    assert "own memory" in onrecord("export", ".", "--replace").err
    assert onrecord("export", out).code == onrecord("export", out).code == 0
    folder.write({MEMORY: public("D-1") + public("D-2")})
    assert onrecord("export", out).code == 1
    assert onrecord("export", out, "--replace").code == 0
    assert "D-2" in exported(out)[MEMORY]
    folder.write({MEMORY: record("D-1") + record("D-2")})
    assert "no part of this export" in onrecord("export", out, "--replace").err
