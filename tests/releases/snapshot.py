"""Saves a server's data and the fake GitHub's repositories as text, and brings both back."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from tests.support.fake_github.model import CheckRun

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/forge.json"))
# However old the fixtures are, the server is taken to have stopped this long ago.
DOWNTIME = timedelta(minutes=5)
# Issues and comments that are written after the restore have ids from here on.
FIRST_NEW_TEXT = 6_000_000_000
_THREAD_FIELDS = ("title", "state", "labels", "branch", "head", "base", "merge_commit")


def save(world, folder):
    data = world.folder / "data"
    with closing(sqlite3.connect(data / "onrecord.db")) as database:
        # The server deletes finished jobs every minute, and they would be most of the dump.
        database.execute("PRAGMA foreign_keys=ON")
        database.execute("DELETE FROM workflow_status WHERE status = 'SUCCESS'")
        dump = "\n".join(database.iterdump())
    forge = {
        "saved_at": datetime.now(UTC).replace(microsecond=0),
        "installation": world.installation.id,
        "repositories": [_repository(repo) for repo in world.fake.repos.values()],
    }
    files = {
        "database.sql": dump,
        "credentials.json": (data / "credentials.json").read_text().rstrip(),
        "forge.json": json.dumps(forge, indent=1, default=datetime.isoformat, ensure_ascii=False),
    }
    for name, text in files.items():
        for placeholder, value in _placeholders(world).items():
            text = text.replace(value, placeholder)
        (folder / name).write_text(text + "\n", "utf-8")


def _placeholders(world):
    """What differs in each run, or is a secret."""
    return {
        "{{forge_url}}": world.forge_url,
        "{{private_key}}": json.dumps(world.credentials()["ONRECORD_PRIVATE_KEY"])[1:-1],
        "{{webhook_secret}}": world.webhook_secret,
    }


def _repository(repo):
    return {
        "id": repo.id,
        "name": repo.name,
        "visibility": repo.visibility,
        "labels": repo.labels,
        "git": repo.git.output("fast-export", "--all").decode().split("\n"),
        "texts": [_text(text) for text in repo.texts.values()],
        "check_runs": [vars(run) for run in repo.check_runs],
    }


def _text(text):
    return {
        "type": text.type,
        "id": text.id,
        "parent": text.parent and text.parent.id,
        "author": text.author.login,
        "created_at": text.created_at,
        "updated_at": text.updated_at,
        "body": text.body,
        "versions": [(at, by.login, body) for at, by, body in text.versions],
        "thread": {name: getattr(text, name) for name in _THREAD_FIELDS if not text.parent},
    }


def restore(world, folder):
    """Fills a new world and its data folder. Returns the repositories' drivers by name."""
    saved_at = datetime.fromisoformat(json.loads((folder / "forge.json").read_bytes())["saved_at"])

    def read(name):
        text = _moved_to_now((folder / name).read_text("utf-8"), saved_at)
        for placeholder, value in _placeholders(world).items():
            text = text.replace(placeholder, value)
        return text

    data = world.folder / "data"
    data.mkdir()
    (data / "credentials.json").write_text(read("credentials.json"))
    with closing(sqlite3.connect(data / "onrecord.db")) as database:
        database.executescript(read("database.sql"))

    forge, fake = json.loads(read("forge.json")), world.fake
    world.installation.id = forge["installation"]
    fake.installations = {world.installation.id: world.installation}
    repos = {each["name"]: _restore_repository(world, each) for each in forge["repositories"]}
    fake._ids, fake._large_ids = count(100_000), count(FIRST_NEW_TEXT)
    world.deliveries()
    fake.hooks.attempts.clear()
    return repos


def _restore_repository(world, saved):
    fake = world.fake
    fake._ids = count(saved["id"])
    driver = world.create_repo(saved["visibility"], files={}, name=saved["name"])
    repo = world.state(driver)
    repo.git.output("fast-import", "--quiet", stdin="\n".join(saved["git"]).encode())
    repo.labels = saved["labels"]
    repo.check_runs = [CheckRun(**run) for run in saved["check_runs"]]
    for each in saved["texts"]:
        fake._large_ids = count(each["id"])
        author, parent = fake.accounts[each["author"]], repo.texts.get(each["parent"])
        text = fake.add_text(each["type"], repo, author, each["body"], parent, **each["thread"])
        if text.type == "PullRequest":
            text.source = repo
        text.versions = [
            (datetime.fromisoformat(at), fake.accounts[by], body)
            for at, by, body in each["versions"]
        ]
    # Adding a comment has touched its issue, so the dates come last.
    for each in saved["texts"]:
        for name in ("created_at", "updated_at"):
            setattr(repo.texts[each["id"]], name, datetime.fromisoformat(each[name]))
    return driver


def _moved_to_now(text, saved_at):
    """Moves the times of the recording, since the guard treats an old flip differently."""
    seconds = int((datetime.now(UTC) - DOWNTIME - saved_at).total_seconds())

    def move_iso(match):
        return (datetime.fromisoformat(match[0]) + timedelta(seconds=seconds)).isoformat()

    def move_epoch(match):
        is_a_time = abs(int(match[0]) - saved_at.timestamp()) < 3600
        return str(int(match[0]) + seconds * is_a_time)

    text = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", move_iso, text)
    # Milliseconds and fractions match. Git's whole seconds do not, so its commits keep their ids.
    return re.sub(r"\b\d{10}(?=\d{3}\b|\.\d)", move_epoch, text)
