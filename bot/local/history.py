"""What git knows of a checkout's memory: its commit, and the past of one record."""

from collections.abc import Iterator
from contextlib import suppress

from bot.contract.memory_file import MemoryFile, read_memory_file
from bot.contract.records import Record
from bot.contract.text import listed
from bot.contract.tree import memory_entries
from bot.contract.values import READERS
from bot.git import GitFailed, git, git_line
from bot.local.checkout import Checkout
from bot.views.show import HistoryEntry, RecordHistory

_LOG = ("log", "--no-patch", "--no-show-signature", "--format=%x00%H%x00%as%x00%an%x00%s")


def pathspecs(checkout: Checkout) -> list[str]:
    return [f":(glob){pattern}" for pattern in checkout.config.memory]


def head_of(checkout: Checkout) -> str | None:
    """Give the commit of HEAD, or None outside git and before the first commit."""
    if not checkout.is_git:
        return None
    return git_line(checkout.root, "rev-list", "-1", "--ignore-missing", "HEAD") or None


def has_uncommitted_memory(checkout: Checkout) -> bool:
    status = ("--no-optional-locks", "status", "--porcelain", "--untracked-files=all", "--ignored")
    return bool(git(checkout.root, *status, "--", *pathspecs(checkout)))


def history_of(checkout: Checkout, record: Record) -> RecordHistory:
    """List the changes to a record, oldest first."""
    head = head_of(checkout)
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


def _commits(checkout: Checkout, record: Record, committed: Record | None) -> Iterator[list[str]]:
    """List the commits that touch a record's lines, or its heading in any memory file."""
    heading = f"^ *#.*[^[:alnum:]]{record.id.replace('.', '[.]')}[^[:alnum:]]"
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
    def __init__(self, checkout: Checkout, record: Record) -> None:
        self._checkout = checkout
        self._record = record
        self._files: dict[tuple[str, str], MemoryFile] = {}

    def at(self, commit: str) -> Record | None:
        entries = memory_entries(self._checkout.tree_at(commit), self._checkout.config.memory)
        for path in sorted(entries, key=lambda path: path != self._record.path):
            version = (path, entries[path].blob)
            if version not in self._files:
                self._files[version] = read_memory_file(path, self._checkout.blob(entries[path]))
            for record in self._files[version].records:
                if record.key == self._record.key:
                    return record
        return None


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
