"""Find the paths that a text names, and what each of them may mean."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from bot.contract.pins import ROUTE_NAME
from bot.drift.files import Files

_NAME = rf"(?:[\w@.+%-]++|{ROUTE_NAME})++"
_NAMES = rf"/?{_NAME}(?:/{_NAME})*+/?"
# After one of these signs a path starts somewhere else: at home, in a variable or in a commit.
_PATH = re.compile(
    r"://\S++|(?<![\w@.+%/\\$~}-])(?<!\w:)(?<![>)\]*](?=/))(?=[\w@+%-]*+[./][\w./]|[\w@+-]++/|[A-Z][a-z]+file\b)"
    rf"(?P<path>{_NAMES})"
)
_BEFORE_A_LINK = ("](", "](<", "]: ", 'href="', 'src="')


class Mention(NamedTuple):
    line: int
    column: int
    written: str
    is_link: bool


class Reading(NamedTuple):
    """Read from this folder, a mention means this path from the root."""

    folder: str
    path: str


def mentions_in(lines: Iterable[tuple[int, str]]) -> Iterator[Mention]:
    for number, line in lines:
        for match in _PATH.finditer(line) if "." in line or "/" in line or "file" in line else ():
            written = (match["path"] or "").rstrip(".")
            is_link = line.endswith(_BEFORE_A_LINK, 0, match.start())
            # `/test` is an agent's command, and `/api/users` a route.
            is_other = written.startswith("/") and not (is_link or "." in written)
            if written.strip("./") and not is_other:
                yield Mention(number, match.start(), written, is_link)


def has_line(lines: set[str], line: str, written: str) -> bool:
    """Tell whether a line is among these, where only its other paths or its spacing may differ."""
    if line in lines:
        return True
    wanted = _without_paths(line)
    return any(written in it and _without_paths(it) == wanted for it in lines)


@lru_cache(maxsize=1_000)
def _without_paths(line: str) -> str:
    return "".join(_PATH.sub("", line).split())


def readings(mention: Mention, file: str) -> list[Reading]:
    """Read a mention from the file's folder, and from each one above it."""
    # Claude Code includes a file with `@path`.
    name = unquote(mention.written).removeprefix("@")
    parts = [] if name.startswith("/") else file.split("/")[:-1]
    folders = ("/".join(parts[:count]) for count in range(len(parts), -1, -1))
    found = (Reading(it, posixpath.normpath(f"{it or '.'}/{name}")) for it in folders)
    return [reading for reading in found if reading.path.split("/")[0] not in (".", "..")]


def exists(mention: Mention, file: str, files: Files) -> bool:
    """Tell whether any reading is there. A name alone may mean a file or a folder anywhere."""
    name = mention.written.rstrip("/")
    if "/" not in name and not mention.is_link and name in files.names:
        return True
    return any(files.has(it.path) or files.is_behind(it.path) for it in readings(mention, file))


def respelled(mention: Mention, reading: Reading, now: str, file: str, files: Files) -> str | None:
    """Write a path's new place as the mention wrote the old one, if it then reads as that place."""
    lead = re.findall(r"^@?(?:\./|/)?", mention.written)[0]
    for folder in (reading.folder, posixpath.dirname(file)):
        path = posixpath.relpath(f"/{now}", f"/{folder}")
        new = mention._replace(written=lead + path + "/" * mention.written.endswith("/"))
        meant = next((it.path for it in readings(new, file) if files.has(it.path)), None)
        if meant == now and re.fullmatch(_NAMES, new.written):
            return new.written
    return None


def paths_named(lines: Iterable[str], file: str, files: Files) -> list[str]:
    """List the existing files and folders that a file's lines name, outside its own folder."""
    folder, found = posixpath.dirname(file), []
    for mention in dict.fromkeys(
        it._replace(line=0, column=0) for it in mentions_in(enumerate(lines))
    ):
        paths = [reading.path for reading in readings(mention, file) if files.has(reading.path)]
        # It may lack its leading folders.
        if paths := paths[:1] or files.ending_in(mention.written):
            is_neighbour = paths[0] == file or (folder and f"{paths[0]}/".startswith(f"{folder}/"))
            if not (paths[1:] or is_neighbour or folder.startswith(f"{paths[0]}/")):
                found.append(paths[0] if files.blob(paths[0]) else f"{paths[0]}/")
    return list(dict.fromkeys(found))
