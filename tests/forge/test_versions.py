"""Other versions of the forges, git and SQLite. A proxy gives a real Gitea another's answers."""

import json
import os
import re
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime

import pytest

from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.server.runtime import AppState
from bot.settings import load_settings
from tests.support.adapter import next_second
from tests.support.fake_github.server import Listener
from tests.support.fake_github.web import Response
from tests.support.gateway import gateway
from tests.support.process import Server
from tests.support.publication import PUBLIC, on_github
from tests.support.samples import MEMORY, record, rules_in
from tests.support.waiting import eventually


@contextmanager
def through_proxy(gitea, monkeypatch, **changes):
    with gateway(gitea.forge_url, **changes) as url:
        for name, value in (gitea.environment | {"ONRECORD_FORGE_URL": url}).items():
            monkeypatch.setenv(name, value)
        yield url


def as_version(version):
    return lambda target, body: (
        json.dumps({"version": version}).encode() if target.endswith("/version") else body
    )


@pytest.mark.parametrize(
    ("version", "said"),
    [
        ("1.22.6", "Gitea 1.22 is too old: onrecord needs 1.23 or later."),
        ("1.9.0", "Gitea 1.9 is too old"),
        ("1.23.0", "The bot is"),
        ("1.26.0+dev-12-gabcdef0", "The bot is"),
        ("11.0.1+gitea-1.22.0", "The bot is"),
        ("development", "The bot is"),
    ],
)
def test_doctor_refuses_an_old_gitea(gitea, monkeypatch, onrecord, version, said):
    with through_proxy(gitea, monkeypatch, rewrite=as_version(version)):
        first = json.loads(onrecord("doctor", "--format=json").out)["checks"][0]
    assert said in first["message"]
    assert first["state"] == ("error" if "too old" in said else "ok")


def test_serve_says_that_gitea_is_too_old(gitea, monkeypatch, tmp_path):
    with (
        through_proxy(gitea, monkeypatch, rewrite=as_version("1.22.6")) as url,
        closing(Server(tmp_path, gitea.environment, forge_url=url)) as server,
    ):
        server.start()
        failures = eventually(lambda: server.logged("chore failed", chore="poll"))
    assert failures[0]["error"] == "Gitea 1.22 is too old: onrecord needs 1.23 or later"


def test_the_commit_before_a_time_is_found_where_until_is_ignored(gitea, monkeypatch):
    def ignore_until(target):
        # Short pages, so that the commit is not on the first.
        return re.sub(r"until=[^&]*", "", target).replace("limit=50", "limit=2")

    repo = gitea.create_repo()
    wanted = repo.push({"a.txt": "a"})
    when = next_second()
    time.sleep(1)
    for text in "bcd":
        repo.push({"a.txt": text})
    with (
        through_proxy(gitea, monkeypatch, ask=ignore_until),
        closing(connect(load_settings())) as forge,
    ):
        opened = forge.open(forge.find(repo.full_name).key)
        assert opened.commit_before("main", when) == wanted
        assert opened.commit_before("main", datetime(2001, 1, 1, tzinfo=UTC)) is None


def test_a_forgejo_release_that_links_to_another_host_is_clear(gitea, monkeypatch, onrecord):
    repo, visits = gitea.create_repo(files=PUBLIC), []
    repo.release("Notes", {"link.txt": "Stands for the link."})

    def as_forgejo(target, body):
        if target.startswith("/attachments/"):
            return Response(302, b"", {"Location": elsewhere.url})
        if "/releases?" not in target:
            return body
        releases = json.loads(body)
        for asset in (asset for release in releases for asset in release["assets"]):
            asset |= {"type": "external", "size": 0, "browser_download_url": elsewhere.url}
        return json.dumps(releases).encode()

    with (
        closing(Listener(lambda *asked: visits.append(asked) or Response(200, b"A"))) as elsewhere,
        through_proxy(gitea, monkeypatch, rewrite=as_forgejo),
    ):
        outcome = onrecord("audit", "--repo", repo.full_name, "--format=json")
    assert (json.loads(outcome.out)["verdict"], visits) == ("clear", [])


@on_github
def test_a_pull_request_with_more_commits_than_github_lists_at_once(world, bot):
    world.fake.limits.compare_commits = world.fake.limits.page = 2
    repo = world.create_repo(files={MEMORY: record()})
    pull = repo.open_pull({"a.py": "cap = 1\n"})
    first = pull.head
    pull.push({"b.py": "cap = 2\n"})
    pull.push({MEMORY: record() + record("D-32", sources=f"commit {first[:12]}", scope="project")})
    assert rules_in(pull.bot_comment) == ["source-on-branch"]


@pytest.mark.parametrize(
    ("version", "code"), [("2.31.1", 2), ("2.9.5 (Apple Git-1)", 2), ("2.32.0.windows.1", 0)]
)
def test_an_old_git_is_refused(tmp_path, monkeypatch, onrecord, version, code):
    (tmp_path / "git").write_text(
        f'#!/bin/sh\n[ "$1" = version ] && exec echo "git version {version}"\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    outcome = onrecord("init")
    assert outcome.code == code
    assert ("is too old: onrecord needs 2.32 or later." in outcome.err) == bool(code)


def test_serve_refuses_an_old_sqlite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CannotRun, match=r"SQLite 3\.34\.1 is too old: the bot needs 3\.35"):
        AppState(load_settings()).start()
