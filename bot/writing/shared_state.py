"""What writers share outside the work tree: the lock, and the ids that history has used."""

import json
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from bot.contract.headings import read_heading
from bot.contract.text import Unreadable, content_hash, normalise
from bot.errors import CannotRun
from bot.git import git, git_line
from bot.local.checkout import Checkout
from bot.local.files import replace_file
from bot.local.history import pathspecs

_LOCK_TIMEOUT_SECONDS = 120
_HEADING_IN_PATCH = re.compile(r"^[-+ ]{1,5}(#{2,4}) (.*)", re.MULTILINE)


def state_file(checkout: Checkout, name: str) -> Path:
    if checkout.is_git:
        folder = Path(git_line(checkout.root, "rev-parse", "--absolute-git-dir"))
        # A sandbox may let an agent write to the work tree only.
        if os.access(folder, os.W_OK):
            return folder / f"onrecord-{name}"
    return Path(tempfile.gettempdir()) / f"onrecord-{content_hash(str(checkout.root))}-{name}"


@contextmanager
def locked(checkout: Checkout) -> Iterator[None]:
    try:
        with FileLock(state_file(checkout, "write.lock"), timeout=_LOCK_TIMEOUT_SECONDS):
            yield
    except Timeout:
        raise CannotRun(
            f"Another onrecord has written here for {_LOCK_TIMEOUT_SECONDS} seconds. Try again."
        ) from None


def ids_in_history(checkout: Checkout, *, remember: bool) -> set[str]:
    """Collect the ids ever used on any branch, reading only the commits not read before."""
    if not checkout.is_git:
        return set()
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
    for marks, text in set(_HEADING_IN_PATCH.findall(normalise(patches.decode(errors="replace")))):
        with suppress(Unreadable):
            if heading := read_heading(text.strip("# "), len(marks)):
                ids.add(heading.id)
    if remember:
        replace_file(cache, json.dumps([tips, sorted(ids)]).encode())
    return ids
