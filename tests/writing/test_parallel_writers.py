import os
import re
import subprocess
import sys

import pytest

from bot.contract.ids import series
from bot.contract.memory import Memory
from bot.contract.pins import read_pins
from bot.contract.values import read_ids
from bot.writing.used_ids import IdAllocator
from tests.cli.conftest import Folder
from tests.support.samples import CONFIG, MEMORY, fake_token, record

FLAGS = ("--kind=decision", "--author=ana (human)", "--sources=PR 8", "--scope=project x", "--uncertainty=none")  # fmt: skip
TOP = ".oss-oo/memory"


@pytest.fixture
def add(onrecord):
    def run(*flags, statement="Retry five times.", command=("add",)):
        return onrecord(*command, *FLAGS, "--statement", statement, "--format=json", *flags)

    return run


def test_each_record_gets_a_file_in_its_topics_folder(folder, add):
    folder.write({CONFIG: "layout: file-per-record"})
    assert add().json["path"] == f"{TOP}/D-1-retry-five-times.md"
    assert (
        add("--file=billing", "--descriptor=../Größe: *x*").json["path"]
        == f"{TOP}/billing/D-2-größe-x.md"
    )
    assert (
        add(command=("supersede", "D-2"), statement="word " * 99).json["path"]
        == f"{TOP}/billing/D-3{'-word' * 8}.md"
    )
    assert add(f"--file={TOP}/billing/", statement="!!").json["path"] == f"{TOP}/billing/D-4.md"
    assert add("--file=shared.md").json["path"] == f"{TOP}/shared.md"
    assert add("--file=../../outside").code == 1
    leak = add(statement=fake_token())
    assert leak.code == 1 and fake_token()[4:12].lower() not in (leak.out + leak.err).lower()


def test_a_random_id_is_no_number_and_no_commit(folder, add):
    folder.write({CONFIG: "ids: random"})
    assert re.fullmatch(r"D-[a-z0-9]{5}", add().json["id"])
    allocator = IdAllocator(Memory(), tuple, is_random=True)
    ids = [allocator.take_next("fact") for _ in range(500)]
    assert read_ids(f"{ids[0]} {ids[1]}") == tuple(ids[:2]) and len(set(ids)) == 500
    assert not any(map(series, ids)) and read_pins(" ".join(ids)) == ()


def test_a_public_repository_refuses_what_is_private(folder, add, onrecord):
    folder.commit({CONFIG: "public: true"})
    assert "this repository is public" in add().json["refused"]
    assert folder.git("status", "--porcelain") == ""
    assert add("--visibility=public").code == 0 == onrecord("check").code
    folder.write({MEMORY: record("D-9")})
    for command in (["check"], ["check", "--base=main"], ["pre-commit", MEMORY]):
        assert "error[private-in-public]" in onrecord(*command).out
    folder.write({CONFIG: "public: false"})
    assert onrecord("check", "--base=main").code == 1


def test_two_worktrees_choose_different_ids(folder, add, monkeypatch):
    folder.commit({MEMORY: record("D-1")})
    folder.git("worktree", "add", "--quiet", "../other")
    ids = []
    for root in (folder.root, folder.root.parent / "other", folder.root):
        monkeypatch.chdir(root)
        ids.append(add().json["id"])
    assert ids == ["D-2", "D-3", "D-4"]


def test_a_rewrite_in_a_submodule_is_seen_or_said_to_be_unseen(folder, onrecord, tmp_path):
    (tmp_path / "memory").mkdir()
    Folder(tmp_path / "memory").commit({"billing.md": record()})
    folder.git(
        "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", tmp_path / "memory", TOP
    )
    folder.commit({})
    assert onrecord("check", "--base=main").code == 0
    folder.write({MEMORY: record(statement="Something else.")})
    assert "error[record-rewritten]" in onrecord("check", "--base=main").out
    folder.git("submodule", "--quiet", "deinit", "--force", TOP)
    unseen = onrecord("check", "--base=main")
    assert unseen.code == 2 and "Could not look into the submodule" in unseen.err


def test_a_sparse_checkout_names_what_it_leaves_out(folder, add, onrecord):
    folder.commit({MEMORY: record(), CONFIG: "strict: true", "src/a.py": ""})
    folder.git("sparse-checkout", "set", "src")
    for absent in (".github/", f"{TOP}/"):
        for done in (onrecord("check", "--base=main"), add(), onrecord("list")):
            assert done.code == 2 and f"Run `git sparse-checkout add {absent}`" in done.err
        folder.git("sparse-checkout", "add", absent)
    assert add().json["id"] == "D-32"


def test_an_offline_partial_clone_says_so(folder, add, monkeypatch):
    folder.commit({MEMORY: record("D-1")})
    folder.commit({MEMORY: record("D-1") + record("D-2")})
    folder.git("config", "uploadpack.allowFilter", "true")
    folder.git("clone", "--quiet", "--filter=blob:none", folder.root.as_uri(), "../partial")
    monkeypatch.chdir(folder.root.parent / "partial")
    (folder.root / ".git").rename(folder.root / "gone")
    failed = add()
    assert failed.code == 2 and failed.err.startswith("onrecord: This partial clone lacks")
    folder.write({f"../partial/{CONFIG}": "ids: random"})
    assert add().code == 0


@pytest.mark.parametrize("git_folder", ["git_folder", "lambda root: None"])
def test_a_killed_write_leaves_nothing_for_git_to_add(folder, git_folder):
    folder.commit({MEMORY: record()})
    script = (
        "import bot.repository.files as files; from bot.repository.files import *\n"
        f"files.git_folder = {git_folder}; os.fsync = lambda _: os._exit(9)\n"
        f"replace_file(Path({MEMORY!r}), b'half')"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert folder.git("status", "--porcelain") == ""


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file away.")
def test_root_leaves_files_to_their_owner(folder, add):
    folder.write({MEMORY: record()})
    for name in (TOP, MEMORY):
        os.chown(folder.root / name, 1234, 1234)
    assert (add().code, add(f"--file={TOP}/new/topic.md").code) == (0, 0)
    assert {(p.stat().st_uid, p.stat().st_gid) for p in (folder.root / TOP).rglob("*")} == {
        (1234, 1234)
    }
