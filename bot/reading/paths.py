"""Turn the paths that a user gives, or that a branch changes, into paths from the root."""

import os
from collections.abc import Iterable
from pathlib import Path

from bot.contract.paths import bare_path
from bot.repository.files import tracked_files


def code_paths(root: Path, given: Iterable[str], here: Path) -> list[str]:
    """Make paths relative to the root, as scopes are.

    A path is taken from `here` if it exists there, and else from the root. If it is in neither, it
    stands for the tracked files and folders whose paths end so.
    """
    names = []
    for typed in given:
        spellings = (typed.replace("\\", "/"), bare_path(typed))
        places = (folder / path for path in spellings for folder in (here, root))
        found = next(filter(os.path.lexists, places), None)
        place = found or root / spellings[-1]
        # The root has no link in it, and the path by which a user came may have.
        place = place if place.is_relative_to(root) else place.resolve()
        name = Path(os.path.relpath(place, root)).as_posix()
        names += [name] if found else _ending_in(root, name) or [name]
    return names


def _ending_in(root: Path, name: str) -> list[str]:
    parts = (f"{path}/".partition(f"/{name}/") for path in tracked_files(root))
    return list(dict.fromkeys(f"{start}/{name}" for start, found, _ in parts if found))
