import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from bot.contract.config import Config, read_config
from tests.support.samples import CONFIG, MEMORY, record

ALL = ("init", "--agent=claude", "--agent=codex", "--agent=copilot", "--agent=gemini")
CLAUDE, CODEX, COPILOT = ".claude/settings.json", ".codex/hooks.json", ".github/hooks/onrecord.json"


def contents(folder):
    names = folder.git("ls-files", "--others").split("\n")
    return {name: (folder.root / name).read_bytes().decode() for name in names}


def test_each_agent_gets_a_hook_that_runs_a_server_and_instructions(folder, onrecord):
    assert onrecord(*ALL).code == 0
    written = contents(folder)
    assert read_config(written[CONFIG].encode()) == Config(
        layout="file-per-record", ids="random", dashboard={"enabled": True}
    )
    assert written[".claude/rules/onrecord.md"] == "@../../AGENTS.md\n"
    assert all(
        f"`onrecord {name}" in written["AGENTS.md"] for name in ("prime", "handoff", "check --base")
    )
    for server in (
        json.loads(written[".mcp.json"])["mcpServers"]["onrecord"],
        tomllib.loads(written[".codex/config.toml"])["mcp_servers"]["onrecord"],
    ):
        assert (server["command"], server["args"]) == ("onrecord", ["mcp"])
    listing = onrecord(*ALL).out.partition("\n\n")[0]
    assert set(listing.split()[::2]) == {"Kept"} and contents(folder) == written

    folder.write({MEMORY: record(scope="project x")})
    event = json.dumps(
        {"hook_event_name": "PreToolUse", "tool_name": "edit", "tool_input": {"path": "a"}}
    )
    installed = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for name in (CLAUDE, CODEX, COPILOT):
        hooks = json.loads(written[name])["hooks"]
        assert hooks.keys() == {"SessionStart", "UserPromptSubmit", "PreToolUse"}
        [entry] = hooks["PreToolUse"]
        shell = [
            "/bin/sh",
            "-c",
            entry["bash"] if name == COPILOT else entry["hooks"][0]["command"],
        ]
        for path in (installed, "/nowhere"):
            out = subprocess.check_output(
                shell, input=event, text=True, env=os.environ | {"PATH": path}
            )
            assert ("D-31" in out) == (path == installed)


def test_what_is_there_is_kept(folder, onrecord):
    own_hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint ü"}]}
    settings = {"model": "x", "hooks": {"PreToolUse": [own_hook]}}
    before = {
        CONFIG: "strict: true\n",
        CLAUDE: "\ufeff" + json.dumps(settings, indent="\t").replace("\n", "\r\n"),
        ".mcp.json": '{"mcpServers": {"other": {"url": "u"}}}',
        ".codex/config.toml": '# Ours\nmodel = "x"\n[mcp_servers.other]\ncommand = "o"',
        "AGENTS.md": "Use `onrecord add`.\n",
    }
    folder.write(before)
    (folder.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert "\nlayout: file-per-record\nids: random\n" in onrecord(*ALL).out
    after = contents(folder)
    merged = json.loads(after[CLAUDE])
    assert (merged["model"], merged["hooks"]["PreToolUse"][:-1]) == ("x", [own_hook])
    assert '\r\n\t"model"' in after[CLAUDE]
    assert json.loads(after[".mcp.json"])["mcpServers"].keys() == {"other", "onrecord"}
    assert after[".codex/config.toml"].startswith(before[".codex/config.toml"] + "\n\n[")
    assert after[CONFIG] == before[CONFIG] + "public: false\n"
    assert (folder.root / "CLAUDE.md").is_symlink()
    assert after["AGENTS.md"].startswith("Use `onrecord add`.\n\n## Sessions")
    assert "@AGENTS.md" not in after["AGENTS.md"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (CLAUDE, '{"a": 1,\n}', "is not valid JSON, at line"),
        (CLAUDE, '{"a": 1, "a": 2}', "has a key twice"),
        (CODEX, '{"hooks": []}', "should have an object at `hooks`"),
        (".mcp.json", "[]", "should hold a JSON object"),
        (".codex/config.toml", "model = ", "is not valid TOML"),
        (".codex/config.toml", "mcp_servers = {}", "sets `mcp_servers` inline"),
    ],
)
def test_a_file_that_does_not_parse_stops_every_write(folder, onrecord, name, text, cause):
    folder.write({name: text})
    done = onrecord(*ALL)
    assert (done.code, done.err.count("\n")) == (2, 1) and f"{name} {cause}" in done.err
    assert contents(folder) == {name: text}


def released_hooks(name):
    """What version 0.1 wrote."""
    if name == COPILOT:
        command, matcher = (
            "onrecord hook --agent copilot; exit 0",
            "create|edit|apply_patch|Edit|Write",
        )
        entry = {"type": "command", "bash": command, "powershell": command, "timeoutSec": 30}
    else:
        matcher = (
            "Edit|Write|MultiEdit|NotebookEdit" if name == CLAUDE else "apply_patch|Edit|Write"
        )
        entry = {"hooks": [{"type": "command", "command": "onrecord hook || true", "timeout": 30}]}
    return {"hooks": {"SessionStart": [entry], "PreToolUse": [{"matcher": matcher} | entry]}}


def settings_in(folder, name):
    return json.loads((folder.root / name).read_text())


@pytest.mark.parametrize("name", [CLAUDE, CODEX, COPILOT])
def test_the_hooks_of_an_earlier_release_are_upgraded(folder, onrecord, name):
    onrecord(*ALL)
    fresh = settings_in(folder, name)
    folder.write({name: json.dumps(released_hooks(name))})
    assert f"Updated {name}" in onrecord(*ALL).out
    assert settings_in(folder, name) == fresh


def test_an_upgrade_does_not_run_the_users_commands_at_reads(folder, onrecord):
    settings, lint = released_hooks(CLAUDE), {"type": "command", "command": "lint"}
    [entry] = settings["hooks"]["PreToolUse"]
    entry["hooks"] = [*entry["hooks"], lint]
    folder.write({CLAUDE: json.dumps(settings)})
    onrecord(*ALL)
    theirs, ours = settings_in(folder, CLAUDE)["hooks"]["PreToolUse"]
    assert theirs == entry | {"hooks": [lint]}
    assert ours["hooks"] == entry["hooks"][:1] and "Read" in ours["matcher"]


@pytest.mark.parametrize(
    "own",
    [
        {"command": '"$HOME/my tools/onrecord" hook'},
        {"command": "'onrecord' 'hook'"},
        {"command": "uvx onrecord@0.1.0 hook"},
        {"command": "pipx run 'onrecord[mcp]==0.1.0' hook"},
        {"command": "C:\\bin\\onrecord.exe  hook"},
        {"command": "onrecord", "args": ["hook"]},
    ],
)
def test_a_hook_in_the_users_own_spelling_serves_every_event(folder, onrecord, own):
    handlers = [{"type": "command", **own}]
    folder.write({CLAUDE: json.dumps({"hooks": {"SessionStart": [{"hooks": handlers}]}})})
    onrecord(*ALL)
    events = settings_in(folder, CLAUDE)["hooks"].values()
    assert [[entry["hooks"] for entry in entries] for entries in events] == [[handlers]] * 3


def test_the_doctor_names_what_stands_in_an_agents_way(folder, onrecord, monkeypatch):
    def states(agent):
        done = onrecord("doctor", f"--agent={agent}", "--format=json")
        found = {it["check"]: it["state"] for it in done.json["checks"] if it["state"] != "ok"}
        assert found.pop("trust") == "manual" and done.code == ("error" in found.values())
        return found

    path = os.environ["PATH"]
    programs = Path(path.partition(os.pathsep)[0])
    (programs / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(programs))
    assert states("codex") == {"command": "error", "settings": "error", "token": "warning"}

    onrecord(*ALL)
    folder.git("remote", "add", "origin", f"{os.environ['ONRECORD_FORGE_URL']}/acme/app.git")
    monkeypatch.setenv("ONRECORD_TOKEN", "unused")
    (programs / "onrecord").symlink_to(shutil.which("false", path=path))
    assert states("gemini") == {"command": "error", "committed": "warning"}

    folder.commit({"CLAUDE.md": "@AGENTS.md\n", CODEX: json.dumps(released_hooks(CODEX))})
    assert states("copilot") == {"command": "error", "instructions": "warning"}
    assert states("codex")["settings"] == "error"
    settings = json.dumps(settings_in(folder, CLAUDE))
    folder.write({CLAUDE: settings.replace("{", '{"disableAllHooks": true, ', 1)})
    assert states("claude")["settings"] == "error"

    folder.write({CLAUDE: settings.replace("Read|Bash|Edit", "Edit|Grep")})
    monkeypatch.chdir(folder.root / ".github")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{path}")
    assert states("claude") == {"settings": "warning", "folder": "warning"}


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        (
            {"command": "npm ci && onrecord hook"},
            {"command": "onrecord hook || true", "timeout": 30},
        ),
        ({"command": "if [ -d a ]; then a/onrecord hook; fi"},) * 2,
        ({"command": "cd a && onrecord hook", "once": True}, {"command": "cd a && onrecord hook"}),
    ],
)
def test_what_is_meant_for_one_event_is_not_copied_to_the_others(folder, onrecord, own, expected):
    folder.write({CLAUDE: json.dumps({"hooks": {"SessionStart": [{"hooks": [own]}]}})})
    onrecord(*ALL)
    events = settings_in(folder, CLAUDE)["hooks"]
    [added] = events["PreToolUse"][0]["hooks"]
    assert events["SessionStart"] == [{"hooks": [own]}]
    assert {key: it for key, it in added.items() if key != "type"} == expected


def test_the_doctor_sees_a_registration_that_is_switched_off(folder, onrecord):
    def state(agent):
        checks = onrecord("doctor", f"--agent={agent}", "--format=json").json["checks"]
        return next(it["state"] for it in checks if it["check"] == "settings")

    config = ".codex/config.toml"
    folder.write(
        {config: '[mcp_servers.onrecord.tools.handoff_pickup]\napproval_mode = "approve"\n'}
    )
    assert state("codex") == "error"
    onrecord(*ALL)
    text = (folder.root / config).read_text()
    assert tomllib.loads(text)["mcp_servers"]["onrecord"].keys() >= {"command", "tools"}
    assert (state("codex"), state("claude")) == ("ok", "ok")
    settings = settings_in(folder, CLAUDE)
    settings["hooks"]["SessionStart"][0]["matcher"] = "compact"
    folder.write({config: f"{text}enabled = false\n", CLAUDE: json.dumps(settings)})
    assert (state("codex"), state("claude")) == ("error", "warning")
    folder.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
    assert state("claude") == "error"
