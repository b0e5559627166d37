"""`onrecord init`."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer

from bot import resource
from bot.cli.folder_warnings import warn_if_no_project
from bot.contract.handoff import SECTIONS
from bot.contract.paths import CONFIG_PATH
from bot.contract.text import Unreadable, decode
from bot.errors import CannotRun
from bot.local.checkout import Checkout
from bot.views.templates import render

FORM_PATH = ".github/ISSUE_TEMPLATE/handoff.yml"
WORKFLOW_PATH = ".github/workflows/onrecord.yml"
AGENTS_PATH = "AGENTS.md"
_PLACEHOLDER = "OWNER/onrecord@REF"
_ACTION = re.compile(r"[\w.-]+/[\w./-]+@[\w./-]+", re.ASCII)


def init(
    workflow: Annotated[
        bool, typer.Option("--workflow", help="Add a workflow that runs the jobs with no server.")
    ] = False,
    action: Annotated[
        str | None,
        typer.Option(metavar=_PLACEHOLDER, help="Where that finds onrecord. Implies --workflow."),
    ] = None,
) -> None:
    """Add the config, the handoff form and a paragraph for agents. It overwrites nothing."""
    if action is not None and not _ACTION.fullmatch(action):
        raise CannotRun(f"--action should look like {_PLACEHOLDER}.")
    checkout = Checkout.around(Path.cwd())
    warn_if_no_project(checkout)
    config, root = checkout.config, checkout.root
    form = resource(FORM_PATH).read_text("utf-8").rstrip()
    files = {
        CONFIG_PATH: render("init/onrecord.yml"),
        FORM_PATH: form.replace("[handoff]", _yaml_list(config.handoff.label)),
    }
    if workflow or action:
        paths = _yaml_list(*config.memory, CONFIG_PATH)
        files[WORKFLOW_PATH] = render(
            "init/workflow.yml", action=action or _PLACEHOLDER, paths=paths
        )
    for name in (*files, AGENTS_PATH):
        if not (root / name).resolve().is_relative_to(root):
            raise CannotRun(f"{name} is behind a link that leads out of the repository.")
    paragraph = _addition(root / AGENTS_PATH)
    created = [name for name, text in files.items() if _create(root / name, text)]
    for name in files:
        print(f"{'Created' if name in created else 'Kept   '} {name}")
    outcome = (
        "Kept   " if not paragraph else "Updated" if (root / AGENTS_PATH).exists() else "Created"
    )
    if paragraph:
        with (root / AGENTS_PATH).open("ab") as file:
            file.write(paragraph)
    print(f"{outcome} {AGENTS_PATH}")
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


def _addition(path: Path) -> bytes:
    """Build the text to append, with the file's line ends. It is empty if already there."""
    try:
        text = decode(path.read_bytes()) if path.exists() else ""
    except Unreadable as error:
        raise CannotRun(f"{AGENTS_PATH} {error}.") from None
    if "onrecord add" in " ".join(text.split()):
        return b""
    ending = text[len(text.rstrip()) :].count("\n")
    gap = "\n" * (2 - ending) if text.strip() else ""
    addition = f"{gap}{render('init/agents.md', sections=SECTIONS)}\n"
    return addition.replace("\n", "\r\n" if "\r\n" in text else "\n").encode()
