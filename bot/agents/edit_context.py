"""Tell an agent which records govern the files that it is about to edit.

Reading the memory takes too long for every edit, so the index's lines are cached in the git folder.
The cache is used only while the files that it was built from are unchanged.
"""

import hashlib
import json
import os
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TypedDict

from bot.agents import CONTEXT_CHARACTERS
from bot.contract.file_tags import private_tag
from bot.contract.paths import CONFIG_PATH, MISNAMED_CONFIG_PATH, covers
from bot.repository.files import git_folder, memory_files, replace_file
from bot.views.age import age_in_words

# Room for the legend and the count of what was left out.
_RESERVED_CHARACTERS = 1_000


class Line(TypedDict):
    id: str
    # What a session is told once. A record whose status or marks change is news again.
    token: str
    text: str
    marks: list[str]
    is_public: bool
    # The paths in its scope. An empty one is the whole checkout.
    scopes: list[str]
    # The files that its marks may depend on, and their stamp.
    cited: list[str]
    cited_stamp: str


class Lines(TypedDict):
    patterns: list[str]
    # The files that change with the clones of the shared memories.
    watched: list[str]
    stamp: str
    # By a shared memory's name, the file whose time is that of its last fetch.
    fetched: dict[str, str]
    heading: str
    legend: dict[str, str]
    problem: str
    # The most important first.
    lines: list[Line]
    # Each open question with its sides, as places in `lines`.
    disputes: list[list[int]]


def context_for_edit(
    root: Path, paths: Sequence[str], today: date, told: Collection[str]
) -> tuple[str, list[str]]:
    """Give the text to add to an agent's context, and a hash for each thing that it says.

    `told` has the hashes from the session's earlier calls, so that nothing is said twice.
    """
    private = git_folder(root)
    cache = private and private / "onrecord-hook.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        if cache:
            cached: Lines = json.loads(cache.read_bytes())
            news = _news(cached, paths, told)
            if cached["stamp"] == memory_stamp(
                root, cached["patterns"], today, cached["watched"]
            ) and all(line["cited_stamp"] == files_stamp(root, line["cited"]) for line in news):
                return _text(cached, news, told)
    from bot.agents.edit_lines import build_lines

    cached = build_lines(root, today)
    if cache:
        with suppress(OSError):
            replace_file(cache, json.dumps(cached).encode())
    return _text(cached, _news(cached, paths, told), told)


def memory_stamp(root: Path, patterns: Sequence[str], today: date, watched: Sequence[str]) -> str:
    """Hash all that every line depends on: the memory, the config, the day and this program."""
    files = [(name, *_identity(status)) for name, status in memory_files(root, patterns).items()]
    others = files_stamp(root, [CONFIG_PATH, MISNAMED_CONFIG_PATH, __file__, *watched])
    return short_hash([files, others, str(today), str(root)])


def files_stamp(root: Path, names: Iterable[str]) -> str:
    found = []
    for name in names:
        with suppress(OSError, ValueError):
            found.append((name, *_identity((root / name).stat())))
    return short_hash(found) if found else ""


def _identity(status: os.stat_result) -> tuple[int, ...]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def short_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]


def _news(cached: Lines, paths: Sequence[str], told: Collection[str]) -> list[Line]:
    lines = cached["lines"]
    scopes = {scope for line in lines for scope in line["scopes"]}
    reached = {scope for scope in scopes if any(covers(scope, path) for path in paths)}
    places = {place for place, line in enumerate(lines) if reached.intersection(line["scopes"])}
    # One side of a dispute is never shown without the other.
    places = places.union(*(each for each in cached["disputes"] if places.intersection(each)))
    return [lines[place] for place in sorted(places) if lines[place]["token"] not in told]


def _text(cached: Lines, news: list[Line], told: Collection[str]) -> tuple[str, list[str]]:
    problem = cached["problem"] if short_hash(cached["problem"]) not in told else ""
    room = CONTEXT_CHARACTERS - _RESERVED_CHARACTERS - len(cached["heading"]) - len(problem)
    room -= len(" ".join(_ages(cached, news)))
    shown = []
    for line in news:
        room -= len(line["text"]) + len(line["id"]) + 4
        if room < 0:
            break
        shown.append(line)
    marks = {mark for line in shown for mark in line["marks"]}
    more = len(news) - len(shown)
    blocks = [
        problem,
        cached["heading"] if news else "",
        "\n".join(f"- {line['text']}" for line in shown),
        "\n".join(f"{mark}: {text}." for mark, text in cached["legend"].items() if mark in marks),
        " ".join(_ages(cached, shown)),
        f"Left out: {more:,} more. `onrecord index --path PATH` gives all." if more else "",
        private_tag(line["id"] for line in shown if not line["is_public"]),
    ]
    tokens = [line["token"] for line in shown] + ([short_hash(problem)] if problem else [])
    return "\n\n".join(filter(None, blocks)), tokens


def _ages(cached: Lines, lines: list[Line]) -> Iterator[str]:
    for name, file in cached["fetched"].items():
        if any(line["id"].startswith(f"{name}:") for line in lines):
            age = age_in_words(time.time() - Path(file).stat().st_mtime)
            yield f"The shared memory `{name}` was fetched {age}."
