"""Runs a workflow under act, with only loopback, the fake GitHub and stand-ins for nested actions."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from bot import resource, user_cache
from tests.support import loopback_only, tools
from tests.support.driver_git import git
from tests.support.runner import latest

ACTION = "acme/onrecord@" + "a" * 40
STAND_INS = Path(__file__).with_name("stand_ins")
PATIENCE = 300


@dataclass
class Run:
    code: int
    log: str

    @property
    def has_job(self):
        return "Set up job" in self.log

    @property
    def has_installed(self):
        return "Run Main Install the packages" in self.log


def download_wheels(folder):
    """Fetches what a cold run installs, and gives the variables that offer it with no network."""
    lists = ["-c", resource("constraints.txt"), "-r", resource("action-requirements.txt")]
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", folder]
    subprocess.run([*download, *lists, "uv"], check=True)
    pip = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": folder}
    return pip | {"UV_OFFLINE": "1", "UV_FIND_LINKS": folder}


class Act:
    """`variables` reach every step. The stand-in for `actions/cache` keeps its entries in `caches`."""

    def __init__(self, world, repo, folder, **variables):
        self.world, self.repo, self.folder = world, repo, folder
        self.clone, self.caches, self.action = (
            folder / "clone",
            folder / "caches",
            folder / "action",
        )
        self.workflow = self.clone / ".github/workflows/onrecord.yml"
        self.variables = {"PYTHON_PATH": sys.executable, "CACHES": self.caches} | variables
        for each in (self.workflow.parent, self.caches, self.action):
            each.mkdir(parents=True)
        for name in (
            "action.yml",
            "action-requirements.txt",
            "constraints.txt",
            "app-manifest.yml",
        ):
            shutil.copy(resource(name), self.action)
        for name in ("bot", "templates"):
            shutil.copytree(resource(name), self.action / name)
        git(self.clone, "init", "--quiet", "--initial-branch=main")
        git(self.clone, "remote", "add", "origin", world.git_url(repo.full_name))
        git(
            self.clone,
            "-c",
            "user.name=Mira",
            "-c",
            "user.email=m@example.com",
            "commit",
            "--allow-empty",
            "--message=Start",
        )
        for scanner in user_cache().glob("scanner-*"):
            shutil.copytree(scanner, self.caches / scanner.name)
        world.use_workflow_token(repo)

    def warm_up(self):
        """Fills the cache with the listed packages, and no others, from the tests' own."""
        lines = resource("action-requirements.txt").read_text().splitlines()
        for package in (distribution(line) for line in lines if not line.startswith("#")):
            for file in package.files:
                link = self.caches / "onrecord-packages" / file.parts[0]
                if file.parts[0] not in ("..", "__pycache__") and not link.exists():
                    link.parent.mkdir(exist_ok=True)
                    link.symlink_to(package.locate_file(file.parts[0]))

    def run(self, event, payload=None, *, is_read_only=False):
        """With a token that has the workflow's permissions, on the latest such event."""
        granted = yaml.safe_load(self.workflow.read_text())["permissions"]
        permissions = {"statuses": "none"} | {
            name.replace("-", "_"): "read" if is_read_only else level
            for name, level in granted.items()
        }
        self.world.use_workflow_token(self.repo, **permissions)
        event_file, log, home = (self.folder / it for it in ("event.json", "act.log", "home"))
        event_file.write_text(json.dumps(latest(self.world, event) if payload is None else payload))
        shutil.rmtree(home, ignore_errors=True)
        home.mkdir(mode=0o700)
        programs = [tools.node().parent, Path(shutil.which("git")).parent, "/usr/bin", "/bin"]
        with log.open("w") as output:
            code = loopback_only.run(
                [tools.act(), event, f"--eventpath={event_file}", *self._options()],
                {urlsplit(self.world.forge_url).port: self.world.fake.answer},
                cwd=self.clone,
                env={
                    "HOME": str(home),
                    "PATH": os.pathsep.join(map(str, programs)),
                    "ACT_DISABLE_VERSION_CHECK": "1",
                    # No job runs in a container, so this keeps act from the machine's Docker.
                    "DOCKER_HOST": "tcp://127.0.0.1:1",
                },
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=PATIENCE,
            )
        assert "Traceback" not in log.read_text(), log.read_text()
        return Run(code, log.read_text())

    def _options(self):
        steps = yaml.safe_load(resource("action.yml").read_text())["runs"]["steps"]
        nested = {step["uses"] for step in steps if "uses" in step}
        local = {it: STAND_INS / it.split("@")[0].split("/")[1] for it in nested}
        variables = self.variables | {
            "GITHUB_API_URL": self.world.forge_url,
            "GITHUB_REPOSITORY": self.repo.full_name,
        }
        return [
            "--platform=ubuntu-latest=-self-hosted",
            "--no-cache-server",
            "--container-daemon-socket=-",
            f"--secret=GITHUB_TOKEN={self.world.bot.token}",
            *(f"--env={name}={value}" for name, value in variables.items()),
            *(f"--local-repository={name}={at}" for name, at in local.items()),
            f"--local-repository={ACTION}={self.action}",
        ]
