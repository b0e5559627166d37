"""The whole loop, by the installed command and again through a real MCP client."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from tests.support.driver_git import git
from tests.support.driver_issue import PullDriver
from tests.support.samples import handoff

ONRECORD = str(Path(sys.executable).with_name("onrecord"))
STATE, DOUBT = "Retries are capped at five.", "The vendor's sandbox was not tried."
CORRECTION = "Correction: the cap is per request, not per job."
FIELDS = {"kind": "decision", "author": "builder (agent)", "scope": "path src/", "sources": "README.md", "uncertainty": "none"}  # fmt: skip


class Session:
    """A coding session in a clone of its own."""

    def __init__(self, repo, root, person, stack):
        self.repo, self.root, self.person, world = repo, root, person, repo.world
        self.env = os.environ | {
            "ONRECORD_FORGE": world.forge,
            "ONRECORD_FORGE_URL": world.forge_url,
            "ONRECORD_TOKEN": person.token,
        }
        root.mkdir()
        self.git("clone", "--quiet", world.git_url(repo.full_name), ".")

    def git(self, *arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        return git(self.root, *identity, *arguments, authorization=self.person.basic_authorization)

    def run(self, *arguments, given=""):
        command = [ONRECORD, *map(str, arguments)]
        return subprocess.run(
            command, cwd=self.root, env=self.env, input=given, capture_output=True, text=True
        )

    def out(self, *arguments, given=""):
        done = self.run(*arguments, given=given)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def push(self, branch):
        self.git("checkout", "--quiet", "-B", branch)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=Work")
        self.git("push", "--quiet", "origin", branch)

    def open_pull(self):
        branch = self.root.name
        self.push(branch)
        pull = {"title": branch, "head": branch, "base": "main"}
        created = self.repo.world.api("POST", f"{self.repo.path}/pulls", by=self.person, json=pull)
        return PullDriver(self.repo, created["number"], self.repo.full_name, branch, self.person)


class Terminal(Session):
    def record(self, statement):
        flags = (f"--{name}={value}" for name, value in FIELDS.items())
        return json.loads(self.out("add", "--statement", statement, *flags, "--format=json"))["id"]

    def hand_off(self, pull, record_id):
        body = self.out("handoff", "draft", "--session-id", self.root.name)
        assert f"- PR {pull.number}\n" in body and record_id in body
        for name, text in {
            "State": STATE,
            "Next steps": "Try it.",
            "Open uncertainty": DOUBT,
        }.items():
            body = body.replace(f"### {name}\n", f"### {name}\n\n{text}\n")
        return json.loads(
            self.out("handoff", "new", "--title=Retries", "--body=-", "--format=json", given=body)
        )

    def start(self):
        return self.out("prime")

    def pick_up(self, number):
        done = self.run("handoff", "pickup", number, "--session-id", self.root.name)
        assert done.returncode in (0, 1), done.stderr
        return done.stderr if done.returncode else None


class Agent(Session):
    def __init__(self, repo, root, person, stack):
        super().__init__(repo, root, person, stack)
        [entry] = json.loads((root / ".mcp.json").read_text())["mcpServers"].values()
        server = StdioServerParameters(command=ONRECORD, args=entry["args"], cwd=root, env=self.env)
        self._portal = stack.enter_context(start_blocking_portal())
        self._client = stack.enter_context(self._portal.wrap_async_context_manager(Client(server)))

    def call(self, tool, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def record(self, statement):
        return self.call("memory_append", statement=statement, **FIELDS).structured_content["id"]

    def hand_off(self, pull, record_id):
        assert self.call("memory_check", base="origin/HEAD").structured_content["passes"]
        body = handoff(
            state=STATE, uncertainty=DOUBT, evidence=f"PR {pull.number}", decisions=record_id
        )
        return self.call("handoff_create", title="Retries", body=body).structured_content

    def start(self):
        [listed] = self.call("handoff_list").structured_content["handoffs"]
        read = self.call("handoff_read", number=listed["number"]).structured_content
        assert read.items() >= listed.items()
        assert [listed["state"], listed["uncertainty"], listed["comments"][0]["body"]] == [
            STATE,
            DOUBT,
            CORRECTION,
        ]
        reply = self.out("hook", given='{"hook_event_name": "SessionStart"}')
        return json.loads(reply)["hookSpecificOutput"]["additionalContext"]

    def pick_up(self, number):
        answer = self.call("handoff_pickup", number=number, session_id=self.root.name)
        return answer.content[0].text if answer.is_error else None


@pytest.fixture
def mcp_servers():
    """Holds the sessions' MCP servers and their clients, which end with its block."""
    return ExitStack()


@pytest.mark.parametrize("kind", [Terminal, Agent])
def test_sessions_hand_off_pick_up_and_merge(world, repo, bot, tmp_path, kind, mcp_servers):
    with mcp_servers as stack:
        setup = Terminal(repo, tmp_path / "setup", world.owner, stack)
        setup.out("init", "--agent=claude")
        setup.push("main")
        people = {"first": world.writer, "second": world.writer, "third": world.owner}
        first, *later = (kind(repo, tmp_path / name, by, stack) for name, by in people.items())

        ids = [first.record("Retry at most five times.")]
        pulls = [first.open_pull()]
        filed = first.hand_off(pulls[0], ids[0])
        assert filed["findings"] == []
        world.settle()
        [issue] = repo.issues("Retries")
        issue.comment(CORRECTION)
        assert (issue.number, issue.labels, issue.bot_comment) == (
            filed["number"],
            {"handoff"},
            None,
        )

        start = later[0].start()
        assert all(text in start for text in (STATE, DOUBT, CORRECTION)), start
        with ThreadPoolExecutor() as pool:
            refusals = list(pool.map(lambda session: session.pick_up(issue.number), later))
        assert refusals.count(None) == 1, refusals
        holder = later[refusals.index(None)]
        assert f"`{holder.person.login}`, session `{holder.root.name}`" in "".join(
            filter(None, refusals)
        )

        for session in later:
            ids.append(session.record(f"The {session.root.name} session decided this."))
            pulls.append(session.open_pull())
    world.settle()
    assert [pull.check.conclusion for pull in pulls] == ["success"] * 3
    assert [pull.merge() for pull in pulls] == [True] * 3
    setup.git("pull", "--quiet", "origin", "main")
    merged = json.loads(setup.out("list", "--format=json"))["records"]
    assert sorted(record["id"] for record in merged) == sorted(ids)
    assert json.loads(setup.out("check", "--format=json"))["findings"] == []
