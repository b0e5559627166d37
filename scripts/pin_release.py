"""Records what a commit stores, in tests/releases: `make pin-release COMMIT=…`.

The commit's own code runs from a temporary checkout, with the packages that are installed here.
"""

import argparse
import os
import shutil
import subprocess
import sys
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases import recording, snapshot
from tests.support.command import Outcome
from tests.support.driver_git import git
from tests.support.github_world import GitHubWorld
from tests.support.process import Server

ROOT = Path(__file__).parent.parent
# `PYTHONPATH` names the checkout, and -P keeps the working folder from coming before it.
PROGRAM = [sys.executable, "-P", "-m", "bot"]


def run(*arguments: str) -> Outcome:
    done = subprocess.run(
        [*PROGRAM, *arguments], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
    )
    return Outcome(done.returncode, done.stdout, done.stderr)


def pin(commit: str) -> Path:
    name = git(ROOT, "rev-parse", "--short=7", f"{commit}^{{commit}}")
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        source, pinned = work / "source", work / "pinned"
        git(ROOT, "clone", "--quiet", "--shared", "--no-checkout", ".", str(source))
        git(source, "checkout", "--quiet", name)
        pinned.mkdir()
        (work / "checkout").mkdir()
        for variable in list(os.environ):
            if variable.upper().startswith(("ONRECORD_", "GITHUB_")):
                del os.environ[variable]
        os.environ.update(PYTHONPATH=str(source))
        with chdir(work / "checkout"):
            _record_checkout(pinned)
            _record_server(work, pinned)
        target = ROOT / "tests/releases" / name
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(pinned, target)
    return target


def _record_checkout(pinned: Path) -> None:
    recording.write_memory(run)
    shutil.copytree(".", pinned / "checkout", ignore=shutil.ignore_patterns(".git"))
    records = run("list", "--all", "--format", "json", *recording.TODAY.split())
    (pinned / "records.json").write_text(records.out, "utf-8")


def _record_server(work: Path, pinned: Path) -> None:
    with closing(GitHubWorld(work / "server")) as world:
        os.environ.update(world.environment)
        # With an allowance, the bot would spread its first audits over minutes.
        world.fake.limits.calls_an_hour = None
        settings = {"data_dir": world.folder / "data", "forge_url": world.forge_url}
        with closing(Server(work / "cwd", {}, PROGRAM, **settings)) as server:
            recording.set_up(server.start(), world)
            recording.record_work(server, world, run)
        snapshot.save(world, pinned)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the released commit, or its tag")
    print(pin(parser.parse_args().commit))
