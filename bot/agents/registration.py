"""Work out the edits that register the hook and the MCP server in each agent's settings."""

import json
import re
import tomllib
from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import Any, NamedTuple

from bot.agents import COPILOT_HOOKS
from bot.contract.text import Unreadable

# Takes a file's text, which is empty if there is no file, and gives its new text.
Edit = Callable[[str], str]
Settings = dict[str, Any]

# It may be quoted, pinned to a version, or named as on Windows.
_RUNS_HOOK = re.compile(r"""\bonrecord(?:\.exe|[@=\[][^\s"']*)?(?:[\s\\"',\[]|args":)+hook\b""")
# What may stand beside the hook in a command that is fit to run at every event.
_AROUND_THE_HOOK = re.compile(
    r"\s*(?:(?:cd|source|\.|export|true|exit|echo|if|fi|\[|test)(?:\s|$)|$)"
)
_FOR_ONE_EVENT = ("matcher", "if", "once", "async")
_NOT_INSTALLED = (
    "This project keeps its memory with onrecord, which is not on PATH, so no records or handoffs "
    "were loaded. To install it, run pipx install . in a clone of onrecord."
)
_TIMEOUT_SECONDS = 30
_SERVER = {"command": "onrecord", "args": ["mcp"]}
# Codex and Gemini pass a server only the secrets that are named.
_VARIABLES = ["ONRECORD_FORGE", "ONRECORD_FORGE_URL", "ONRECORD_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"]
_CODEX_SERVER = f"""\
[mcp_servers.onrecord]
command = "onrecord"
args = ["mcp"]
env_vars = {json.dumps(_VARIABLES)}
"""


class Agent(StrEnum):
    CLAUDE = "claude"
    CODEX = "codex"
    COPILOT = "copilot"
    GEMINI = "gemini"


class Hooks(NamedTuple):
    path: str
    # The tools that edit, which were all that version 0.1 matched, and those that read.
    editing: str
    reading: str
    prompt_event: str = "UserPromptSubmit"
    tool_event: str = "PreToolUse"


HOOKS = {
    Agent.CLAUDE: Hooks(".claude/settings.json", "Edit|Write|MultiEdit|NotebookEdit", "Read|Bash"),
    Agent.CODEX: Hooks(".codex/hooks.json", "apply_patch|Edit|Write", "Bash"),
    # With these event names, Copilot sends the same keys as the other agents do.
    Agent.COPILOT: Hooks(COPILOT_HOOKS, "create|edit|apply_patch|Edit|Write", "view|Read|Bash"),
    Agent.GEMINI: Hooks(
        ".gemini/settings.json",
        "replace|write_file",
        "read_file|run_shell_command",
        "BeforeAgent",
        "AfterTool",
    ),
}


def edits_for(agent: Agent) -> dict[str, Edit]:
    """Map each file that an agent reads to a function that edits it or raises `Unreadable`."""
    server = partial(_edited_json, _add_server)
    others: dict[Agent, dict[str, Edit]] = {
        # Copilot would follow an import in CLAUDE.md, and so load AGENTS.md twice.
        Agent.CLAUDE: {".mcp.json": server, ".claude/rules/onrecord.md": _with_import},
        Agent.CODEX: {".codex/config.toml": _with_table},
        Agent.COPILOT: {".mcp.json": server},
        Agent.GEMINI: {},
    }
    return {HOOKS[agent].path: partial(_edited_json, partial(_set_up, agent)), **others[agent]}


def own_entries(entries: list[Any]) -> list[Settings]:
    """Select the entries of an event that run our hook."""
    return [it for it in entries if isinstance(it, dict) and _RUNS_HOOK.search(json.dumps(it))]


def appended(text: str, addition: str) -> str:
    """Add a paragraph after an empty line, with the text's own line ends."""
    ending = text[len(text.rstrip()) :].count("\n")
    gap = "\n" * (2 - ending) if text.strip() else ""
    return text + (gap + addition).replace("\n", "\r\n" if "\r\n" in text else "\n")


def _with_import(text: str) -> str:
    return text if "AGENTS.md" in text else appended(text, "@../../AGENTS.md\n")


def _with_table(text: str) -> str:
    try:
        servers = tomllib.loads(text.removeprefix("\ufeff")).get("mcp_servers", {})
        own = servers.get("onrecord") if isinstance(servers, dict) else None
        # A table that approves one of its tools does not yet say how to start the server.
        if isinstance(own, dict) and own.keys() & {"command", "url"}:
            return text
    except tomllib.TOMLDecodeError as error:
        raise Unreadable(f"is not valid TOML: {error}") from None
    edited = appended(text, _CODEX_SERVER)
    try:
        tomllib.loads(edited.removeprefix("\ufeff"))
    except tomllib.TOMLDecodeError:
        raise Unreadable(
            "sets `mcp_servers` inline, or `onrecord` in it without a `command`"
        ) from None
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


def _set_up(agent: Agent, settings: Settings) -> None:
    if agent == Agent.COPILOT:
        settings.setdefault("version", 1)
    _add_hooks(agent, _part(settings, "hooks", dict))
    if agent == Agent.GEMINI:
        passed = {name: f"${{{name}:-}}" for name in _VARIABLES}
        _part(settings, "mcpServers", dict).setdefault("onrecord", _SERVER | {"env": passed})
        context = _part(settings, "context", dict)
        names = context.get("fileName", "GEMINI.md")
        if "AGENTS.md" not in (names := names if isinstance(names, list) else [names]):
            context["fileName"] = [*names, "AGENTS.md"]


def _add_hooks(agent: Agent, events: Settings) -> None:
    """Add the hook to each event that lacks it, and upgrade what an earlier release wrote."""
    hooks, usual = HOOKS[agent], _handler(agent, at_start=False)
    names = ("SessionStart", hooks.prompt_event, hooks.tool_event)
    found = {
        name: [
            (entry, handler)
            for entry in own_entries(_part(events, name, list))
            for handler in own_entries(_handlers(entry))
        ]
        for name in names
    }
    # Whoever runs the hook in their own way needs that at every event.
    starting = _handler(agent, at_start=True)
    handlers = (it for name in names for _, it in found[name] if it != starting)
    own = next(filter(_only_runs_the_hook, handlers), usual)
    for name in names:
        if not found[name]:
            handler = {key: value for key, value in own.items() if key not in _FOR_ONE_EVENT}
            entry: Settings = handler if agent == Agent.COPILOT else {"hooks": [handler]}
            entry = ({"matcher": hooks.editing} if name == hooks.tool_event else {}) | entry
            events[name].append(entry)
            found[name].append((entry, _handlers(entry)[0]))
    for _, handler in found["SessionStart"]:
        handler.update({key: starting[key] for key in usual if handler.get(key) == usual[key]})
    for entry, handler in found[hooks.tool_event]:
        if entry.get("matcher") != hooks.editing:
            continue
        # The user's other commands in this entry must not start to run at reads.
        if len(_handlers(entry)) > 1:
            entry["hooks"].remove(handler)
            events[hooks.tool_event].append(entry := {"matcher": "", "hooks": [handler]})
        entry["matcher"] = f"{hooks.reading}|{hooks.editing}"


def _only_runs_the_hook(handler: Settings) -> bool:
    commands = (str(handler.get(key, "")) for key in ("command", "bash", "powershell"))
    steps = (step for it in commands for step in re.split(r"&&|\|\||[;\n]", it))
    return all("onrecord" in step or _AROUND_THE_HOOK.match(step) for step in steps)


def _handlers(entry: Settings) -> list[Any]:
    return _part(entry, "hooks", list) if "hooks" in entry else [entry]


def _handler(agent: Agent, *, at_start: bool) -> Settings:
    """Build the command. It exits with 0, since an agent may take a failed hook for a veto."""
    context = {"additionalContext": _NOT_INSTALLED}
    if agent == Agent.COPILOT:
        run, say = "onrecord hook --agent copilot", f"echo '{json.dumps(context)}'"
        bash, powershell = f"{run} || {say}", f"try {{ {run} }} catch {{ {say} }}"
        commands = {"bash": bash, "powershell": powershell}
        commands = {key: f"{it if at_start else run}; exit 0" for key, it in commands.items()}
        return {"type": "command", **commands, "timeoutSec": _TIMEOUT_SECONDS}
    output = {"hookEventName": "SessionStart", **context}
    reply = json.dumps({"systemMessage": _NOT_INSTALLED, "hookSpecificOutput": output})
    command = "onrecord hook || " + (f"echo '{reply}'" if at_start else "true")
    timeout = _TIMEOUT_SECONDS * (1_000 if agent == Agent.GEMINI else 1)
    return {"type": "command", "command": command, "timeout": timeout}


def _add_server(settings: Settings) -> None:
    # Copilot also takes servers at the top level, and `mcpServers` would hide those.
    is_bare = "mcpServers" not in settings and any(
        isinstance(value, dict) and value.keys() & {"command", "url"} for value in settings.values()
    )
    servers = settings if is_bare else _part(settings, "mcpServers", dict)
    servers.setdefault("onrecord", {"type": "stdio", **_SERVER})
