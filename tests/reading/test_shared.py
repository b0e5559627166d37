"""A shared memory, as the local commands, the hook and the MCP tools read it."""

import csv
import json
import os
import socket
import subprocess
import time
from datetime import date

import pytest

from bot.agents.tools import Tools
from bot.contract.file_tags import tagged_private
from tests.agents.conftest import _own_machine as _own_machine
from tests.agents.conftest import pipe as pipe
from tests.cli.conftest import Folder
from tests.support.publication import on_github, posts
from tests.support.samples import CONFIG, MEMORY, handoff, record

SHARED = "shared:\n  team: acme/handbook\n"
TEAM = "".join(
    (
        record("D-1", "Deploy on Tuesdays.", scope="project acme"),
        record("D-2", "Use UTC.", scope="repository acme/project", visibility="public"),
        record("D-3", "Stale here.", scope="path tax/"),
        record("D-4", "For the shop.", scope="repository acme/shop", supersedes="D-3"),
        record("D-5", "For both.", scope="repository shop, repository Project"),
    )
)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("bot.reading.shared_clones.user_cache", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def handbook(folder, tmp_path):
    (root := tmp_path / "forge/acme/handbook").mkdir(parents=True)
    handbook = Folder(root)
    handbook.commit({CONFIG: "memory: notes", "notes/all.md": TEAM})
    folder.git("remote", "add", "origin", root.with_name("project"))
    folder.commit({CONFIG: SHARED, MEMORY: record("D-1", "Ours.", visibility="public")})
    return handbook


def grow_old(cache, seconds):
    for file in cache.glob("shared/*/fetched"):
        os.utime(file, (time.time() - seconds,) * 2)


def listed(onrecord, *arguments):
    records = onrecord("list", "--format=json", *arguments).json["records"]
    return [(each["checkout"], each["id"]) for each in records]


def rules(outcome):
    return [(each["record"], each["rule"]) for each in outcome.json["findings"]]


def test_shared_records_have_a_prefix_and_those_of_other_repositories_are_left_out(
    handbook, onrecord
):
    assert listed(onrecord) == [(None, "D-1"), ("team", "D-1"), ("team", "D-2"), ("team", "D-5")]
    assert ("team", "D-3") in listed(onrecord, "--status=superseded")
    assert onrecord("list", "--limit=2", "--format=json").json["next"] == "team:D-1"
    assert listed(onrecord, "--after=team:d1") == [("team", "D-2"), ("team", "D-5")]
    table = onrecord("list").out
    assert "team:D-2" in table and "fetched just now" in table
    rows = list(csv.DictReader(onrecord("list", "--format=csv").out.splitlines()))
    assert [rows[1][key] for key in ("id", "commit", "mark")] == [
        *("team:D-1", handbook.git("rev-parse", "HEAD"), "onrecord:private-items[team:D-1]")
    ]

    index = onrecord("index", "--path=tax").out
    assert "“Deploy on Tuesdays.” · team:D-1 ·" in index and "For the shop" not in index
    assert "1 record of a shared memory, about other repositories" in index
    assert tagged_private(index) == ["team:D-1", "team:D-5"]
    assert "team:D-5" in onrecord("prime").out

    shown = onrecord("show", "Team:d3").out
    assert shown.startswith("team:D-3  decision, superseded") and "added (Test" in shown
    assert tagged_private(shown) == ["team:D-3", "team:D-4"]
    assert "Ours." in onrecord("show", "D-1").out
    assert "no `taem` under `shared`" in onrecord("show", "taem:D-1").err
    assert onrecord("verify", "team:D-1").code != 0

    tools = Tools(handbook.root.parents[2] / "project", date.today, public=False)
    assert "team:D-1" in tools.memory_index()
    found = tools.memory_read("team:D-1", brief=True)["record"]
    assert (found["id"], found["checkout"], found["visibility"]) == ("D-1", "team", "private")


def test_a_public_view_names_no_private_shared_record(handbook, folder, onrecord, tmp_path):
    citing = record("D-6", "As team:D-1, not D-2.", sources="team:D-1, team:D-2")
    folder.write({MEMORY: (citing + record("D-1")).replace("private", "public") + record("D-2")})
    assert listed(onrecord, "--public") == [(None, "D-1"), (None, "D-6"), ("team", "D-2")]
    shown = onrecord("show", "D-6", "--public", "--format=json").json["record"]
    assert (shown["sources"], shown["statement"]) == ("team:D-2", "As […], not […].")
    assert shown["complete"]
    assert onrecord("show", "team:D-1", "--public").code == 2
    assert onrecord("export", tmp_path / "out").code == 0
    assert "- sources: team:D-2\n" in (tmp_path / "out" / MEMORY).read_text()


def test_a_committed_index_that_quotes_a_private_shared_record_blocks_the_audit(
    handbook, folder, onrecord
):
    handbook.commit({"notes/all.md": record("D-1", "Deploy on Tuesdays.")})
    onrecord("index", "--public", "--output=INDEX.md")
    folder.commit({})
    assert onrecord("audit").code == 0

    onrecord("index", "--output=INDEX.md")
    assert "fetched on 20" in (folder.root / "INDEX.md").read_text()
    folder.commit({})
    audit = onrecord("audit")
    # Our own D-1 is public, and must not vouch for the team's.
    assert audit.code == 1 and "team:D-1" in audit.out


def test_a_public_repository_takes_no_file_with_private_shared_records(
    handbook, folder, onrecord, tmp_path
):
    folder.commit({CONFIG: f"{SHARED}public: true", ".gitignore": "/build"})
    refused = onrecord("index", "--output=INDEX.md")
    assert (refused.code, "Add --public" in refused.err) == (1, True)
    assert not (folder.root / "INDEX.md").exists()
    for path in ("build/a.md", tmp_path / "a.md"):
        assert onrecord("index", f"--output={path}").code == 0
        assert "team:D-1" in (folder.root / path).read_text()
    assert onrecord("index", "--output=INDEX.md", "--public").code == 0


@on_github
def test_the_guard_reverts_for_a_committed_index_of_private_shared_records(
    handbook, folder, onrecord, world, bot
):
    own = {name: (folder.root / name).read_text() for name in (CONFIG, MEMORY)}
    for options, visibility in ((["--public"], "public"), ([], "private")):
        repo = world.create_repo(files=own | {"INDEX.md": onrecord("index", *options).out})
        repo.make_public()
        assert (repo.visibility, "team:D-1" in "".join(posts(repo))) == (visibility, not options)


def test_a_pin_to_a_shared_record_is_verified(handbook, folder, onrecord):
    cases = {"F-1": "team:D-1", "F-2": "`team:D-2`", "F-3": "team: D-9", "F-4": "see:D-7"}
    records = "".join(record(id, kind="fact", sources=text) for id, text in cases.items())
    public = record("D-8", sources="team:D-1", visibility="public")
    folder.commit({MEMORY: record("D-7") + record("D-9") + records + public})
    check = ("check", "--format=json", "--today=2024-03-05")
    assert rules(onrecord(*check)) == [("F-3", "source-not-found"), ("D-8", "public-cites-private")]
    assert listed(onrecord, "--incomplete") == [] and "DRIFTED" not in onrecord("index").out
    folder.write({"h.md": handoff(evidence="team:D-2", decisions="team:D-5")})
    assert onrecord("check-handoff", "h.md", "--format=json").json["findings"] == []

    handbook.commit({"notes/more.md": record("D-9")})
    assert rules(onrecord(*check)) == [("D-8", "public-cites-private")]

    handbook.root.rename(handbook.root.with_name("gone"))
    folder.write({MEMORY: record("F-1", sources="team:D-1") + record("F-2", sources="team:D-77")})
    assert rules(onrecord(*check)) == [("F-2", "source-unchecked")]


def test_the_copy_is_fetched_when_it_is_old_and_serves_when_that_fails(handbook, onrecord, cache):
    assert len(listed(onrecord)) == 4
    assert (cache / "shared").stat().st_mode & 0o077 == 0
    handbook.commit({"notes/more.md": record("D-6")})
    grow_old(cache, 130)
    assert len(listed(onrecord)) == 4 and "fetched 2 minutes ago" in onrecord("index").out
    grow_old(cache, 600)
    assert len(listed(onrecord)) == 5

    handbook.root.rename(handbook.root.with_name("gone"))
    grow_old(cache, 3 * 86_400)
    offline = onrecord("list")
    assert offline.code == 0 and "team:D-6" in offline.out and "3 days ago" in offline.out
    assert "could not be fetched again" in offline.err


def test_only_the_memory_is_fetched_and_a_killed_fetch_is_cleared_up(handbook, onrecord, cache):
    handbook.git("config", "uploadpack.allowFilter", "true")
    cites = record("D-6", sources="tax/vat.py")
    handbook.commit(
        {"notes/more.md": cites, "tax/vat.py": "a = 1\n", "video.bin": os.urandom(2**21)}
    )
    assert "DRIFTED" not in onrecord("show", "team:D-6").out
    [clone] = cache.glob("shared/*/.git")
    for name in ("refs/heads/shared.lock", "refs/incoming.lock", "objects/pack/tmp_pack_1"):
        (clone / name).write_bytes(b"x" * 2**20)
    handbook.commit({"tax/vat.py": "a = 2\n", "notes/deep/last.md": record("D-7")})
    grow_old(cache, 400)
    assert ("team", "D-7") in listed(onrecord)
    assert "+a = 2" in onrecord("show", "team:D-6").out
    assert sum(file.stat().st_size for file in clone.rglob("*") if file.is_file()) < 2**19


def test_a_damaged_shared_memory_stops_nothing_and_shows_nothing_in_public(handbook, onrecord):
    handbook.commit({"notes/more.md": record("D-2", visibility="public")})
    index = onrecord("index")
    assert index.code == 0 and "team:D-1" in index.out and "is damaged" in index.out
    assert listed(onrecord, "--public") == [(None, "D-1")]


def test_a_folder_stands_in_for_the_shared_memory_of_its_name(handbook, folder, onrecord, cache):
    folder.write({f"../team/{MEMORY}": record("D-1", "Not pushed yet.")})
    assert "“Not pushed yet.” · team:D-1 ·" in onrecord("index", "--also=../team").out
    assert not cache.exists()


def test_an_edit_is_told_of_shared_records_and_fetches_nothing(
    handbook, folder, onrecord, pipe, cache
):
    def edit():
        event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "cwd": str(folder.root)}
        pipe(json.dumps(event | {"tool_input": {"file_path": "tax/vat.py"}}))
        return onrecord("hook").json["hookSpecificOutput"]["additionalContext"]

    assert "has not been fetched yet" in edit() and not cache.exists()
    onrecord("prime")
    assert tagged_private(edit()) == ["team:D-5", "team:D-1"]
    handbook.commit({"notes/more.md": record("D-6", scope="path tax/")})
    grow_old(cache, 7_300)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(subprocess, "Popen")
        assert "was fetched 2 hours ago" in edit() and "D-6" not in edit()
    onrecord("prime")
    assert tagged_private(edit()) == ["team:D-6", "team:D-5", "team:D-1"]


def test_a_session_starts_while_the_forge_hangs(handbook, folder, onrecord, monkeypatch):
    monkeypatch.setattr("bot.agents.prime.FORGE_SECONDS", 1)
    monkeypatch.setattr("bot.cli.started", time.monotonic())
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://mira:hunter2@127.0.0.1:{silent.getsockname()[1]}/acme/project.git"
        folder.git("remote", "set-url", "origin", url)
        started = onrecord("prime")
    assert started.code == 0 and "“Ours.”" in started.out and "hunter2" not in started.out
    assert "(`acme/handbook`) was not read: git got no answer in time" in started.out


def test_in_a_git_hook_the_clone_is_not_taken_for_the_checkout(
    handbook, folder, onrecord, monkeypatch
):
    monkeypatch.setenv("GIT_DIR", str(folder.root / ".git"))
    assert "Deploy on Tuesdays." in onrecord("show", "team:D-1").out
    assert folder.git("branch", "--format=%(refname:short)") == "main"


def test_it_is_fetched_with_the_checkouts_own_credentials(world, folder, onrecord, cache):
    world.create_repo(name="handbook", files={MEMORY: TEAM})
    folder.git("remote", "add", "origin", world.git_url(f"{world.organisation}/project"))
    folder.write({CONFIG: f"shared: {{team: {world.organisation}/handbook}}"})
    refused = onrecord("show", "team:D-1")
    assert refused.code == 2 and "could not be looked up" in refused.err

    login = f"username={world.reader.login}\\npassword={world.reader.token}\\n"
    folder.git("config", "credential.helper", f"!printf '{login}' #")
    index = onrecord("index")
    assert "team:D-1" in index.out and index.err == ""
    kept = b"".join(file.read_bytes() for file in cache.rglob("*") if file.is_file())
    assert world.reader.token.encode() not in kept
