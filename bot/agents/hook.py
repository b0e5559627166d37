"""Read an agent's hook event, and answer in the same protocol. It never decides on a tool."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any

from bot.contract.limits import size
from bot.contract.text import content_hash
from bot.errors import CannotRun
from bot.reading.search import search
from bot.repository.files import project_root
from bot.search.ranking import Task
from bot.views.results import EVIDENCE_NOTICE, LINE_KEY, Results, record_line

_MAX_EVENT_BYTES = 64 * 2**20
_FOR_A_PROMPT, _FOR_A_FILE = 3, 5
_EDITING_TOOL = re.compile(r"edit|write|create|replace|insert|patch", re.IGNORECASE)
_PATH_KEYS = ("file_path", "notebook_path", "path", "filePath")
_PATH_IN_PATCH = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)", re.MULTILINE)

Event = dict[str, Any]


def answer(stream: IO[bytes], agent: str = "") -> str:
    """Give the JSON that answers an event, or nothing if there is nothing to say."""
    event = _read_event(stream)
    name, here = event.get("hook_event_name"), Path(_text(event, "cwd")).absolute()
    if name == "SessionStart":
        context = _at_start(event, here)
    elif name == "PreToolUse":
        context = _at_edit(event, here)
    elif name == "UserPromptSubmit":
        context = _at_prompt(event, here)
    else:
        kind = ascii(name[:60]) if isinstance(name, str) else "without a `hook_event_name`"
        events = "SessionStart, UserPromptSubmit and PreToolUse"
        raise CannotRun(f"The hook answers {events}, not an event {kind}.")
    reply: Event = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
    # Copilot reads the key at the top, where Codex would reject it.
    if agent == "copilot":
        reply["additionalContext"] = context
    return json.dumps(reply) if context else ""


def _read_event(stream: IO[bytes]) -> Event:
    data = stream.read(_MAX_EVENT_BYTES + 1)
    if len(data) > _MAX_EVENT_BYTES:
        raise CannotRun(f"The hook's event is larger than {size(_MAX_EVENT_BYTES)}.")
    with suppress(ValueError, RecursionError):
        if isinstance(event := json.loads(data), dict):
            return event
    raise CannotRun("The hook's event, on standard input, is not a JSON object.")


def _text(values: Event, name: str) -> str:
    value = values.get(name)
    return value if isinstance(value, str) else ""


def _at_start(event: Event, here: Path) -> str:
    started = time.monotonic()
    from bot.agents.prime import session_start

    # After these the agent no longer has what it was told.
    if event.get("source") in ("clear", "compact") and (told := _told_file(event, here)):
        told.unlink(missing_ok=True)
    return session_start(here, _today(), started)


def _at_edit(event: Event, here: Path) -> str:
    if not _EDITING_TOOL.search(_text(event, "tool_name")):
        return ""
    places = [(here / path).resolve() for path in _edited_paths(event.get("tool_input"))]
    if not places:
        return ""
    root = project_root(here)
    if not places[0].is_relative_to(root):
        root = project_root(places[0].parent)
    paths = [place.relative_to(root).as_posix() for place in places if place.is_relative_to(root)]
    if not paths:
        return ""
    found = search(root, _today(), Task(paths=paths), _FOR_A_FILE)
    heading = "These records govern what you are about to edit."
    more = f"Left out: {found.more:,} more. `onrecord search --path PATH --limit N` gives them."
    return _news(event, root, found, found.remark or heading, more if found.more else "")


def _at_prompt(event: Event, here: Path) -> str:
    root = project_root(here)
    task = Task(_text(event, "prompt"), is_prompt=True)
    found = search(root, _today(), task, _FOR_A_PROMPT, only_close=True)
    return _news(event, root, found, "These records may bear on this task.")


def _news(event: Event, root: Path, found: Results, heading: str, more: str = "") -> str:
    """Say what the session has not been told. A record whose status or marks change is news."""
    lines = [f"- {record_line(result, result['marks'])}" for result in found.results]
    if not (new := _untold(event, root, [*found.problems, *lines])):
        return ""
    problems = [problem for problem in found.problems if problem in new]
    shown = {line: each for line, each in zip(lines, found.results, strict=True) if line in new}
    found = found._replace(results=list(shown.values()))
    opening = f"{heading} {EVIDENCE_NOTICE}\n{LINE_KEY}"
    blocks = [opening, "\n".join(shown), "\n".join(found.notes), more, found.tag] if shown else []
    return "\n\n".join(filter(None, [*problems, *blocks]))


def _untold(event: Event, root: Path, lines: list[str]) -> set[str]:
    """Select the lines that this session has not had, and note that it now has."""
    hashes = {content_hash(line): line for line in lines}
    if lines and (told_file := _told_file(event, root)):
        with suppress(OSError), open(told_file, "a+", errors="replace", opener=_own_file) as file:
            file.seek(0)
            for told in file.read().split():
                hashes.pop(told, None)
            file.write("".join(f"{name}\n" for name in hashes))
    return set(hashes.values())


def _today() -> date:
    return datetime.now().astimezone().date()


def _edited_paths(given: object) -> Iterator[str]:
    """Yield the paths in a tool's input, which is a patch or has a key for the path."""
    values: Event = given if isinstance(given, dict) else {"command": given}
    yield from filter(None, (_text(values, key) for key in _PATH_KEYS))
    for key in ("command", "input", "patch"):
        yield from map(str.strip, _PATH_IN_PATCH.findall(_text(values, key)))


def _told_file(event: Event, folder: Path) -> Path | None:
    """Name the file that lists what a session was told. It is no cache, so it is kept apart."""
    if not (session := _text(event, "session_id")):
        return None
    import tempfile  # It is slow to load.

    # A subagent has the session's id, and a context of its own.
    name = content_hash(str(project_root(folder)), session, _text(event, "agent_id"))
    return Path(tempfile.gettempdir()) / f"onrecord-session-{name}"


def _own_file(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0), 0o600)
