"""Keep what writers share outside the work tree: their lock, and small caches."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from bot.contract.text import content_hash
from bot.errors import CannotRun
from bot.repository.checkout import Checkout
from bot.repository.files import git_folder
from bot.repository.json_cache import read_cached, write_cached

Value = TypeVar("Value")

_LOCK_TIMEOUT_SECONDS = 120
_LOCK_RETRY_SECONDS = 0.02


def _common_git_folder(root: Path) -> Path | None:
    """Find the git folder that all the worktrees of a clone share."""
    if not (own := git_folder(root)):
        return None
    pointer = own / "commondir"
    return (own / os.fsdecode(pointer.read_bytes().strip()) if pointer.exists() else own).resolve()


def _places(checkout: Checkout, name: str) -> list[Path]:
    """Name a file in the git folder, and one for a sandbox that may not write there."""
    common = _common_git_folder(checkout.root)
    clone = content_hash(str(common or checkout.root))
    spare = Path(tempfile.gettempdir()) / f"onrecord-{clone}-{name}"
    return [common / f"onrecord-{name}", spare] if common else [spare]


def state_file(checkout: Checkout, name: str) -> Path:
    *preferred, spare = _places(checkout, name)
    return next((it for it in preferred if os.access(it.parent, os.W_OK)), spare)


def read_kept(checkout: Checkout, name: str, shape: type[Value]) -> Value | None:
    """Read what was last kept under this name, unless it is missing or damaged."""
    with suppress(OSError, ValueError):
        places = filter(Path.exists, _places(checkout, name))
        latest = max(places, key=lambda place: place.stat().st_mtime_ns)
        return read_cached(latest, shape)
    return None


def keep(checkout: Checkout, name: str, value: object) -> None:
    write_cached(state_file(checkout, name), value)


@contextmanager
def locked(checkout: Checkout) -> Iterator[None]:
    """Take turns with every other writer of this work tree, and of the clone's other worktrees.

    The folders themselves are locked, which needs no right to write in them. A sandbox may have
    the git folder read-only or hidden, and a temporary folder of its own.
    """
    common = _common_git_folder(checkout.root)
    with ExitStack() as locks:
        if common and os.access(common, os.R_OK):
            locks.enter_context(_locked_folder(common))
        locks.enter_context(_locked_folder(checkout.root))
        yield


@contextmanager
def _locked_folder(folder: Path) -> Iterator[None]:
    if sys.platform == "win32":
        from filelock import FileLock

        # Windows cannot lock a folder. There, the file is deleted when the lock is given back.
        with FileLock(folder / ".onrecord-lock", timeout=_LOCK_TIMEOUT_SECONDS):
            yield
        return
    import fcntl

    handle, deadline = os.open(folder, os.O_RDONLY), time.monotonic() + _LOCK_TIMEOUT_SECONDS
    try:
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise CannotRun(
                    f"Another onrecord has held the lock for {_LOCK_TIMEOUT_SECONDS} seconds. "
                    "Try again."
                )
            time.sleep(_LOCK_RETRY_SECONDS)
        yield
    finally:
        os.close(handle)
