"""Define `onrecord init`."""

import json
import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from bot import resource
from bot.agents.registration import Agent, Edit, appended, edits_for
from bot.cli.folder_warnings import warn_if_no_project
from bot.contract.paths import CONFIG_PATH
from bot.contract.text import Unreadable, decode
from bot.errors import CannotRun
from bot.repository.checkout import Checkout
from bot.repository.files import make_folder, replace_file
from bot.views.templates import render

FORM_PATH = ".github/ISSUE_TEMPLATE/handoff.yml"
WORKFLOW_PATH = ".github/workflows/onrecord.yml"
AGENTS_PATH = "AGENTS.md"
_PLACEHOLDER = "OWNER/onrecord@REF"
_PARALLEL_LINES = "layout: file-per-record\nids: random"
_ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./-]+", re.ASCII)


def init(
    workflow: Annotated[
        bool, typer.Option("--workflow", help="Add a workflow that runs the jobs with no server.")
    ] = False,
    action: Annotated[
        str | None,
        typer.Option(metavar=_PLACEHOLDER, help="The Action for it to use. Implies --workflow."),
    ] = None,
    agent: Annotated[
        list[Agent] | None,
        typer.Option(help="Give this agent the hook and the MCP server."),
    ] = None,
) -> None:
    """Add the config, the handoff form and instructions for agents. It overwrites nothing."""
    if action is not None and not _ACTION.fullmatch(action):
        raise CannotRun(f"--action should look like {_PLACEHOLDER}.")
    checkout = Checkout.around(Path.cwd())
    warn_if_no_project(checkout)
    config, root = checkout.config, checkout.root
    form = resource(FORM_PATH).read_text("utf-8").rstrip()
    files = {
        CONFIG_PATH: render("init/onrecord.yml", parallel=_PARALLEL_LINES if agent else ""),
        FORM_PATH: form.replace("[handoff]", _yaml_list(config.handoff.label)),
    }
    if workflow or action:
        # Any push can change what a record cites, which is news for the dashboard.
        has_dashboard = config.dashboard.enabled or not (root / CONFIG_PATH).exists()
        paths = "" if has_dashboard else _yaml_list(*config.memory, CONFIG_PATH)
        files[WORKFLOW_PATH] = render(
            "init/workflow.yml", action=action or _PLACEHOLDER, paths=paths
        )
    edits: dict[str, Edit] = {AGENTS_PATH: partial(_with_instructions, for_agent=bool(agent))}
    for each in agent or ():
        edits |= edits_for(each)
    for name in (*files, *edits):
        if not (root / name).resolve().is_relative_to(root):
            raise CannotRun(f"{name} is behind a link that leads out of the repository.")
    # Every file is read before any is written, so that one which does not parse stops them all.
    edited = _edited(root, edits)
    created = [name for name, text in files.items() if _create(root / name, text)]
    for name in files:
        print(f"{'Created' if name in created else 'Kept   '} {name}")
    for name in edits:
        place = (root / name).resolve()
        print("Kept   " if name not in edited else "Updated" if place.exists() else "Created", name)
        if name in edited:
            make_folder(place.parent)
            replace_file(place, edited[name].encode(errors="backslashreplace"))
    is_parallel = (config.layout, config.ids) == ("file-per-record", "random")
    if agent and CONFIG_PATH not in created and not is_parallel:
        print(f"\nSo that parallel sessions do not conflict, set these in {CONFIG_PATH}:")
        print(_PARALLEL_LINES)
    if agent and find_spec("mcp") is None:
        print("\nThe MCP server needs the MCP SDK. Install onrecord with its extra: onrecord[mcp].")
    if WORKFLOW_PATH in created and not action:
        print(f"\nIn the workflow, replace {_PLACEHOLDER} with your copy of onrecord and a commit.")


def _yaml_list(*texts: str) -> str:
    return json.dumps(texts, ensure_ascii=False)


def _create(path: Path, text: str) -> bool:
    if path.exists():
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as file:
        file.write(f"{text}\n".encode())
    return True


def _edited(root: Path, edits: dict[str, Edit]) -> dict[str, str]:
    """Give the new text of each file that its edit changes."""
    edited, seen = {}, set()
    for name, edit in edits.items():
        place = (root / name).resolve()
        # CLAUDE.md is often a link to AGENTS.md, and must then not import itself.
        if place in seen:
            continue
        seen.add(place)
        try:
            text = decode(place.read_bytes()) if place.exists() else ""
            if (new := edit(text)) != text:
                edited[name] = new
        except Unreadable as error:
            raise CannotRun(f"{name} {error}. Nothing was written.") from None
    return edited


def _with_instructions(text: str, *, for_agent: bool) -> str:
    words = " ".join(text.split())
    has_memory_part = "onrecord add" in words
    if has_memory_part and ("onrecord prime" in words or not for_agent):
        return text
    return appended(text, render("init/agents.md", has_memory_part=has_memory_part) + "\n")
