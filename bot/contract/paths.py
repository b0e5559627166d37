"""Tell which paths are memory files, and which paths a record's scope covers."""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING

# The hook imports this module at every edit, and reads no record.
if TYPE_CHECKING:
    from bot.contract.records import Record

CONFIG_PATH = ".github/onrecord.yml"
# Were it ignored, nobody would learn that their settings do not count.
MISNAMED_CONFIG_PATH = ".github/onrecord.yaml"
MISNAMED = f"is misnamed: rename `{MISNAMED_CONFIG_PATH}` so that it ends in `.yml`"
SETTINGS_PATH = ".github/settings.yml"
DEFAULT_MEMORY = ".oss-oo/memory/**/*.md"
FULL_NAME = re.compile(r"[\w-][\w.-]*/(?!\.\.?$)[\w.-]+", re.ASCII)
_ALTERNATIVES = r"\{([^{},]*,[^{}]*)\}"
# Web frameworks name files `[id]` or `[...slug].tsx`, which is no set of letters.
_ROUTE_PARAMETER = r"(?<![^/])\[+(?:\.\.\.)?[A-Za-z_]{2}[A-Za-z0-9_=-]*\]+(?=[/.]|$)"
# The HTML page is given this, so it must also be valid in JavaScript.
AROUND_A_PATH = r"^[`'\"<]+|^file://|(?:(?::\d|::|#\w|@[0-9a-f]{7})[^/\\]*)?[`'\">,;:?!]*$"
_MOST_ALTERNATIVES = 64
_WILDCARD = re.compile(r"[*?[{]")


def is_pattern(text: str) -> bool:
    return _WILDCARD.search(text) is not None


def fixed_folder(pattern: str) -> str:
    """Give the part of a pattern before its first wildcard, ending in a slash unless empty."""
    parts = pattern.split("/")
    count = next((n for n, part in enumerate(parts) if is_pattern(part)), len(parts) - 1)
    return "".join(f"{part}/" for part in parts[:count])


def matches(path: str, pattern: str) -> bool:
    """Match a path to a glob, in which `*` stays within a folder and `**` crosses any."""
    parts = path.split("/")
    reached = {0}
    for wanted in pattern.split("/"):
        if wanted == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fnmatchcase(parts[n], wanted)}
        if not reached:
            return False
    return len(parts) in reached


def is_readme(path: str) -> bool:
    return path.rpartition("/")[2].lower() == "readme.md"


def is_memory_path(path: str, patterns: Sequence[str]) -> bool:
    return any(matches(path, pattern) for pattern in patterns) and not is_readme(path)


def hides_memory(link: str, patterns: Sequence[str]) -> bool:
    """Tell whether a symbolic link stands in place of a memory file or a folder above one."""
    is_above = any(fixed_folder(pattern).startswith(f"{link}/") for pattern in patterns)
    return is_above or is_memory_path(link, patterns)


def scope_paths(record: "Record") -> list[str]:
    names = (scope.name for scope in record.scope if scope.kind == "path")
    return [name.removeprefix("./").strip("/") for name in names]


def is_project_wide(record: "Record") -> bool:
    """Tell whether a record's whole scope is a project or a repository, and so every path."""
    return bool(record.scope) and all(s.kind in ("project", "repository") for s in record.scope)


def covers(scope: str, path: str) -> bool:
    if scope in ("", ".") or path == scope or path.startswith(f"{scope}/"):
        return True
    return is_pattern(scope) and any(matches(path, f"{each}/**") for each in globs_of(scope))


@lru_cache(maxsize=10_000)
def globs_of(scope: str) -> list[str]:
    """Spell out a scope's `{a,b}`, and escape the brackets that are part of a name."""
    globs = [scope]
    while len(globs) < _MOST_ALTERNATIVES and (
        found := next(filter(None, (re.search(_ALTERNATIVES, each) for each in globs)), None)
    ):
        before, after = found.string[: found.start()], found.string[found.end() :]
        globs.remove(found.string)
        globs += (f"{before}{each.strip()}{after}".strip("/") for each in found[1].split(","))
    return [re.sub(_ROUTE_PARAMETER, lambda name: name[0].replace("[", "[[]"), g) for g in globs]


def bare_path(typed: str) -> str:
    """Strip a path of its quotes, and of a line, a symbol or a commit after it."""
    return re.sub(AROUND_A_PATH, "", typed.strip()).replace("\\", "/")


def concerns(scopes: Iterable[str], paths: Sequence[str]) -> bool:
    """Tell whether one of the scopes holds one of the paths, or lies inside one."""
    return any(
        covers(scope, path) or covers(path, fixed_folder(scope) if is_pattern(scope) else scope)
        for scope in scopes
        for path in paths
    )


def governing(records: Iterable["Record"], changed: Sequence[str]) -> list["Record"]:
    """Select the records whose scope covers one of these paths."""
    reached = {"", "."} if changed else set()
    for path in changed:
        while path and path not in reached:
            reached.add(path)
            path = path.rpartition("/")[0]
    known: dict[str, bool] = {}

    def is_reached(scope: str) -> bool:
        if scope not in known:
            is_wild = is_pattern(scope)
            known[scope] = scope in reached or (is_wild and any(covers(scope, p) for p in changed))
        return known[scope]

    return [record for record in records if any(map(is_reached, scope_paths(record)))]


class PathIndex:
    """This tells whether a pinned path exists, also if only the end of it was written."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = {}
        self._known: set[str] = set()
        for path in paths:
            while path and path not in self._known:
                self._known.add(path)
                folder, _, name = path.rpartition("/")
                self._by_name.setdefault(name, []).append(path)
                path = folder

    def has(self, pinned: str) -> bool:
        path = pinned.strip("/")
        if path in self._known:
            return True
        if is_pattern(path):
            return any(matches(known, f"**/{g}") for g in globs_of(path) for known in self._known)
        namesakes = self._by_name.get(path.rpartition("/")[2], ())
        return any(known.endswith(f"/{path}") for known in namesakes)
