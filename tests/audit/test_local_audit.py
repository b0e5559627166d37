"""`onrecord audit` on a clone."""

import os
import pty
import subprocess
import sys
from contextlib import suppress
from textwrap import indent

import pytest
from inline_snapshot import snapshot

from bot.audit import limits
from bot.audit.local_clone import audit_clone
from bot.contract.file_tags import GENERATED, private_tag
from tests.support.driver import Symlink
from tests.support.driver_git import git
from tests.support.samples import CONFIG, MEMORY, fake_token, record

D1 = [("record", "D-1")]
PRIVATE, PUBLIC = record("D-1"), record("D-1", visibility="public")


def test_the_report_says_where_and_what_to_do(history, onrecord):
    commit = history.commit({MEMORY: "# Billing\n\n" + record("D-1", "The quokka.")})
    history.commit({MEMORY: None})
    done = onrecord("audit", history.folder)
    assert done.code == 1
    assert done.out.replace(commit[:10], "COMMIT") == snapshot("""\
private record: D-1
  .oss-oo/memory/billing.md:3 at COMMIT on refs/heads/main
help: Mark it public on the default branch, keeping all of its text, or release it.

Inspected:
  - every git object in this clone, on a ref or not: files, commit messages and tag messages
Not inspected:
  - all that is only on the forge: issues, comments, releases, the wiki, and commits that this clone lacks, such as those of pull requests (`onrecord audit --repo` reads them)
  - files that are not committed
  - prose that is no record, such as introductions, READMEs and code
  - secrets outside memory files
  - Git LFS objects, submodules, and formats other than text, HTML, Word, zip and tar

blocked: 1 item in the way of publication.
Only this clone was read, and nothing on the forge.
Fingerprint: cc5c182bae72301dc13d00abef506ff6
The safest way forward is `onrecord export DIR --with-code`, into a new repository.
""")

    [item] = onrecord("audit", history.folder, "--format", "json").json["items"]
    place = {"ref": "refs/heads/main", "commit": commit, "path": MEMORY, "line": 3}
    assert place.items() <= item["places"][0].items()


def test_public_records_and_an_empty_repository_are_clear(history, onrecord):
    assert onrecord("audit", history.folder).code == 0
    history.commit({MEMORY: f"# Billing\n\nWhat we know.\n\n{PUBLIC}", ".oss-oo/memory/e.md": ""})
    history.commit({".oss-oo/memory/README.md": "How to write here."})
    done = onrecord("audit", history.folder, "--format", "json")
    assert (done.code, done.json["verdict"], done.json["items"]) == (0, "clear", [])


def test_a_record_that_is_public_now_is_not_told_to_become_so(history, onrecord):
    history.commit({MEMORY: record(sources="src/old.py")})
    assert "Mark it public" in onrecord("audit", history.folder).out
    history.commit({MEMORY: record(sources="src/new.py", visibility="public")})
    done = onrecord("audit", history.folder)
    assert done.code == 1 and "Mark it public" not in done.out
    assert "It is public now, but a private version has other text" in done.out


def test_free_text_that_only_a_merge_commit_has(history):
    history.commit({"a": "a"})
    side = history.commit({"b": "b"}, "side")
    history.commit({"c": "c"})
    history.commit({MEMORY: "Free text."}, merged=side)
    history.commit({MEMORY: None})
    assert history.kinds == ["legacy-entry"]


def test_a_commit_on_no_ref_and_one_that_is_replaced(history):
    first = history.commit({"a": "a"})
    hidden = history.commit({MEMORY: "Free text."}, "side")
    history.git("update-ref", "-d", "refs/heads/side")
    history.git("replace", hidden, first)
    assert history.kinds == ["legacy-entry"]


def test_messages_of_commits_and_tags(history):
    commit = history.commit({"a": "a"}, message=f"Decide\n\n{PRIVATE}")
    tag = f"object {commit}\ntype commit\ntag v1\ntagger a <a@example.com> 1 +0000\n\n"
    history.git("mktag", stdin=(tag + record("D-2")).encode())
    kinds = [item.places[0].kind for item in audit_clone(history.folder).items]
    assert kinds == ["commit message", "tag message"]


def test_a_file_that_was_a_memory_file_under_one_of_its_names(history):
    history.commit({"NOTES.md": "Free text."})
    history.commit({MEMORY: "Free text."})
    history.commit({MEMORY: None})
    assert history.kinds == ["legacy-entry"]


def test_a_path_that_a_config_once_named_even_a_faulty_one(history):
    history.commit({"log/a.md": "Free text."})
    history.commit({CONFIG: "memory: log\nstrikt: true"}, "side")
    history.commit({CONFIG: "memory: ["}, "side")
    assert history.kinds == ["legacy-entry"]


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (f"<!--\n{PRIVATE}-->", "record"),
        (record("D-1", fake_token(), visibility="public"), "secret"),
        (PUBLIC.encode("latin-1"), "unreadable-file"),
        (Symlink("elsewhere.md"), "unreadable-file"),
        (PRIVATE.replace("decision", "decree"), "malformed-record"),
        (f"<!-- {GENERATED} -->\n{PRIVATE}", "record"),
        (record("D-2", indent(PRIVATE, "// ", bool), visibility="public"), "record"),
    ],
    ids=range(7),
)
def test_what_else_makes_a_memory_file_private(history, content, kind):
    history.commit({MEMORY: content})
    assert history.kinds == [kind]


@pytest.mark.parametrize(
    ("now", "items"),
    [
        (PUBLIC, []),
        (record("d-01", "The claim\nof D-1.", status="superseded", visibility="public"), []),
        (record("D-1", "The claim of D-1. And more.", visibility="public", runtime="a"), []),
        (record("D-1", "A milder claim.", visibility="public"), D1),
        (record("D-1", visibility="public", uncertainty="none"), D1),
        (record("D-2", "The claim of D-1.", visibility="public"), D1),
    ],
    ids=range(6),
)
def test_publishing_clears_an_earlier_version_only_if_all_of_it_survives(history, now, items):
    history.commit({MEMORY: PRIVATE})
    history.commit({MEMORY: "# Billing\n\n" + now})
    assert history.items == items


def test_publishing_counts_on_the_default_branch_alone(history):
    history.commit({MEMORY: PRIVATE})
    history.commit({MEMORY: PUBLIC}, "side")
    assert history.items == D1


def test_a_source_file_blocks_as_long_as_its_record_does(history):
    history.commit({"NOTES.md": "Free text.", MEMORY: record("D-1", source_file="NOTES.md")})
    assert history.items == [*D1, ("source-file", "NOTES.md")]
    history.commit({MEMORY: record("D-1", source_file="NOTES.md", visibility="public")})
    assert history.items == []


def test_places_and_status_are_no_part_of_the_fingerprint(history):
    history.commit({MEMORY: PRIVATE})
    before = audit_clone(history.folder).fingerprint
    view = f"<!-- {GENERATED} {private_tag(['D-1'])} -->\n- D-1: The claim.\n"
    history.commit({"copy.txt": PRIVATE, ".oss-oo/memory/INDEX.md": view})
    history.commit({MEMORY: record("D-1", status="withdrawn")})
    after = audit_clone(history.folder)
    assert (after.fingerprint, len(after.items[0].places)) == (before, 3)

    history.commit({MEMORY: record("D-1", "Another claim.")})
    assert audit_clone(history.folder).fingerprint != before
    assert history.items == D1


def test_a_view_of_records_that_are_elsewhere(history):
    history.commit({"index.html": f"<!-- {private_tag(['D-1'], [7])} -->"})
    assert history.items == [*D1, ("handoff", "#7")]


@pytest.mark.parametrize("option", ["--depth=1", "--filter=blob:none"])
def test_a_clone_that_lacks_some_history_is_unknown(history, tmp_path, onrecord, option):
    history.commit({MEMORY: PRIVATE})
    history.commit({MEMORY: None, "a": "a"})
    history.git("config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--quiet", option, history.folder.as_uri(), "clone")
    done = onrecord("audit", tmp_path / "clone", "--format", "json")
    assert (done.code, done.json["verdict"]) == (2, "unknown")


@pytest.mark.parametrize("name", ["main", "main^{tree}", "main:a"])
def test_a_damaged_object_is_unknown(history, name):
    history.commit({"a": "a"})
    damaged = history.git("rev-parse", name)
    path = history.folder / "objects" / damaged[:2] / damaged[2:]
    path.unlink()
    path.write_bytes(b"damaged")
    assert audit_clone(history.folder).verdict == "unknown"


def test_memory_files_other_files_and_messages_are_all_read(history):
    history.commit({MEMORY: PRIVATE, "a.txt": record("D-2"), "b": "b"}, message=record("D-3"))
    assert [name for _, name in history.items] == ["D-1", "D-2", "D-3"]


def test_a_blob_past_the_limit_is_unknown_and_hides_no_other(history, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**10)
    history.commit({"video.bin": "x" * 2**11})
    assert audit_clone(history.folder).verdict == "unknown"
    history.commit({MEMORY: PRIVATE})
    assert history.kinds == ["record", "unread"]


@pytest.mark.parametrize(("name", "cause"), [("", "as a git clone"), ("acme/x", "use --repo")])
def test_what_is_no_clone(tmp_path, onrecord, name, cause):
    done = onrecord("audit", tmp_path / name)
    assert done.code == 2 and cause in done.err and done.err.count("\n") == 1


def test_a_terminal_gets_a_progress_bar_and_no_forge_library_is_loaded(history):
    history.commit({MEMORY: PUBLIC})
    code = (
        "import atexit, sys; from bot.cli import main\n"
        "atexit.register(lambda: print(*{'httpx', 'githubkit', 'sqlalchemy'} & set(sys.modules)))\n"
        "main()"
    )
    screen, terminal = pty.openpty()
    command = [sys.executable, "-c", code, "audit", history.folder]
    environment, shown = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=environment) as run:
        os.close(terminal)
        # A terminal that nobody reads fills up. Linux ends its output with an error.
        with os.fdopen(screen, "rb", buffering=0) as output, suppress(OSError):
            while chunk := output.read(2**16):
                shown += chunk
        assert run.stdout.read().endswith(b"nothing on the forge.\n\n")
    assert b"Auditing" in shown
