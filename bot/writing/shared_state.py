"""Keep what writers share outside the work tree: the lock, and the ids that history has used."""

import json
import os
import re
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.contract.headings import read_heading
from bot.contract.text import Unreadable, content_hash, normalise
from bot.errors import CannotRun
from bot.git.run import GitFailed, git, git_line
from bot.reading.history import pathspecs
from bot.repository.checkout import Checkout
from bot.repository.files import copy_owner, git_folder, memory_files, replace_file

_LOCK_TIMEOUT_SECONDS = 120
_HEADING = re.compile(r"^ {0,3}(#{2,4}) (.*)", re.MULTILINE)
_HEADING_IN_PATCH = re.compile(r"^[-+ ]{1,5}(#{2,4}) (.*)", re.MULTILINE)


def state_file(checkout: Checkout, name: str) -> Path:
    """Name a file that all the worktrees of a clone share."""
    home = checkout.root
    if own := git_folder(checkout.root):
        pointer = own / "commondir"
        home = (
            own / os.fsdecode(pointer.read_bytes().strip()) if pointer.exists() else own
        ).resolve()
        # A sandbox may let an agent write to the work tree only.
        if os.access(home, os.W_OK):
            return home / f"onrecord-{name}"
    return Path(tempfile.gettempdir()) / f"onrecord-{content_hash(str(home))}-{name}"


@contextmanager
def locked(checkout: Checkout) -> Iterator[None]:
    lock = state_file(checkout, "write.lock")
    try:
        with FileLock(lock, timeout=_LOCK_TIMEOUT_SECONDS):
            copy_owner(checkout.root, lock)
            yield
    except Timeout:
        raise CannotRun(
            f"Another onrecord has held the lock for {_LOCK_TIMEOUT_SECONDS} seconds. Try again."
        ) from None


def ids_elsewhere(checkout: Checkout, *, remember: bool) -> set[str]:
    """Collect the ids that any branch has ever used, or that another worktree has on disk."""
    if not checkout.is_git:
        return set()
    try:
        return _ids_in_worktrees(checkout) | _ids_in_history(checkout, remember=remember)
    except GitFailed:
        if "promisor=true" not in git_line(checkout.root, "config", "--list"):
            raise
        raise CannotRun(
            "This partial clone lacks old memory files and could not fetch them, so the ids that "
            "were once used are unknown. Try again online, or set `ids: random` in the config."
        ) from None


def _ids_in_worktrees(checkout: Checkout) -> set[str]:
    rows = os.fsdecode(git(checkout.root, "worktree", "list", "--porcelain")).split("\n")
    roots = {Path(row.removeprefix("worktree ")) for row in rows if row.startswith("worktree ")}
    ids = set()
    for root in roots - {checkout.root}:
        for name, status in memory_files(root, checkout.config.memory).items():
            if stat.S_ISREG(status.st_mode):
                ids |= _ids_in(_HEADING, (root / name).read_bytes())
    return ids


def _ids_in(heading_line: re.Pattern[str], data: bytes) -> set[str]:
    ids = set()
    for marks, text in set(heading_line.findall(normalise(data.decode(errors="replace")))):
        with suppress(Unreadable):
            if heading := read_heading(text.strip("# "), len(marks)):
                ids.add(heading.id)
    return ids


def _ids_in_history(checkout: Checkout, *, remember: bool) -> set[str]:
    """Search every branch's history, reading only the commits that were not read before."""
    paths = pathspecs(checkout)
    cache = state_file(checkout, f"ids-{content_hash(*paths)[:8]}.json")
    seen, ids = [], set()
    with suppress(OSError, ValueError):
        seen, known = json.loads(cache.read_bytes())
        ids = set(known)
    tips = git_line(checkout.root, "rev-list", "--no-walk", "--all").split()
    if set(tips) <= set(seen):
        return ids
    revisions = "".join([*(f"{tip}\n" for tip in tips), *(f"^{tip}\n" for tip in seen)])
    patches = git(
        checkout.root,
        *("log", "--ignore-missing", "--stdin", "--full-history", "--format=", "--cc", "-U0"),
        *("--text", "--no-color", "--no-ext-diff", "--no-textconv", "--", *paths),
        stdin=revisions.encode(),
    )
    ids |= _ids_in(_HEADING_IN_PATCH, patches)
    if remember:
        replace_file(cache, json.dumps([tips, sorted(ids)]).encode())
    return ids
