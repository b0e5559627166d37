import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from bot.contract.config import Config, read_config
from tests.support.samples import CONFIG, MEMORY, record

ALL = ("init", "--agent=claude", "--agent=codex", "--agent=copilot")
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
    assert written["CLAUDE.md"] == "@AGENTS.md\n"
    assert all(
        f"`onrecord {name}" in written["AGENTS.md"] for name in ("prime", "handoff", "check --base")
    )
    for server in (
        json.loads(written[".mcp.json"])["mcpServers"]["onrecord"],
        tomllib.loads(written[".codex/config.toml"])["mcp_servers"]["onrecord"],
    ):
        assert (server["command"], server["args"]) == ("onrecord", ["mcp"])
    assert set(onrecord(*ALL).out.split()[::2]) == {"Kept"} and contents(folder) == written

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


def test_settings_without_the_prompt_event_gain_it(folder, onrecord):
    onrecord("init", "--agent", "claude")
    path = folder.root / ".claude/settings.json"
    whole, earlier = json.loads(path.read_text()), json.loads(path.read_text())
    del earlier["hooks"]["UserPromptSubmit"]
    path.write_text(json.dumps(earlier))
    assert onrecord("init", "--agent", "claude").code == 0
    assert json.loads(path.read_text()) == whole
