"""The secret scanner compiles its rules once, says so, and is spared it where we ship it."""

import os
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import kingfisher_sdk
import pytest
import yaml

from tests.support.process import Server, eventually

ROOT = Path(__file__).parents[2]
NOTICE = "Compiling the secret scanner's rules"


@pytest.fixture
def cold_home(tmp_path, monkeypatch):
    """A home folder with no cache in it."""
    (tmp_path / "home").mkdir(mode=0o700)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    return tmp_path / "home"


def cached_by_the_action():
    steps = yaml.safe_load((ROOT / "action.yml").read_bytes())["runs"]["steps"]
    [step] = [step for step in steps if "scanner" in step.get("with", {}).get("key", "")]
    return step["with"]


def test_the_images_build_step_compiles_once_into_the_folder_that_the_action_caches(cold_home):
    as_the_user = (ROOT / "Dockerfile").read_text().partition("\nUSER ")[2]
    step = re.search(r"^RUN (.+)", as_the_user, re.MULTILINE)[1]
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    first, second = (
        subprocess.run(
            ["sh", "-c", step], cwd=cold_home, env=environment, capture_output=True, text=True
        )
        for _ in range(2)
    )
    assert (first.returncode, first.stderr.count(NOTICE)) == (0, 1)
    assert (second.returncode, NOTICE in second.stderr) == (0, False)
    folder = Path(cached_by_the_action()["path"]).expanduser()
    assert kingfisher_sdk.Rules(cache_dir=folder).cache_status == "loaded"


def test_the_actions_cache_is_named_for_the_pinned_scanner():
    pinned = re.search(r"kingfisher.secret.scanner==(\S+)", (ROOT / "constraints.txt").read_text())
    assert all(pinned[1] in cached_by_the_action()[key] for key in ("path", "key"))


def test_serve_compiles_at_its_start_and_answers_meanwhile(cold_home, dead_url):
    with closing(Server(cold_home, {"ONRECORD_FORGE_URL": dead_url})) as server:
        server.start()
        eventually(lambda: f'"event": "{NOTICE}' in server.log, "the notice in the log")
