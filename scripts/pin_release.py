"""Records what a commit offers and stores, in tests/releases: `make pin-release COMMIT=…`.

The commit's own code runs from a temporary checkout, with the packages that are installed here.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from contextlib import chdir, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.releases import offers, recording, snapshot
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
        (pinned / "offers").mkdir(parents=True)
        (work / "checkout").mkdir()
        for variable in list(os.environ):
            if variable.upper().startswith(("ONRECORD_", "GITHUB_")):
                del os.environ[variable]
        os.environ.update(PYTHONPATH=str(source), COLUMNS="200")
        with chdir(work / "checkout"):
            _record_commands(work, source, pinned)
            _record_server(work, pinned)
        target = ROOT / "tests/releases" / name
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(pinned, target)
    return target


def _record_commands(work: Path, source: Path, pinned: Path) -> None:
    with closing(GitHubWorld(work / "commands")) as world:
        os.environ["ONRECORD_FORGE_URL"] = world.forge_url
        _write(pinned, "declarations", offers.declarations(source))
        _write(pinned, "flags", offers.flags(run))
        written = list(offers.write_memory(run))
        shutil.copytree(".", pinned / "checkout", ignore=shutil.ignore_patterns(".git"))
        records = run("list", "--all", "--format", "json", *offers.TODAY.split())
        (pinned / "records.json").write_text(records.out, "utf-8")
        _write(pinned, "local-commands", [*written, *offers.read_memory(run)])
        os.environ.update(world.environment)
        _write(pinned, "remote-commands", offers.remote_commands(run, world))
        _write(pinned, "mcp", offers.mcp_tools(PROGRAM))


def _record_server(work: Path, pinned: Path) -> None:
    with closing(GitHubWorld(work / "server")) as world:
        os.environ.update(world.environment)
        settings = {"data_dir": world.folder / "data", "forge_url": world.forge_url}
        with closing(Server(work / "cwd", {}, PROGRAM, **settings)) as server:
            recording.set_up(server.start(), world)
            _write(pinned, "server", recording.record_work(server, world, run))
        snapshot.save(world, pinned)


def _write(pinned: Path, name: str, lines: Iterable[str]) -> None:
    text = "".join(f"{line}\n" for line in sorted(set(lines)))
    (pinned / "offers" / f"{name}.txt").write_text(text, "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the released commit, or its tag")
    print(pin(parser.parse_args().commit))
