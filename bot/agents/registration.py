"""Work out the edits that register the hook and the MCP server in each agent's settings."""

import json
import re
import tomllib
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Any

from bot.contract.text import Unreadable

# Takes a file's text, which is empty if there is no file, and gives its new text.
Edit = Callable[[str], str]
Settings = dict[str, Any]

# An agent may take a failed hook for a veto, and a teammate may lack this command.
_HOOK = "onrecord hook || true"
_COPILOT_HOOK = "onrecord hook --agent copilot; exit 0"
_TIMEOUT_SECONDS = 30
_SERVER = {"type": "stdio", "command": "onrecord", "args": ["mcp"]}
# Codex passes a server only the variables that are named.
_CODEX_SERVER = """\
[mcp_servers.onrecord]
command = "onrecord"
args = ["mcp"]
env_vars = ["ONRECORD_FORGE", "ONRECORD_FORGE_URL", "ONRECORD_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"]
"""


class Agent(StrEnum):
    CLAUDE = "claude"
    CODEX = "codex"
    COPILOT = "copilot"


def edits_for(agent: Agent) -> dict[str, Edit]:
    """Map each file that an agent reads to a function that edits it or raises `Unreadable`."""
    server = partial(_edited_json, _add_server)
    if agent == Agent.CLAUDE:
        hooks = partial(_add_hooks, "Edit|Write|MultiEdit|NotebookEdit")
        return {
            ".claude/settings.json": partial(_edited_json, hooks),
            ".mcp.json": server,
            "CLAUDE.md": _with_import,
        }
    if agent == Agent.CODEX:
        hooks = partial(_add_hooks, "apply_patch|Edit|Write")
        return {
            ".codex/hooks.json": partial(_edited_json, hooks),
            ".codex/config.toml": _with_table,
        }
    return {
        ".github/hooks/onrecord.json": partial(_edited_json, _add_copilot_hooks),
        ".mcp.json": server,
    }


def appended(text: str, addition: str) -> str:
    """Add a paragraph after an empty line, with the text's own line ends."""
    ending = text[len(text.rstrip()) :].count("\n")
    gap = "\n" * (2 - ending) if text.strip() else ""
    return text + (gap + addition).replace("\n", "\r\n" if "\r\n" in text else "\n")


def _with_import(text: str) -> str:
    # Claude Code reads CLAUDE.md, and takes in another file that is named so.
    is_there = re.search(r"(?<![^\s\ufeff])@(?:\./)?AGENTS\.md\b", text)
    return text if is_there else appended(text, "@AGENTS.md\n")


def _with_table(text: str) -> str:
    try:
        servers = tomllib.loads(text.removeprefix("\ufeff")).get("mcp_servers", {})
        if isinstance(servers, dict) and "onrecord" in servers:
            return text
    except tomllib.TOMLDecodeError as error:
        raise Unreadable(f"is not valid TOML: {error}") from None
    edited = appended(text, _CODEX_SERVER)
    try:
        tomllib.loads(edited.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError:
        raise Unreadable("sets `mcp_servers` inline, so no table can be added to it") from None
    return edited


def _edited_json(change: Callable[[Settings], None], text: str) -> str:
    source = text.removeprefix("\ufeff").strip() or "{}"
    try:
        settings = json.loads(source, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Unreadable(f"is not valid JSON, at line {error.lineno}: {error.msg}") from None
    except RecursionError:
        raise Unreadable("is nested too deeply") from None
    if not isinstance(settings, dict):
        raise Unreadable("should hold a JSON object")
    change(settings)
    if settings == json.loads(source):
        return text
    indent = re.search(r"^[ \t]+(?=\S)", source, re.MULTILINE)
    edited = json.dumps(settings, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
    return edited.replace("\n", "\r\n") if "\r\n" in text else edited


def _without_repeats(pairs: list[tuple[str, Any]]) -> Settings:
    if len(dict(pairs)) < len(pairs):
        raise Unreadable("has a key twice in one object, and writing it would lose one")
    return dict(pairs)


def _part(settings: Settings, key: str, kind: type) -> Any:
    if not isinstance(settings.setdefault(key, kind()), kind):
        raise Unreadable(f"should have {'a list' if kind is list else 'an object'} at `{key}`")
    return settings[key]


def _register(settings: Settings, matcher: str, entry: Settings) -> None:
    events = {"SessionStart": {}, "UserPromptSubmit": {}, "PreToolUse": {"matcher": matcher}}
    for event, only in events.items():
        entries = _part(_part(settings, "hooks", dict), event, list)
        if "onrecord hook" not in json.dumps(entries):
            entries.append(only | entry)


def _add_hooks(matcher: str, settings: Settings) -> None:
    handler = {"type": "command", "command": _HOOK, "timeout": _TIMEOUT_SECONDS}
    _register(settings, matcher, {"hooks": [handler]})


def _add_copilot_hooks(settings: Settings) -> None:
    settings.setdefault("version", 1)
    # With these event names, Copilot sends the same keys as the other agents do.
    commands = {"bash": _COPILOT_HOOK, "powershell": _COPILOT_HOOK}
    entry = {"type": "command", **commands, "timeoutSec": _TIMEOUT_SECONDS}
    _register(settings, "create|edit|apply_patch|Edit|Write", entry)


def _add_server(settings: Settings) -> None:
    # Copilot also takes servers at the top level, and `mcpServers` would hide those.
    is_bare = "mcpServers" not in settings and any(
        isinstance(value, dict) and value.keys() & {"command", "url"} for value in settings.values()
    )
    servers = settings if is_bare else _part(settings, "mcpServers", dict)
    servers.setdefault("onrecord", _SERVER)
