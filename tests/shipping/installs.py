"""Each way in which the project gets installed, outside the checkout.

These download packages and take minutes, so `.ci/check-installs` runs them and `make test` does not.
"""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.act import ACTION, Act, download_wheels
from tests.support.process import Server
from tests.support.samples import MEMORY, fake_token, handoff, record
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
GIT = ("git", "-c", "user.name=Mira", "-c", "user.email=mira@example.com")


def run(*command, folder, code=0, **environment):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def commit(folder):
    run(*GIT, "init", "--initial-branch=main", folder=folder)
    run(*GIT, "add", "--all", folder=folder)
    run(*GIT, "commit", "--allow-empty", "--message=A change", folder=folder)


def write_memory(folder, text):
    (folder / MEMORY).parent.mkdir(parents=True, exist_ok=True)
    (folder / MEMORY).write_text(text)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The work tree as it is, as a repository of its own."""
    copy = tmp_path_factory.mktemp("source")
    listed = run("git", "ls-files", "-zco", "--exclude-standard", folder=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), listed.split("\0")):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    commit(copy)
    return copy


@pytest.fixture(scope="module")
def built(source):
    """The wheel is built from the sdist."""
    run(sys.executable, "-m", "build", folder=source)
    return {path.suffix: path for path in (source / "dist").iterdir()}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    return download_wheels(tmp_path_factory.mktemp("wheels"))


def test_the_wheel_and_the_sdist_hold_what_the_bot_reads(source, built):
    tracked = run("git", "ls-files", "templates", folder=source).split()
    shipped = {*tracked, "app-manifest.yml", ".github/ISSUE_TEMPLATE/handoff.yml"}
    with zipfile.ZipFile(built[".whl"]) as wheel, tarfile.open(built[".gz"]) as sdist:
        in_wheel, in_sdist = wheel.namelist(), sdist.getnames()
    assert {f"bot/shipped/{name}" for name in shipped} <= set(in_wheel)
    assert all(name.startswith("bot/") or ".dist-info/" in name for name in in_wheel)
    assert any(name.endswith("/LICENSE") for name in in_wheel)
    assert shipped | {"LICENSE"} <= {name.partition("/")[2] for name in in_sdist}


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_serve_and_check_work_with_the_newest_dependencies(origin, source, built, github, tmp_path):
    run(sys.executable, "-m", "venv", "venv", folder=tmp_path)
    wanted = built[".whl"] if origin == "wheel" else f"git+{source.as_uri()}"
    run(tmp_path / "venv/bin/pip", "install", "--no-compile", wanted, folder=tmp_path)
    onrecord, clone = tmp_path / "venv/bin/onrecord", tmp_path / "clone"
    write_memory(clone, record(uncertainty=None))
    assert "missing-uncertainty" in run(onrecord, "check", "--strict", folder=clone, code=1)
    assert run(onrecord, "init", "--workflow", folder=clone).count("Created") == 4
    assert run(onrecord, "--version", folder=clone).startswith("onrecord ")

    forge = {"ONRECORD_FORGE_URL": github.forge_url}
    with closing(Server(tmp_path / "cwd", forge, program=[onrecord])) as server:
        assert "Open uncertainty" in server.start().http.get("/?example=handoff").text
        (link,) = (word for word in server.log.split() if "/setup?token=" in word)
        server.http.get(link)
        assert "Administration" in server.http.get("/setup?forge=github").text
        assert server.stop() == 0
        server.environment |= github.environment
        github.send_webhooks_to(f"{server.start().url}/webhook")
        issue = github.create_repo().open_issue("Handoff", handoff(uncertainty=None))
        assert "Open uncertainty" in eventually(lambda: issue.bot_comment)


@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_the_action_installs_its_packages_once(installer, wheels, github, tmp_path):
    repo = github.create_repo(files={MEMORY: record()})
    act = Act(github, repo, tmp_path, **wheels)
    if installer == "pip":
        del act.variables["UV_FIND_LINKS"]
    run(sys.executable, "-m", "bot", "init", "--action", ACTION, folder=act.clone)
    for is_cold in (True, False):
        pull = repo.open_pull({MEMORY: record(statement="Something else.")})
        done = act.run("pull_request")
        assert (done.code, done.has_installed) == (0, is_cold), done.log
        assert (pull.check.conclusion, "record-rewritten" in pull.bot_comment) == ("failure", True)
    metadata = next((act.caches / "onrecord-packages").glob("httpx-*"))
    assert (metadata / "INSTALLER").read_text().strip() == installer


def test_pre_commit_stops_a_commit_and_a_push(source, tmp_path):
    clone, home = tmp_path / "clone", {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    pre_commit = (sys.executable, "-m", "pre_commit")
    write_memory(clone, record(statement=fake_token()))
    commit(clone)
    tried = run(*pre_commit, "try-repo", source, "--all-files", folder=clone, code=1, **home)
    assert (tried.count("error[secret]"), tried.count("error[private-in-public]")) == (2, 1)
    assert fake_token() not in tried

    clone = tmp_path / "pushing"
    clone.mkdir()
    revision = run("git", "rev-parse", "HEAD", folder=source).strip()
    hooks = f"repos: [{{repo: '{source}', rev: '{revision}', hooks: [{{id: onrecord}}]}}]\n"
    (clone / ".pre-commit-config.yaml").write_text(hooks)
    commit(clone)
    run("git", "init", "--bare", "remote.git", folder=tmp_path)
    run("git", "remote", "add", "origin", tmp_path / "remote.git", folder=clone)
    run(*pre_commit, "install", "--hook-type=pre-push", folder=clone, **home)
    push = ("git", "push", "origin", "main")
    assert "Passed" in run(*push, folder=clone, **home)
    for text in (record(), record(visibility="public")):
        write_memory(clone, text)
        commit(clone)
    assert "private-in-public" in run(*push, folder=clone, code=1, **home)


@pytest.fixture(autouse=True)
def _only_loopback():
    """These tests install from the package index, so they keep the machine's own proxy."""
