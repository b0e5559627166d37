"""Runs the pinned coding agents, headless, against a scripted model and the fake GitHub.

Each has only loopback, none of the user's variables, a new home and a key that opens nothing.
"""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from bot import user_cache
from tests.support import loopback_only, tools
from tests.support.mock_model import Call, MockModel

# Nothing else listens in the namespace, and the forge's port is never this low.
MODEL_PORT = 8000
MODEL_URL, KEY = f"http://127.0.0.1:{MODEL_PORT}", "not-a-key"
PATIENCE = 240
# Claude Code and Codex start without waiting for an MCP server, and a model has to ask for tools.
SERVER_IS_UP = "This project's memory."


class Claude:
    name, script = "claude", "@anthropic-ai/claude-code/cli-wrapper.cjs"

    def prepare(self, home, prompt):
        variables = {
            "ANTHROPIC_BASE_URL": MODEL_URL,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        allowed = ["--permission-mode", "acceptEdits", "--allowedTools", "mcp__onrecord"]
        return ["-p", prompt, *allowed], variables

    def read(self, path):
        return Call("Read", {"file_path": str(path)})

    def shell(self, command):
        return Call("Bash", {"command": command})

    def edit(self, path, old, new):
        return Call("Edit", {"file_path": str(path), "old_string": old, "new_string": new})

    def find_tools(self, *names):
        query = "select:" + ",".join(f"mcp__onrecord__{name}" for name in names)
        return [Call("ToolSearch", {"query": query}, until=SERVER_IS_UP)]

    def mcp(self, tool, **arguments):
        return Call(f"mcp__onrecord__{tool}", arguments)


class Codex:
    name, script = "codex", "@openai/codex/bin/codex.js"

    def __init__(self, *options):
        self._options = options

    def prepare(self, home, prompt):
        (home / ".codex").mkdir(exist_ok=True)
        (home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\nmodel_provider = "mock"\n[model_providers.mock]\nname = "mock"\n'
            f'base_url = "{MODEL_URL}/v1"\nwire_api = "responses"\nenv_key = "MOCK_KEY"\n'
            # Otherwise it waits for these to fail.
            "[analytics]\nenabled = false\n[features]\nplugins = false\n"
        )
        trust = ["--trust", "--dangerously-bypass-hook-trust", "--sandbox", "workspace-write"]
        return ["exec", *trust, *self._options, prompt], {"MOCK_KEY": KEY}

    def read(self, path):
        return self.shell(f"sed -n 1,80p {path}")

    def shell(self, command):
        return Call("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def edit(self, path, old, new):
        lines = ["*** Begin Patch", f"*** Update File: {path}", "@@", f"-{old}", f"+{new}"]
        return Call("apply_patch", "\n".join([*lines, "*** End Patch\n"]))

    def find_tools(self, *names):
        return [Call("tool_search", {"query": " ".join(names)}, until=SERVER_IS_UP)]

    def mcp(self, tool, **arguments):
        return Call(tool, arguments, namespace="mcp__onrecord")


class Copilot:
    name, script = "copilot", "@github/copilot/npm-loader.js"

    def prepare(self, home, prompt):
        variables = {
            "COPILOT_PROVIDER_BASE_URL": f"{MODEL_URL}/v1",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "mock",
            "COPILOT_OFFLINE": "true",
        }
        return ["-p", prompt, "--allow-all-tools", "--trust-folder"], variables

    def read(self, path):
        return Call("view", {"path": str(path)})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Look"})

    def edit(self, path, old, new):
        return Call("edit", {"path": str(path), "old_str": old, "new_str": new})

    def find_tools(self, *names):
        return []

    def mcp(self, tool, **arguments):
        return Call(f"onrecord-{tool}", arguments)


class Gemini:
    name, script = "gemini", "@google/gemini-cli/bundle/gemini.js"

    def prepare(self, home, prompt):
        (home / ".gemini").mkdir(exist_ok=True)
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (home / ".gemini/settings.json").write_text(json.dumps(settings))
        variables = {
            "GOOGLE_GEMINI_BASE_URL": MODEL_URL,
            "GEMINI_API_KEY": KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return ["-p", prompt, "--model", "gemini-2.5-pro", "--approval-mode", "yolo"], variables

    def read(self, path):
        return Call("read_file", {"file_path": str(path)})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def edit(self, path, old, new):
        change = {"instruction": "Change it.", "old_string": old, "new_string": new}
        return Call("replace", {"file_path": str(path), **change})

    def find_tools(self, *names):
        return []

    def mcp(self, tool, **arguments):
        return Call(f"mcp_onrecord_{tool}", arguments)


@dataclass(frozen=True)
class Session:
    # The requests to the model, in order.
    requests: list
    # What the agent printed.
    output: str

    def first_with(self, pattern):
        found = [request for request in self.requests if pattern.search(request.text)]
        assert found, f"The model never read {pattern}. The agent printed:\n{self.output}"
        return found[0]


class Sessions:
    def __init__(self, folder, github):
        self._folder, self._github = folder, github

    def run(self, agent, place, script, prompt="Go on.", observe=lambda: None, installed=True):
        home, log = self._folder / "home", self._folder / "agent.log"
        (home / "tmp").mkdir(parents=True, exist_ok=True)
        # The scanner would take seconds to compile its rules again in each new home.
        for rules in user_cache().glob("scanner-*"):
            shutil.copytree(rules, home / ".cache/onrecord" / rules.name, dirs_exist_ok=True)
        arguments, variables = agent.prepare(home, prompt)
        node, model = tools.node(), MockModel(script, observe)
        programs = [Path(sys.executable).parent] * installed + [node.parent, "/usr/bin", "/bin"]
        variables |= {
            "HOME": str(home),
            "TMPDIR": str(home / "tmp"),
            "PATH": os.pathsep.join(map(str, programs)),
            "ONRECORD_FORGE_URL": self._github.forge_url,
            "ONRECORD_TOKEN": self._github.writer.token,
        }
        answers = {
            MODEL_PORT: model.answer,
            urlsplit(self._github.forge_url).port: self._github.fake.answer,
        }
        with log.open("w") as output:
            code = loopback_only.run(
                [node, tools.agent_script(agent.script), *arguments],
                answers,
                cwd=place,
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                timeout=PATIENCE,
            )
        assert code == 0 and model.requests and not model.script, log.read_text()
        return Session(model.requests, log.read_text())
