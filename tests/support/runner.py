"""Runs the steps of `action.yml` as a runner would, against the fake GitHub."""

import json
import os
import re
import subprocess
import sys

import yaml

from bot import resource
from tests.support.command import Outcome

READ_ONLY = dict.fromkeys(("checks", "issues", "pull_requests"), "read")


class Runner:
    """With no `source` to install from, the environment of the tests stands in for that step."""

    def __init__(self, world, repo, folder, source=None):
        self.world, self.repo, self.folder, self.source = world, repo, folder, source
        self.summary = folder / "summary.md"
        self.steps = yaml.safe_load(resource("action.yml").read_text())["runs"]["steps"]
        folder.mkdir(parents=True, exist_ok=True)
        if source is None:
            (folder / "onrecord").symlink_to(sys.prefix)
            self.steps = self.steps[-1:]
        world.use_workflow_token(repo)

    def latest(self, event):
        return [each for each in self.world.deliveries() if each.event == event][-1].payload

    def run(self, event, payload=None, **permissions):
        """On the latest event of this name, unless given its payload."""
        self.world.use_workflow_token(self.repo, **permissions)
        (self.folder / "event.json").write_text(
            json.dumps(self.latest(event) if payload is None else payload)
        )
        self.summary.write_text("")
        context = {
            "github.api_url": self.world.forge_url,
            "inputs.token": self.world.bot.token,
            "runner.temp": str(self.folder),
            "steps.python.outputs.python-path": sys.executable,
        }
        environment = os.environ | {
            "GITHUB_ACTION_PATH": str(self.source),
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(self.folder / "event.json"),
            "GITHUB_REPOSITORY": self.repo.full_name,
            "GITHUB_STEP_SUMMARY": str(self.summary),
        }

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

        for step in (step for step in self.steps if "run" in step):
            done = subprocess.run(
                ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
                cwd=filled(step["working-directory"]),
                env=environment | {name: filled(value) for name, value in step["env"].items()},
                capture_output=True,
                text=True,
            )
            if done.returncode:
                break
        assert "Traceback" not in done.stderr, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    def writes(self, event, payload=None):
        """What a run that must succeed wrote."""
        with self.world.counting() as calls:
            outcome = self.run(event, payload)
        assert outcome.code == 0, outcome
        return [str(call) for call in calls if call.is_write]
