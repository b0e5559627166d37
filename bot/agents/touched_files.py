"""Tell which files a tool reads or edits, and which memory each belongs to."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from bot.repository.files import ROOT_MARKERS, project_root

_FILE_TOOL = re.compile(r"read|view|edit|write|create|replace|insert|patch", re.IGNORECASE)
_SHELL_TOOL = re.compile(r"bash|shell", re.IGNORECASE)
_PATH_KEYS = ("file_path", "notebook_path", "path", "filePath")
_PATH_IN_PATCH = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)
# A path is a word, or all that is in quotes. So one inside a quoted script is found too.
_WORD = re.compile(r"""((?:\\ |[^\s'"`;|&<>(),=:])+)""")
_QUOTED = re.compile(r"""["']([^'"\n]{1,500})(?=["'])""")
_MOST_WORDS, _MOST_FOLDERS = 200, 5


def touched_files(tool: str, given: Any, here: Path) -> dict[Path, list[str]]:
    """Group the files in a tool's input by the root of their memory, and name them from there."""
    values = given if isinstance(given, dict) else {"command": given}
    texts = {key: value for key, value in values.items() if isinstance(value, str)}
    places: list[Path] = []
    if _SHELL_TOOL.search(tool):
        places += _in_command(texts.get("command", ""), here / texts.get("dir_path", ""))
    elif _FILE_TOOL.search(tool):
        places += (here / texts[key] for key in _PATH_KEYS if texts.get(key))
        for key in ("command", "input", "patch"):
            places += (here / it.strip() for it in _PATH_IN_PATCH.findall(texts.get(key, "")))
    found: dict[Path, list[str]] = {}
    for place in map(Path.resolve, places):
        root = memory_root(place.parent)
        # A command also names files of the system, and of projects that have no memory.
        if _has_memory(root) or root.is_relative_to(memory_root(here)):
            found.setdefault(root, []).append(place.relative_to(root).as_posix())
    return found


def memory_root(folder: Path) -> Path:
    """Find a folder's project. A submodule with no memory of its own belongs to its parent."""
    root = project_root(folder)
    if _has_memory(root) or (above := project_root(root.parent)) == root:
        return root
    return memory_root(above) if (above / ".gitmodules").exists() else root


def _has_memory(root: Path) -> bool:
    return any((root / marker).exists() for marker in ROOT_MARKERS if marker != ".git")


def _in_command(command: str, here: Path) -> Iterator[Path]:
    """Yield the existing files that a command names, also from a folder that it names first."""
    matches = (
        it for form in (_WORD, _QUOTED) for it in islice(form.finditer(command), _MOST_WORDS)
    )
    folders = [here]
    for match in sorted(matches, key=re.Match.start):
        for folder in folders[::-1]:
            # Unlike `Path`, these take a word that is too long for a name as no file.
            place = folder / match[1].replace("\\ ", " ")
            if os.path.isfile(place):  # noqa: PTH113
                yield place
                break
            if len(folders) < _MOST_FOLDERS and os.path.isdir(place):  # noqa: PTH112
                folders.append(place)
                break
