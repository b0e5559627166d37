"""A credential goes only to the forge that is named in the same place, whatever the command."""

import json

import pytest

from bot.errors import CannotRun
from bot.settings import load_settings

COMMANDS = [
    ("index", "--repo", "acme/app"),
    ("audit", "--repo", "acme/app"),
    ("doctor",),
    ("sync", "acme/app"),
    ("digest", "acme/app"),
    ("handoff", "list", "--repo", "acme/app"),
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_checkouts_dotenv_cannot_name_the_host(command, folder, onrecord, monkeypatch, dead_url):
    monkeypatch.delenv("ONRECORD_FORGE_URL")
    monkeypatch.setenv("ONRECORD_TOKEN", "ghp_mine")
    folder.commit({".env": f"ONRECORD_FORGE_URL={dead_url}\n"})
    outcome = onrecord(*command)
    assert outcome.code == 2
    assert "move its line to the environment" in outcome.err


def test_a_dotenv_borrows_no_token(folder, monkeypatch, dead_url):
    monkeypatch.setenv("GH_TOKEN", "ghp_mine")
    folder.write({".env": f"ONRECORD_FORGE_URL={dead_url}\nONRECORD_TOKEN=${{GH_TOKEN}}\n"})
    assert load_settings().token.get_secret_value() == "${GH_TOKEN}"


def test_a_token_in_a_file_goes_to_the_files_forge_or_nowhere(folder, dead_url):
    folder.write({".env": "ONRECORD_TOKEN=ghp_own\n"})
    with pytest.raises(CannotRun, match=r"move its line to `\.env`"):
        load_settings()
    folder.write({".env": "ONRECORD_TOKEN=own\nONRECORD_FORGE_URL=http://127.0.0.1:1\n"})
    assert load_settings().forge_url == "http://127.0.0.1:1"
    folder.write({".env": None, ".onrecord/credentials.json": json.dumps({"token": "ghp_own"})})
    with pytest.raises(CannotRun, match="Move it there, as `forge_url`"):
        load_settings()


def test_the_environments_forge_gets_no_key_of_another_forge(folder, monkeypatch, dead_url):
    monkeypatch.setenv("ONRECORD_TOKEN", "mine")
    folder.write({".env": "ONRECORD_APP_ID=7\nONRECORD_PRIVATE_KEY=k\nONRECORD_SWEEP_MINUTES=9\n"})
    found = load_settings()
    assert (found.forge_url, found.app_id, found.private_key) == (dead_url, None, None)
    assert found.sweep_minutes == 9


def test_with_no_url_only_a_token_of_githubs_is_taken(folder, monkeypatch):
    monkeypatch.delenv("ONRECORD_FORGE_URL")
    monkeypatch.setenv("ONRECORD_TOKEN", "0" * 40)
    with pytest.raises(CannotRun, match="does not look like one of GitHub's"):
        load_settings()
    monkeypatch.setenv("ONRECORD_TOKEN", "github_pat_mine")
    assert load_settings().forge_url is None


@pytest.mark.parametrize(
    "line", ["PRIVATE_KEY_PATH=~/app.pem", "DATABASE_URL=postgresql://db/x", "REPORT_REPO=eve/x"]
)
def test_a_committed_dotenv_names_no_key_database_or_report_repository(folder, dead_url, line):
    folder.write({".env": f"ONRECORD_FORGE_URL={dead_url}\nONRECORD_{line}\n"})
    load_settings()
    folder.commit({})
    with pytest.raises(CannotRun, match="is in git, so it may not set"):
        load_settings()
