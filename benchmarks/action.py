"""What the Action installs: a cold run against the release's, and a warm run under act."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.measure import ONRECORD, report
from bot import resource
from tests.support.act import ACTION, Act, download_wheels
from tests.support.driver_git import git
from tests.support.github_world import GitHubWorld
from tests.support.samples import MEMORY, record

RELEASE = "e46047c"


def install(source, folder):
    """The seconds and megabytes of the step that installs, from the package index and no cache."""
    steps = yaml.safe_load((source / "action.yml").read_text())["runs"]["steps"]
    [script] = [step["run"] for step in steps if step.get("name", "").startswith("Install")]
    folder.mkdir()
    python = Path(sys.executable).resolve()
    variables = {"PYTHON": str(python), "GITHUB_ACTION_PATH": str(source), "PIP_NO_CACHE_DIR": "1"}
    started = time.perf_counter()
    subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        check=True,
    )
    seconds = time.perf_counter() - started
    kept = (path for path in folder.rglob("*") if "onrecord-uv" not in path.parts)
    return seconds, sum(path.lstat().st_size for path in kept) / 2**20


def cold(work):
    git(resource("."), "clone", "--quiet", "--shared", "--no-checkout", ".", str(work / "release"))
    git(work / "release", "checkout", "--quiet", RELEASE)
    before, size_before = install(work / "release", work / "before")
    now, size = install(resource(".").absolute(), work / "now")
    figure = f"{now:.1f} s and {size:.0f} MB, against {before:.1f} s and {size_before:.0f} MB"
    report("a cold installation", f"{figure}: {now / before:.2f}", "a third", now < before / 3)


def warm(work):
    with closing(GitHubWorld(work / "world")) as world:
        repo = world.create_repo(files={MEMORY: record()})
        act = Act(world, repo, work / "act", **download_wheels(work / "wheels"))
        init = [ONRECORD, "init", "--action", ACTION]
        forge = {"ONRECORD_FORGE_URL": world.forge_url}
        subprocess.run(init, cwd=act.clone, env=os.environ | forge, capture_output=True, check=True)
        seconds = []
        for _ in range(2):
            pull = repo.open_pull({MEMORY: record() + record("D-32")})
            started = time.perf_counter()
            run = act.run("pull_request")
            seconds.append(time.perf_counter() - started)
            assert run.code == 0 and pull.check, run.log
        installed = "its packages" if run.has_installed else "nothing"
        figure = f"installs {installed}, and takes {seconds[1]:.1f} s after {seconds[0]:.1f} s cold"
        report("a warm run under act", figure, "installs nothing", not run.has_installed)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        cold(Path(temporary))
        warm(Path(temporary))
