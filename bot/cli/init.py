"""Define `onrecord init`."""

import json
import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot import resource
from bot.agents.registration import Agent, Edit, appended, edits_for
from bot.cli.problems import warn_if_no_project
from bot.contract.config import with_public
from bot.contract.paths import CONFIG_PATH, fixed_folder
from bot.contract.text import Unreadable, decode
from bot.errors import CannotRun
from bot.git.remotes import forge_address, origin_url
from bot.git.run import GitFailed, git, git_line
from bot.repository.branch import branch_name
from bot.repository.checkout import Checkout
from bot.repository.documents import Documents
from bot.repository.files import make_folder, replace_file
from bot.views.drift import documents_in_words, not_looked_at
from bot.views.templates import render
from bot.writing.naming import why_ignored
from bot.writing.remote_visibility import FORGE_SECONDS, visibility_of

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
    """Add the config, the handoff form and instructions for agents. It keeps what is there."""
    if action is not None and not _ACTION.fullmatch(action):
        raise CannotRun(f"--action should look like {_PLACEHOLDER}.")
    checkout = Checkout.around(Path.cwd())
    warn_if_no_project(checkout)
    config, root = checkout.config, checkout.root
    if cause := why_ignored(checkout, [f"{fixed_folder(it)}records.md" for it in config.memory]):
        raise CannotRun(f"{cause} Nothing was written.")
    visibility = visibility_of(checkout)
    # Taking it for public can refuse a write. Taking it for private can publish one.
    is_public = visibility.is_public is not False
    form = resource(FORM_PATH).read_text("utf-8").rstrip()
    files = {
        CONFIG_PATH: render(
            "init/onrecord.yml", parallel=_PARALLEL_LINES if agent else "", is_public=is_public
        ),
        FORM_PATH: form.replace("[handoff]", _yaml_list(config.handoff.label)),
    }
    if workflow or action:
        # Any push can change what a record cites, which is news for the dashboard.
        has_dashboard = config.dashboard.enabled or not (root / CONFIG_PATH).exists()
        paths = "" if has_dashboard else _yaml_list(*config.memory, CONFIG_PATH)
        files[WORKFLOW_PATH] = render(
            "init/workflow.yml",
            action=action or _PLACEHOLDER,
            branches=_yaml_list(*_default_branches(checkout)),
            paths=paths,
        )
    edits: dict[str, Edit] = {AGENTS_PATH: partial(_with_instructions, for_agent=bool(agent))}
    for each in agent or ():
        edits |= edits_for(each)
    if _has_text(root / CONFIG_PATH) and "public" not in config.model_fields_set:
        del files[CONFIG_PATH]
        edits = {CONFIG_PATH: partial(_with_public, is_public)} | edits
    places = {name: _place_of(root, name) for name in (*files, *edits)}
    for name, place in places.items():
        if not place.is_relative_to(root):
            raise CannotRun(f"{name} is behind a link that leads out of the repository.")
    # Every file is read before any is written, so that one which does not parse stops them all.
    edited = _edited(places, edits)
    found = _documents_found(checkout) if checkout.is_git else ""
    created = [name for name, text in files.items() if _create(places[name], text)]
    for name in files:
        print(f"{'Created' if name in created else 'Kept   '} {name}")
    for name in edits:
        place = places[name]
        print("Kept   " if name not in edited else "Updated" if place.exists() else "Created", name)
        if name in edited:
            make_folder(place.parent)
            replace_file(place, edited[name].encode(errors="backslashreplace"))
    if visibility.is_public is None:
        print("\nNo forge has said whether this repository is public, so it is taken to be.")
        print(f"If it is private, set `public: false` in {CONFIG_PATH}.")
    is_parallel = (config.layout, config.ids) == ("file-per-record", "random")
    if agent and CONFIG_PATH not in created and not is_parallel:
        print(f"\nSo that parallel sessions do not conflict, set these in {CONFIG_PATH}:")
        print(_PARALLEL_LINES)
    if WORKFLOW_PATH in created and not action:
        print(f"\nIn the workflow, replace {_PLACEHOLDER} with a public copy and a commit.")
    if action and (doubt := _why_maybe_private(root, "/".join(re.split("[/@]", action)[:2]))):
        print(f"\n{doubt} A public repository cannot use a private one's Action.")
        print("If this one goes public, its workflow would fail before it could alert you.")
    if found:
        print(f"\n{found}")


def _default_branches(checkout: Checkout) -> list[str]:
    """Name the default branch or, if git does not know it, the branches that may be it."""
    with suppress(GitFailed):
        ref = git_line(checkout.root, "symbolic-ref", "refs/remotes/origin/HEAD")
        return [ref.removeprefix("refs/remotes/origin/")]
    return list(dict.fromkeys(["main", "master", branch_name(checkout) or "main"]))


def _why_maybe_private(root: Path, name: str) -> str:
    """Ask this repository's forge about the Action's. One that holds both goes public as one."""
    from bot.forge.visibility import ask_if_public

    own = forge_address(origin_url(root))
    if own and own.full_name.lower() == name.lower():
        return ""
    is_public = own and ask_if_public(root, replace(own, full_name=name), FORGE_SECONDS)
    if is_public is None:
        return f"No forge has said whether {name} is public. Make sure that it is."
    return "" if is_public else f"{name} is not public. Use a public copy."


def _documents_found(checkout: Checkout) -> str:
    documents = Documents.of(checkout, checkout.memory())
    if not (sorts := Counter(documents.sorts.values())):
        return ""
    gone = documents.gone()
    steps = ["`onrecord drift` lists those paths."] * bool(gone.found)
    steps += ["`onrecord search WORDS` finds what was decided."] * (set(sorts) != {"instruction"})
    return "\n".join([documents_in_words(sorts, gone), *not_looked_at(gone), *steps])


def _yaml_list(*texts: str) -> str:
    return json.dumps(texts, ensure_ascii=False)


def _place_of(root: Path, name: str) -> Path:
    """Follow links, also one that git has checked out as a plain file, as it does on Windows."""
    path = root / name
    with suppress(GitFailed):
        is_plain = path.is_file() and not path.is_symlink()
        if is_plain and git(root, "ls-files", "--stage", "--", name).startswith(b"120000"):
            path = path.parent / os.fsdecode(path.read_bytes())
    return path.resolve()


def _has_text(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _create(path: Path, text: str) -> bool:
    if _has_text(path):
        return False
    make_folder(path.parent)
    replace_file(path, f"{text}\n".encode())
    return True


def _with_public(is_public: bool, text: str) -> str:
    try:
        return with_public(text, is_public)
    except Unreadable:
        raise Unreadable("needs the key `public`, as `true` or `false`. Add it by hand") from None


def _edited(places: dict[str, Path], edits: dict[str, Edit]) -> dict[str, str]:
    """Give the new text of each file that its edit changes."""
    edited = {}
    for name, edit in edits.items():
        place = places[name]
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
