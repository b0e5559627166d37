"""Ask git for the commit that a checkout's memory is at, and for the past of one record."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from bot.contract.headings import read_heading
from bot.contract.ids import id_key, id_order
from bot.contract.memory_file import read_memory_text
from bot.contract.paths import is_readme
from bot.contract.records import Record
from bot.contract.text import Unreadable, decode, listed, normalise
from bot.contract.values import READERS
from bot.git.run import GitFailed, git, git_line
from bot.repository.checkout import Checkout
from bot.views.show import HistoryEntry, RecordHistory

_FIRST_SLICE = 2_000
_LOG = ("log", "--no-patch", "--no-show-signature", "--format=%x00%H%x00%as%x00%an%x00%s")


def pathspecs(checkout: Checkout) -> list[str]:
    return [f":(glob){pattern}" for pattern in checkout.config.memory]


def has_uncommitted_memory(checkout: Checkout) -> bool:
    status = ("--no-optional-locks", "status", "--porcelain", "--untracked-files=all", "--ignored")
    return bool(git(checkout.root, *status, "--", *pathspecs(checkout)))


def history_of(checkout: Checkout, record: Record) -> RecordHistory:
    """List the changes to a record, oldest first."""
    head = checkout.head
    if head is None:
        return RecordHistory(
            [HistoryEntry(None, "added")] if checkout.is_git else [], is_partial=False
        )
    versions = _Versions(checkout, record)
    events: list[HistoryEntry] = []
    previous = None
    for commit, day, author, subject in _commits(checkout, record, versions.at(head)):
        version = versions.at(commit)
        if change := _change(previous, version):
            events.append(HistoryEntry(commit, change, day, author, subject))
        previous = version
    if change := _change(versions.at(head), record):
        events.append(HistoryEntry(None, change))
    return RecordHistory(events, is_partial=checkout.is_shallow)


def _id_pattern(record: Record) -> str:
    """Match each spelling of a record's id but for its case, in git's regexes and in Python's."""
    stem, number = id_order(record.id)
    return stem.removesuffix("-").replace(".", "[.]") + (f"-?0*{number}" if number >= 0 else "")


def _commits(checkout: Checkout, record: Record, committed: Record | None) -> Iterator[list[str]]:
    """List the commits that touch a record's lines, or its heading in any memory file."""
    heading = f"^ *#.*[^[:alnum:]]{_id_pattern(record)}[^[:alnum:]]"
    searches = [("-i", f"-G{heading}", "--", *pathspecs(checkout))]
    if committed:
        # The reader counts what follows the last line end as a line, and git does not.
        last = max(committed.line, committed.last_line - 1)
        searches.append((f"-L{committed.line},{last}:{committed.path}",))
    found: dict[str, list[str]] = {}
    for search in searches:
        # Lines that end in a bare CR are one line to git, so the range may not exist for it.
        with suppress(*([GitFailed] if search[0].startswith("-L") else [])):
            output = git(checkout.root, *_LOG, *search).decode(errors="replace")
            rows = (line.split("\0")[1:] for line in output.split("\n") if line.startswith("\0"))
            found |= {row[0]: row for row in rows}
    in_order = git_line(checkout.root, "rev-list", "--topo-order", "--reverse", "HEAD").split()
    return (found[commit] for commit in in_order if commit in found)


class _Versions:
    """This finds a record in old commits, and parses no more of a file than the record's lines."""

    def __init__(self, checkout: Checkout, record: Record) -> None:
        self._checkout = checkout
        self._record = record
        self._last_path = record.path
        self._pattern = _id_pattern(record)
        self._known: dict[str, Record | None] = {}

    def at(self, commit: str) -> Record | None:
        if commit not in self._known:
            found = (self._in_file(commit, path) for path in self._places(commit))
            self._known[commit] = record = next(filter(None, found), None)
            self._last_path = record.path if record else self._last_path
        return self._known[commit]

    def _places(self, commit: str) -> Iterator[str]:
        """Yield where the record last was, and then the files that mention its id."""
        yield self._last_path
        search = ("grep", "-lziE", self._pattern, commit)
        # git grep fails when nothing matches.
        with suppress(GitFailed):
            rows = os.fsdecode(git(self._checkout.root, *search, "--", *pathspecs(self._checkout)))
            paths = (row.partition(":")[2] for row in rows.split("\0")[:-1])
            yield from (path for path in paths if not is_readme(path))

    def _in_file(self, commit: str, path: str) -> Record | None:
        try:
            text = normalise(
                decode(git(self._checkout.root, "cat-file", "blob", f"{commit}:{path}"))
            )
        except (GitFailed, Unreadable):
            return None
        starts = {
            start
            for match in re.finditer(self._pattern, text, re.IGNORECASE)
            if self._is_heading(text, start := text.rfind("\n", 0, match.start()) + 1)
        }
        if not starts:
            return None
        start, size = min(starts), _FIRST_SLICE
        # A heading that is repeated, or follows an open fence or comment, may be only quoted.
        is_open = text.count("<!--", 0, start) > text.count("-->", 0, start) or any(
            text.count(fence, 0, start) % 2 for fence in ("```", "~~~")
        )
        if len(starts) > 1 or is_open or text[start] != "#":
            start, size = 0, len(text)
        while True:
            records = read_memory_text(path, text[start : start + size]).records
            own = next((record for record in records if record.key == self._record.key), None)
            if start + size >= len(text) or (own and own is not records[-1]):
                break
            size *= 4
        if own:
            offset = text.count("\n", 0, start)
            own.line, own.last_line = own.line + offset, own.last_line + offset
        return own

    def _is_heading(self, text: str, start: int) -> bool:
        line = text[start : start + _FIRST_SLICE].partition("\n")[0]
        with suppress(Unreadable):
            heading = read_heading(line.strip().strip("#"))
            return heading is not None and id_key(heading.id) == self._record.key
        return False


def _change(old: Record | None, new: Record | None) -> str:
    if old is None or new is None:
        return "added" if new else "removed" if old else ""
    changes = ["moved to another file"] if old.path != new.path else []
    if old.written_status != new.written_status:
        changes.append(f"marked {new.written_status}")
    names = ("recorded_at", "kind", "statement", *READERS)
    if differing := [name for name in names if old.text_of(name) != new.text_of(name)]:
        changes.append(f"changed {listed(differing, len(names))}")
    return ", ".join(changes)
