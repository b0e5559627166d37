"""Diagnose what keeps the memory from a coding agent in this checkout. It asks no forge."""

import json
import re
import shutil
import subprocess
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from bot.agents.registration import HOOKS, Agent, edits_for, own_entries
from bot.contract.text import Unreadable, code, decode, listed
from bot.errors import CannotRun
from bot.forge.credentials import user_settings
from bot.forge.diagnosis import Diagnosis
from bot.git.remotes import origin_of
from bot.git.run import git_line
from bot.repository.checkout import Checkout

Checks = Iterator[tuple[str, Diagnosis]]

_START_SECONDS = 60
_HELLO = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "doctor", "version": "1"},
    },
}
# Codex reads this before the project's config, and refuses a server that has no command.
CODEX_APPROVAL = (
    "-c mcp_servers.onrecord.command=onrecord "
    "-c mcp_servers.onrecord.tools.handoff_pickup.approval_mode=approve"
)
_TRUST = {
    Agent.CLAUDE: "Trust the folder and its MCP server. With `-p`, give "
    "`--allowedTools mcp__onrecord`.",
    Agent.CODEX: "Trust the folder and the hooks. With `exec`, give `--trust "
    f"--dangerously-bypass-hook-trust`, and to pick up a handoff, `{CODEX_APPROVAL}`.",
    Agent.COPILOT: "Trust the folder. With `-p`, give `--trust-folder`.",
    Agent.GEMINI: "Trust the folder. With `-p`, set GEMINI_CLI_TRUST_WORKSPACE=true.",
}


def examine(agent: Agent, here: Path) -> Checks:
    checkout = Checkout.around(here)
    root = checkout.root
    yield "command", _command(root)
    yield "settings", _settings(agent, root)
    names = [*edits_for(agent), "AGENTS.md"]
    tracked = git_line(root, "ls-files", "--", *names).split("\n") if checkout.is_git else names
    if loose := [code(name) for name in names if name not in tracked and (root / name).exists()]:
        message = f"Worktrees and other clones lack {listed(loose)}."
        yield "committed", Diagnosis("warning", message, "Add them to git, and commit.")
    if agent in (Agent.CLAUDE, Agent.GEMINI) and here.resolve() != root:
        message = "Started in this folder, the agent runs none of the project's hooks."
        yield "folder", Diagnosis("warning", message, f"Start it in {root}.")
    with suppress(OSError):
        if agent == Agent.COPILOT and b"@AGENTS.md" in (root / "CLAUDE.md").read_bytes():
            message = "CLAUDE.md imports AGENTS.md, so Copilot loads it twice."
            remedy = "Run `onrecord init --agent claude`, and remove that line."
            yield "instructions", Diagnosis("warning", message, remedy)
    try:
        user_settings(root, origin_of(root))
        yield "token", Diagnosis("ok", "There is a token for `origin`. It was not tried.")
    except CannotRun as error:
        yield "token", Diagnosis("warning", "A session will get no handoffs.", str(error))
    message = "The agent skips hooks and servers that it does not trust, and may not say so."
    yield "trust", Diagnosis("manual", message, _TRUST[agent])


def _command(root: Path) -> Diagnosis:
    remedy = "Run `pipx install --force .` in a clone of onrecord."
    if not (program := shutil.which("onrecord")):
        return Diagnosis("error", "`onrecord` is not on PATH.", remedy)
    with suppress(OSError, subprocess.TimeoutExpired):
        hello = f"{json.dumps(_HELLO)}\n".encode()
        served = subprocess.run(
            [program, "mcp"], input=hello, cwd=root, capture_output=True, timeout=_START_SECONDS
        )
        if b'"serverInfo"' in served.stdout:
            return Diagnosis("ok", f"{program} is on PATH, and its MCP server answers.")
    return Diagnosis("error", f"`{program} mcp` does not answer.", remedy)


def _settings(agent: Agent, root: Path) -> Diagnosis:
    again, texts, hooks = f"Run `onrecord init --agent {agent}`.", {}, HOOKS[agent]
    for name, edit in edits_for(agent).items():
        try:
            texts[name] = decode((root / name).read_bytes()) if (root / name).exists() else ""
            if edit(texts[name]) != texts[name]:
                state = "is incomplete or out of date" if texts[name] else "is missing"
                return Diagnosis("error", f"{code(name)} {state}.", again)
        except Unreadable as error:
            return Diagnosis("error", f"{code(name)} {error}.", f"Mend it. {again}")
    settings = json.loads(texts[hooks.path].removeprefix("\ufeff"))
    for name in (hooks.path, hooks.path.replace(".json", ".local.json")):
        with suppress(OSError):
            if re.search(rb'"disableAllHooks"\s*:\s*true', (root / name).read_bytes()):
                message = f"{code(name)} has hooks off."
                return Diagnosis("error", message, "Remove `disableAllHooks`.")
    codex = tomllib.loads(texts.get(".codex/config.toml", "").removeprefix("\ufeff"))
    if codex and codex["mcp_servers"]["onrecord"].get("enabled") is False:
        return Diagnosis("error", "`.codex/config.toml` has the server off.", "Remove `enabled`.")

    def runs_at(event: str, wanted: str) -> bool:
        matchers = [it.get("matcher") or "*" for it in own_entries(settings["hooks"][event])]
        return re.search(rf"\*|{wanted}", str(matchers)) is not None

    if not runs_at("SessionStart", "startup"):
        message = "The hook does not run when a new session starts."
        return Diagnosis("warning", message, "Add `startup` to its matcher.")
    if not runs_at(hooks.tool_event, hooks.reading):
        message = "The hook does not run at reads, so a file's records come after its edit."
        return Diagnosis("warning", message, f"Add `{hooks.reading}` to its matcher.")
    return Diagnosis("ok", "The hook and the MCP server are registered.")
