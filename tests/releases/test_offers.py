"""Today's code offers all that each release did. `test_stored.py` has the server's part."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.releases import offers
from tests.support.driver_git import git

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    (tmp_path / "checkout").mkdir()
    monkeypatch.chdir(tmp_path / "checkout")
    monkeypatch.setenv("COLUMNS", "200")
    monkeypatch.delenv("GITHUB_EVENT_NAME", raising=False)


def check_out(release):
    shutil.copytree(release / "checkout", ".", dirs_exist_ok=True)
    git(".", "init", "--quiet")
    offers.commit_all()


def lost(release, name, offered):
    pinned = (release / "offers" / f"{name}.txt").read_text("utf-8").splitlines()
    assert pinned
    return offers.missing(pinned, list(offered))


def test_commands_and_flags(release, onrecord):
    assert lost(release, "flags", offers.flags(onrecord)) == []


def test_config_keys_settings_action_inputs_and_hooks(release):
    assert lost(release, "declarations", offers.declarations(ROOT)) == []


def test_exit_codes_json_keys_rules_and_mcp_tools(release, onrecord):
    offered = [*offers.write_memory(onrecord), *offers.read_memory(onrecord)]
    assert lost(release, "local-commands", offered) == []
    assert lost(release, "mcp", offers.mcp_tools([sys.executable, "-m", "bot"])) == []


def test_commands_that_call_the_forge(release, onrecord, github, monkeypatch):
    for name, value in github.environment.items():
        monkeypatch.setenv(name, value)
    check_out(release)
    assert lost(release, "remote-commands", offers.remote_commands(onrecord, github)) == []


def test_the_files_that_it_wrote_are_read_whole(release, onrecord):
    check_out(release)
    today = offers.TODAY.split()
    assert onrecord("check", *today).code == 0
    records = onrecord("list", "--all", "--format", "json", *today).json["records"]
    pinned = json.loads((release / "records.json").read_bytes())["records"]
    for now, then in zip(records, pinned, strict=True):
        assert {key: now[key] for key in then} == then
    # Only its mark lets a generated file be overwritten.
    assert onrecord("index", "--output", "INDEX.md").code == 0
    assert onrecord("import", "log.md", "--apply", "--status", "current").code == 0
    assert len(onrecord("list", "--all", "--format", "json").json["records"]) == len(pinned)


def test_a_lost_key_or_a_changed_type_is_noticed_and_an_added_one_is_not():
    pinned = list(offers.json_keys("", {"a": [{"b": 1}], "c": None, "d": "x", "e": []}))
    today = list(offers.json_keys("", {"a": [{"b": "1"}], "c": 2, "e": [3], "f": 4}))
    assert offers.missing(pinned, today) == [".a[].b: int", ".d: str"]
