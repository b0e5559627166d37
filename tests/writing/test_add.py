import hashlib
import subprocess
import sys

import pytest

from tests.support.samples import CONFIG, MEMORY, fake_token, record

COMPLETE = (
    *("--author", "mira (human)", "--sources", "PR 88", "--scope", "path src/"),
    *("--uncertainty", "not tried under load", "--today", "2024-05-06"),
)
ADD = ("add", "--kind", "decision", "--statement", "Use the sequence.")


@pytest.fixture
def listed(onrecord):
    return lambda: {r["id"]: r for r in onrecord("list", "--all", "--format=json").json["records"]}


def test_the_first_record_is_complete_private_and_dated_today(folder, onrecord):
    assert onrecord(*ADD, *COMPLETE).out == "Added D-1 at .oss-oo/memory/records.md:1.\n"
    assert (folder.root / ".oss-oo/memory/records.md").read_text() == (
        "## 2024-05-06 · decision · D-1 · current\n- author: mira (human)\n- sources: PR 88\n"
        "- scope: path src/\n- evidence_date: 2024-05-06\n- visibility: private\n"
        "- uncertainty: not tried under load\n\nUse the sequence.\n"
    )
    assert folder.git("status", "--porcelain", "-uall") == "?? .oss-oo/memory/records.md"


def test_sources_uncertainty_and_the_authors_kind_are_never_made_up(folder, onrecord, listed):
    folder.git("config", "user.name", "Mira K")
    added = onrecord(*ADD, "--scope", "src/", "--format=json")
    assert added.code == 0
    assert {finding["field"] for finding in added.json["findings"]} == {
        *("sources", "uncertainty", "author")
    }
    onrecord(*ADD, "--author-kind", "agent")
    first, second = listed().values()
    assert (first["author"], first["sources"], first["uncertainty"]) == ("Mira K", None, None)
    assert second["author"] == "Mira K (agent)"


@pytest.mark.parametrize(
    ("config", "flags", "cause"),
    [
        ("strict: true", ("--uncertainty", "TBD"), "missing-uncertainty"),
        ("", ("--statement", f"The token is {fake_token()}"), "secret"),
        ("", ("--runtime", fake_token()), "secret"),
        ("", ("--sources", "commit " + "9c41d7a0" * 5), "long-hash"),
        ("", ("--supersedes", "D-99"), "No record has the id"),
        ("", ("--id", "d031"), "never reused"),
        ("", ("--id", "D-2 · current\n"), "starts with a letter"),
        ("", ("--statement", "TBD"), "needs a statement"),
        ("", ("--statement", "caf\udce9"), "not UTF-8"),
        ("", ("--author-kind", "agent"), "both a human and an agent"),
        ("", ("--file", "src/notes.md"), "not a memory file"),
        ("", ("--file", ".oss-oo/memory/../../notes.md"), "not a memory file"),
        ("", ("--file", "README.md"), "not a memory file"),
        ("memory: '**/*.md'", ("--file", "../outside.md"), "not a memory file"),
        ("", ("--if-match", "0" * 32), "has changed"),
        ("", ("--if-match", ""), "not a file's hash"),
    ],
)
def test_a_refused_write_changes_nothing(folder, onrecord, config, flags, cause):
    folder.commit({MEMORY: record(), CONFIG: config})
    refused = onrecord(*ADD, *COMPLETE, *flags)
    assert refused.code == 1
    assert cause in refused.err
    assert fake_token() not in refused.err + refused.out
    assert folder.git("status", "--porcelain") == ""


def test_an_old_error_does_not_block_a_write(folder, onrecord):
    broken = record("D-2", status="accepted") + record("D-3", supersedes="D-40")
    folder.write({MEMORY: broken, ".oss-oo/memory/old.md": "x".encode("utf-16")})
    assert onrecord(*ADD, *COMPLETE, "--format=json").json["id"] == "D-41"


@pytest.mark.parametrize("ending", ["```\nopen", "<!-- open", "<pre>\nopen"])
def test_a_file_that_would_swallow_the_record_is_refused(folder, onrecord, ending):
    folder.commit({MEMORY: record() + ending})
    assert "swallow" in onrecord(*ADD, *COMPLETE).err
    assert folder.git("status", "--porcelain") == ""


def test_a_link_out_of_the_checkout_is_not_followed(folder, onrecord, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    folder.write({MEMORY: record()})
    (folder.root / ".oss-oo/memory/team").symlink_to(tmp_path / "elsewhere")
    assert onrecord(*ADD, *COMPLETE, "--file", ".oss-oo/memory/team/x.md").code == 1
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_ids_are_not_reused_after_a_deletion_or_on_another_branch(folder, onrecord):
    folder.commit({MEMORY: record("DEC-007") + record("DEC-008")})
    folder.commit({MEMORY: record("DEC-007")})
    assert onrecord(*ADD, *COMPLETE, "--format=json").json["id"] == "DEC-009"
    folder.git("switch", "--quiet", "--create", "other")
    folder.commit({})
    folder.git("switch", "--quiet", "main")
    assert onrecord(*ADD, *COMPLETE, "--format=json").json["id"] == "DEC-010"
    assert onrecord(*ADD, *COMPLETE, "--id", "dec8").code == 1


def test_an_id_in_a_free_form_heading_is_passed_over(folder, onrecord):
    folder.write({MEMORY: "## D7: Queues\n\nWe use one.\n"})
    assert onrecord(*ADD, *COMPLETE, "--format=json").json["id"] == "D-8"


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("tail", ["", "\n", "\n\n\n"])
def test_appending_keeps_every_byte_and_the_line_ends(folder, onrecord, end, tail):
    old = ("\ufeff# Notes \n\n" + record().rstrip() + tail).replace("\n", end).encode()
    folder.write({MEMORY: old})
    (folder.root / MEMORY).chmod(0o640)
    assert onrecord(*ADD, *COMPLETE).code == 0
    new = (folder.root / MEMORY).read_bytes()
    assert new.startswith(old)
    assert not {*b"\r\n"} & {*new.replace(end.encode(), b"")}
    assert (folder.root / MEMORY).stat().st_mode & 0o777 == 0o640


def test_if_match_takes_the_hash_that_was_read(folder, onrecord, listed):
    folder.write({MEMORY: record().replace("\n", "\r\n")})
    first = listed()["D-31"]["file_hash"]
    written = onrecord(*ADD, *COMPLETE, "--if-match", first, "--format=json").json
    assert onrecord(*ADD, *COMPLETE, "--if-match", first).code == 1
    assert onrecord(*ADD, *COMPLETE, "--if-match", written["file_hash"]).code == 0
    plain = hashlib.sha256((folder.root / MEMORY).read_bytes()).hexdigest()
    assert onrecord(*ADD, *COMPLETE, "--if-match", plain).code == 0
    assert onrecord(*ADD, *COMPLETE, "--if-match", folder.git("hash-object", MEMORY)).code == 0


def test_twenty_at_once_lose_nothing(folder, listed):
    folder.commit({MEMORY: record()})
    # These are processes, since typer changes the environment as it parses and threads share it.
    command = [sys.executable, "-m", "bot", "add", "--kind=decision", *COMPLETE]
    writers = [subprocess.Popen([*command, f"--statement=Claim {n}."]) for n in range(20)]
    assert [writer.wait() for writer in writers] == [0] * 20
    records = listed()
    assert set(records) == {f"D-{n}" for n in range(31, 52)}
    assert {r["statement"] for r in records.values()} >= {f"Claim {n}." for n in range(20)}
    assert folder.git("status", "--porcelain", "--ignored") == f"M {MEMORY}"
