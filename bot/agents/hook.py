"""Read an agent's hook event, and answer in the same protocol. It never decides on a tool."""

import json
import os
import time
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any

from bot.agents import CONTEXT_BYTES, COPILOT_HOOKS
from bot.agents.touched_files import memory_root, touched_files
from bot.contract.limits import size
from bot.contract.text import code, content_hash
from bot.errors import CannotRun
from bot.reading.search import search
from bot.repository.files import project_root
from bot.search.ranking import Task
from bot.views.results import EVIDENCE_NOTICE, LINE_KEY, Result, Results, record_line

_MAX_EVENT_BYTES = 64 * 2**20
_FOR_A_PROMPT, _FOR_A_FILE = 3, 5
# The rest of an answer is its heading and its notes.
_LINES_BYTES = CONTEXT_BYTES - 2_000

Event = dict[str, Any]


def answer(stream: IO[bytes], agent: str = "") -> str:
    """Give the JSON that answers an event, or nothing if there is nothing to say."""
    event = _read_event(stream)
    name, here = event.get("hook_event_name"), Path(_text(event, "cwd")).absolute()
    # Copilot also runs the hooks that are meant for Claude Code.
    if agent != "copilot" and (project := os.environ.get("COPILOT_PROJECT_DIR")):
        if Path(project, COPILOT_HOOKS).exists():
            return ""
        agent = "copilot"
    # The second names are Gemini's. It drops what a hook adds at its `BeforeTool`.
    if name == "SessionStart":
        context = _at_start(event, here)
    elif name in ("PreToolUse", "AfterTool"):
        context = _at_tool(event, here)
    elif name in ("UserPromptSubmit", "BeforeAgent"):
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
    return session_start(memory_root(here), _today(), started)


def _at_tool(event: Event, here: Path) -> str:
    """Give a file's records. They come with the tool's result, so only a read is in time."""
    answers = []
    touched = touched_files(_text(event, "tool_name"), event.get("tool_input"), here)
    for root, paths in touched.items():
        found = search(root, _today(), Task(paths=paths), _FOR_A_FILE)
        heading = found.remark or "These records govern the files in this step."
        answers.append(_news(event, here, found, heading, "--path PATH"))
    return "\n\n".join(filter(None, answers))


def _at_prompt(event: Event, here: Path) -> str:
    # Gemini puts the answer to the session's start before the first prompt.
    task = Task(_text(event, "prompt").rpartition("</hook_context>")[2], is_prompt=True)
    found = search(memory_root(here), _today(), task, _FOR_A_PROMPT, only_close=True)
    return _news(
        event, here, found._replace(more=0), "These records may bear on this task.", "TASK"
    )


def _news(event: Event, here: Path, found: Results, heading: str, query: str) -> str:
    """Say what the session has not been told. A record whose status or marks change is news."""
    lines = list(map(_line, found.results))
    while len("\n".join(lines).encode(errors="replace")) > _LINES_BYTES:
        lines.pop()
    if not (new := _untold(event, here, [*found.problems, *lines])):
        return ""
    left_out = found.more + len(found.results) - len(lines)
    more = f"Left out: {left_out:,} more. `onrecord search {query} --limit N` gives them."
    problems = [problem for problem in found.problems if problem in new]
    shown = {line: each for line, each in zip(lines, found.results, strict=False) if line in new}
    found = found._replace(results=list(shown.values()))
    if any(each["type"] == "document" for each in found.results):
        heading = heading.replace("These records", "These records and documents")
    opening = f"{heading} {EVIDENCE_NOTICE}\n{LINE_KEY}"
    blocks = [opening, "\n".join(shown), "\n".join(found.notes), more * bool(left_out), found.tag]
    return "\n\n".join(filter(None, [*problems, *(blocks if shown else [])]))


def _line(result: Result) -> str:
    line = f"- {record_line(result, result['marks'])}"
    # Two folders of ADRs may each have an `ADR-1`, even with one title.
    is_ambiguous = result["type"] == "document" and result["file"] not in result["id"]
    return f"{line} · {code(result['file'], 300)}" if is_ambiguous else line


def _untold(event: Event, here: Path, lines: list[str]) -> set[str]:
    """Select the lines that this session has not had, and note that it now has."""
    hashes = {content_hash(line): line for line in lines}
    if lines and (told_file := _told_file(event, here)):
        with suppress(OSError), open(told_file, "a+", errors="replace", opener=_own_file) as file:
            file.seek(0)
            for told in file.read().split():
                hashes.pop(told, None)
            file.write("".join(f"{name}\n" for name in hashes))
    return set(hashes.values())


def _today() -> date:
    return datetime.now().astimezone().date()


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
