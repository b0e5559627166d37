"""Ordinary copies of private text block, and ordinary large or broken files do not."""

import gzip
import json
import zipfile
from io import BytesIO

import pytest

from bot.audit.local_clone import audit_clone
from tests.cli.conftest import folder as folder
from tests.support.driver_git import git
from tests.support.publication import tarred, zipped
from tests.support.samples import MEMORY, handoff, record
from tests.support.wrappings import CONVERSIONS

D1 = [("record", "D-1")]
PRIVATE, PUBLIC = record("D-1"), record("D-1", visibility="public")


def test_an_underlined_heading_with_no_visibility(history):
    heading, _, rest = record("D-1", visibility=None).partition("\n")
    history.commit({"docs/copy.md": f"{heading.removeprefix('## ')}\n---\n{rest}"})
    assert history.items == D1


def test_a_record_after_an_rst_underline(history):
    history.commit({"docs/notes.rst": CONVERSIONS["after an rst underline"](PRIVATE)})
    assert history.items == D1


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("site/index.html", "HTML"),
        ("notes.docx", "Word"),
        ("repomix-output.md", "a packed repository"),
        ("chat.txt", "a chat log"),
    ],
)
def test_a_copy_blocks_until_its_record_is_published(history, path, form):
    history.commit({path: CONVERSIONS[form](PRIVATE)})
    assert history.items == D1
    history.commit({MEMORY: PUBLIC})
    assert history.items == []


@pytest.mark.parametrize("format", ["markdown", "text", "json", "html"])
def test_an_index_tells_whose_id_it_quotes(history, folder, onrecord, format):
    folder.write({MEMORY: PUBLIC, f"../team/{MEMORY}": record("D-1", "The quokka.")})
    index = onrecord("index", "--also=../team", f"--format={format}").out
    history.commit({MEMORY: PUBLIC, f"index.{format}": index})
    assert history.items == [("record", "team:D-1")]


@pytest.mark.parametrize(
    "write",
    [json.dumps, lambda rows: json.dumps(rows, indent=2), lambda rows: "\n".join(map(json.dumps, rows))],
    ids=["JSON", "indented JSON", "JSON Lines"],
)  # fmt: skip
def test_the_rows_of_a_list_without_their_envelope(history, folder, onrecord, write):
    folder.write({MEMORY: PRIVATE + record("D-2", visibility="public")})
    history.commit({"rows.json": write(onrecord("list", "--format=json").json["records"])})
    assert history.items == D1
    history.commit({MEMORY: PUBLIC})
    assert history.items == []


@pytest.mark.parametrize(
    ("path", "write"),
    [("HANDOFF.md", str), ("issues.json", lambda body: json.dumps([{"number": 7, "body": body}]))],
)
def test_a_filled_private_handoff_blocks_and_the_blank_form_does_not(history, path, write):
    blank = dict.fromkeys(("state", "evidence", "next_steps", "session", "uncertainty"), "")
    for text in (handoff(**blank), handoff(visibility="public")):
        history.commit({path: write(text)})
    assert history.items == []
    history.commit({path: write(handoff())})
    assert history.kinds == ["handoff"]


def test_the_forms_that_init_writes_are_clear(history, folder, onrecord, tmp_path):
    assert onrecord("init").code == 0
    written = [path for path in folder.root.rglob("*.*") if ".git" not in path.parts]
    files = {str(it.relative_to(folder.root)): it.read_text() for it in written if it.is_file()}
    assert any("handoff" in path for path in files)
    history.commit(files)
    assert history.items == []


def test_a_decision_log_of_another_form_is_clear(history):
    entry = "## 2024-01-05 | Decision | Use Postgres\n\n- Author: Mira\n- Scope: backend\n\nIt scales.\n"
    history.commit({"DECISIONS.md": entry})
    assert history.items == []


def jar_of_many_classes(tail):
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as jar:
        for number in range(21_000):
            jar.writestr(f"{number}.class", "")
        jar.writestr("NOTES", tail)
    return data.getvalue()


@pytest.mark.parametrize(
    ("path", "write"),
    [
        ("model.bin", lambda tail: bytes(70 * 2**20) + b"\n" + tail),
        ("rows.csv.gz", lambda tail: gzip.compress(b"1,2,3,4\n" * 9 * 2**20 + tail, 1)),
        ("app.jar", jar_of_many_classes),
    ],
    ids=["70 MiB", "unpacks to 72 MiB", "21,000 entries"],
)
def test_a_large_file_is_read_to_its_end(history, path, write):
    history.commit({path: write(PRIVATE.encode())})
    assert history.items == D1
    history.commit({MEMORY: PUBLIC})
    assert audit_clone(history.folder).verdict == "clear"


def test_a_cut_off_archive_and_a_bundle_are_named_as_not_inspected(history, onrecord, tmp_path):
    history.commit({"a": "a"})
    history.git("bundle", "create", tmp_path / "all.bundle", "main")
    filler = {"a.txt": " ".join(map(str, range(9_000)))}
    history.commit(
        {
            "tests/cut.zip": zipped(filler)[:5_000],
            "tests/cut.tar.gz": tarred(filler)[:5_000],
            "all.bundle": (tmp_path / "all.bundle").read_bytes(),
        }
    )
    done = onrecord("audit", history.folder, "--format=json")
    assert (done.code, done.json["verdict"]) == (0, "clear")
    assert sorted(done.json["not_inspected"][-3:]) == [
        "all.bundle: a git bundle",
        "tests/cut.tar.gz: a broken archive, read as far as it goes",
        "tests/cut.zip: a broken archive, read as far as it goes",
    ]


def test_a_clear_audit_warns_of_private_records_that_are_not_committed(history, onrecord, tmp_path):
    history.commit({MEMORY: record("D-2", visibility="public")})
    git(tmp_path, "clone", "--quiet", history.folder, "work")
    assert "work tree" not in onrecord("audit", tmp_path / "work").out
    (tmp_path / "work" / MEMORY).write_text(PRIVATE)
    done = onrecord("audit", tmp_path / "work")
    assert done.code == 0
    assert done.out.splitlines()[-1].startswith("But the work tree holds 1 private item, not yet")
