"""Tell which files are documents: a team's decisions, notes and instructions for agents.

The hook imports this at every event, so it loads no library.
"""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from bot.contract.paths import is_memory_path, matches

Sort = Literal["instruction", "note", "decision"]
# What agents are told comes first in every list.
SORTS: tuple[Sort, ...] = ("instruction", "note", "decision")
# adr-tools keeps the name of its folder in this file.
ADR_DIR = ".adr-dir"
ENDINGS = (".md", ".mdc", ".mdx", ".markdown")

_INSTRUCTION = (
    r"(?:^|/)(?:(?:AGENTS|CLAUDE|GEMINI|\.github/copilot-instructions)\.md$"
    r"|\.github/instructions/.+\.instructions\.md$|\.(?:cursor|claude)/rules/)"
)
_NOTE = r"(?:^|/)(?:memory-bank|\.serena/memories|\.claude/memory)/"
_LOG = r"(?i)(?:^|/)decisions\.md$"
_DECISION_FOLDER = (
    r"(?i)(?:^|/)\.?(?:architecture|(?:[a-z]+[-_])?(?:m?adrs?|agdrs?|decisions"
    r"|decision[-_](?:records?|log)))/"
)
_NUMBERED = r"(?i)(?:[a-z]+[-_ ]){0,2}(?:[a-z]+\d\d|\d)\d*(?:[-_ .]|$)"
_NOT_THE_TEAMS = (
    r"(?i)(?:^|/)[._]*(?:(?:[a-z]+[-_])?(?:fixtures?|templates?|examples?|archive[ds]?)|samples?"
    r"|test-?data|snapshots|vendor(?:ed)?|third[-_]?party|node_modules|site-packages"
    r"|skills/[^/]+|tests?/(?:.*/)?(?:data|docs?|cases|resources))_*/"
)
_INDEX_OR_TEMPLATE = (
    # A numbered file is a decision, unless its number is zero or its whole title is `template`.
    r"(?!(?:m?adr[-_]?)?0*[1-9]\d*[-_](?!(?:adr[-_])?template$))"
    r"(?:readme(?:\..*)?|_?index|toc|(?:.*[-_])?adr[-_](?:\w+[-_])?template.*"
    r"|(?:[0xn]+[-_]|[_.]|decision[-_]|m?adr[-_])?(?:template|vorlage|mod[eè]le|plantilla|modelo)"
    r"(?:[-_]adr)?)"
)


class Correction(NamedTuple):
    """At this place of a normalised text, a path is to be spelled anew."""

    line: int
    column: int
    old: str
    new: str


class GonePath(NamedTuple):
    """A document names this path, which was there when the line was written."""

    file: str
    line: int
    sort: Sort
    # From the root. `now` is None unless it has moved.
    path: str
    now: str | None
    # The entry's title and the line's words. Only those of a change have their secrets hidden.
    title: str = ""
    quote: str = ""
    corrections: Sequence[Correction] = ()
    # The commit that removed or moved it, unless that is not committed.
    commit: str | None = None


class GonePaths(NamedTuple):
    found: Sequence[GonePath] = ()
    # Why a document was not looked at, by its path. This continues a sentence about it.
    skipped: Mapping[str, str] = {}
    # A sentence, if the history could not be read.
    obstacle: str = ""

    @property
    def paths(self) -> set[str]:
        return {it.path for it in self.found}


@lru_cache(maxsize=10_000)
def lasting_name(path: str) -> str:
    """Give what stays of a document's path when it is moved or retitled: its number or name."""
    name = posixpath.basename(path)
    numbered = re.match(r"\D*\d+(?:-\d+)*", name)
    return numbered[0] if numbered else name


def is_index_or_template(stem: str) -> bool:
    return re.fullmatch(_INDEX_OR_TEMPLATE, stem.lower()) is not None


def find_documents(
    paths: Iterable[str],
    patterns: Sequence[str] | None,
    memory: Sequence[str],
    adr_dirs: Mapping[str, str],
) -> dict[str, Sort]:
    """Pick the documents among paths. `adr_dirs` has the text of each `.adr-dir`, by its path."""
    named = (posixpath.join(posixpath.dirname(at), text.strip()) for at, text in adr_dirs.items())
    folders = tuple(f"{posixpath.normpath(folder)}/" for folder in named)
    found: dict[str, Sort] = {}
    for path in sorted(path for path in paths if path.endswith(ENDINGS)):
        stem = posixpath.basename(path).rpartition(".")[0]
        is_numbered, sort = re.match(_NUMBERED, stem), None
        if re.search(_INSTRUCTION, path):
            sort = SORTS[0]
        elif re.search(_NOTE, path):
            sort = "note"
        elif re.search(_LOG, path) or (
            is_numbered
            and (patterns or path.startswith(folders) or re.search(_DECISION_FOLDER, path))
        ):
            sort = "decision"
        if patterns is None:
            is_wanted = bool(sort) and not re.search(_NOT_THE_TEAMS, path)
        else:
            is_wanted = any(matches(path, pattern) for pattern in patterns)
        is_wanted &= (
            sort == "instruction" or path in (patterns or ()) or not is_index_or_template(stem)
        )
        if is_wanted and not is_memory_path(path, memory):
            found[path] = sort or "note"
    return found
