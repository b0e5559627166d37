"""Runs `onrecord action` for one event of the fake GitHub. `act.py` runs the workflow around it."""

import json
import os
import subprocess
import sys

from tests.support.command import Outcome

READ_ONLY = dict.fromkeys(("statuses", "issues", "pull_requests"), "read")
# The permissions of a workflow that does not ask for a commit status.
CHECK_RUNS = {"checks": "write", "statuses": "none"}


def latest(world, event):
    return [each for each in world.deliveries() if each.event == event][-1].payload


class Runner:
    def __init__(self, world, repo, folder):
        self.world, self.repo, self.folder = world, repo, folder
        self.summary = folder / "summary.md"
        folder.mkdir(parents=True, exist_ok=True)
        world.use_workflow_token(repo)

    def latest(self, event):
        return latest(self.world, event)

    def run(self, event, payload=None, **permissions):
        """On the latest event of this name, unless given its payload."""
        self.world.use_workflow_token(self.repo, **permissions)
        (self.folder / "event.json").write_text(
            json.dumps(self.latest(event) if payload is None else payload)
        )
        self.summary.write_text("")
        variables = self.world.credentials() | {
            "ONRECORD_FORGE_URL": self.world.forge_url,
            "GITHUB_EVENT_NAME": event,
            "GITHUB_EVENT_PATH": str(self.folder / "event.json"),
            "GITHUB_REPOSITORY": self.repo.full_name,
            "GITHUB_STEP_SUMMARY": str(self.summary),
        }
        done = subprocess.run(
            [sys.executable, "-m", "bot", "action"],
            cwd=self.folder,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stderr, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    def writes(self, event, payload=None, **permissions):
        """What a run that must succeed wrote."""
        with self.world.counting() as calls:
            outcome = self.run(event, payload, **permissions)
        assert outcome.code == 0, outcome
        return [str(call) for call in calls if call.is_write]
