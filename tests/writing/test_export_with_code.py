"""`export --with-code` writes a tree that can be published as it is."""

import gzip
import io
import os
import zipfile

import pytest

from tests.support.samples import CONFIG, MEMORY, record

ADR = (
    "# 1. Drop Zebrapay\n\nDate: 2024-03-04\n\n## Status\n\nAccepted\n\n## Decision\n\n"
    "We leave Zebrapay because their support lost two of our largest customers.\n"
)
SOURCE = "docs/adr/0001-drop-zebrapay.md"


@pytest.fixture
def project(folder, onrecord):
    folder.commit(
        {
            CONFIG: "public: false\nstrict: false\n",
            MEMORY: record("D-7", visibility="public") + record("D-8", "Zebrapay is sued."),
            SOURCE: ADR,
            "docs/adr/README.md": "- [First](0001-drop-zebrapay.md)\n",
            "docs/copy.txt": ADR,
            "docs/minutes.md": record("D-9", "Zebrapay again."),
            "run.sh": "#!/bin/sh\n",
            "logo.bin": b"\0\xff",
        }
    )
    (folder.root / "run.sh").chmod(0o755)
    (folder.root / "start").symlink_to("run.sh")
    assert onrecord("import", "docs/adr", "--apply").code == 0
    folder.commit({})
    folder.write({"untracked.txt": "Zebrapay"})
    return folder


def test_the_tree_has_the_code_and_no_private_word(project, onrecord, tmp_path):
    out = tmp_path / "public"
    done = onrecord("export", out, "--with-code", "--format=json").json
    assert {it["path"]: it["reason"] for it in done["left_out"]} == {
        SOURCE: "a private record was imported from it",
        "docs/adr/README.md": "it names a private file",
        "docs/copy.txt": "it quotes ADR-1",
        "docs/minutes.md": "it holds D-9",
    }
    files = {it.relative_to(out).as_posix(): it for it in out.rglob("*") if it.is_file()}
    assert files.keys() == {CONFIG, MEMORY, "run.sh", "start", "logo.bin"}
    assert not any(b"zebrapay" in file.read_bytes().lower() for file in files.values())
    assert files["start"].is_symlink() and os.access(files["run.sh"], os.X_OK)
    assert files[CONFIG].read_text() == "public: true\nstrict: false\n"
    assert onrecord("export", out, "--with-code").code == 0


def test_a_plain_export_names_the_same_files(project, onrecord, tmp_path):
    out = onrecord("export", tmp_path / "public").out
    assert f"{SOURCE}: a private record was imported from it" in out
    assert not (tmp_path / "public/run.sh").exists()


def test_what_an_earlier_export_left_is_neither_kept_nor_overwritten(project, onrecord, tmp_path):
    assert onrecord("export", tmp_path / "public", "--with-code").code == 0
    project.write({"run.sh": "exit\n"})
    assert "--replace overwrites it" in onrecord("export", tmp_path / "public", "--with-code").err
    project.write({"run.sh": ADR})
    again = onrecord("export", tmp_path / "public", "--with-code", "--replace")
    assert again.code == 1 and "`run.sh`, which this export leaves out" in again.err
    assert onrecord("export", ".", "--with-code", "--replace").code == 1


def test_each_tracked_file_is_copied_or_named(project, onrecord, tmp_path):
    document = io.BytesIO()
    with zipfile.ZipFile(document, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:document><w:p><w:t>{ADR}</w:t></w:p>")
    packed = {"a.txt": ADR.encode("utf-16"), "a.gz": gzip.compress(ADR.encode())}
    notes = "## 2024-01-02: Lawyers\n\nThey advise us to wait.\n"
    project.commit(packed | {"a.docx": document.getvalue(), ".oss-oo/memory/notes.md": notes})
    project.commit({".oss-oo/memory/notes.md": None, "old/notes.md": notes})
    project.write({"run.sh": None})
    done = onrecord("export", tmp_path / "public", "--with-code", "--format=json").json
    reasons = {it["path"]: it["reason"] for it in done["left_out"]}
    assert [reasons[name] for name in (*packed, "a.docx")] == ["it quotes ADR-1"] * 3
    assert reasons["old/notes.md"] == "it was a memory file with private entries"
    assert reasons["run.sh"].startswith("it is not on disk")
