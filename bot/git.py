"""Running the git program in a local folder."""

import hashlib
import subprocess
from pathlib import Path

from bot.errors import CannotRun


class GitFailed(CannotRun):
    pass


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments], input=stdin, capture_output=True, check=False
        )
    except FileNotFoundError:
        raise GitFailed("git is not installed, or not on PATH.") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip().partition("\n")[0]
        raise GitFailed(f"git {arguments[0]} failed: {reason or f'exit {done.returncode}'}")
    return done.stdout


def git_line(folder: Path, *arguments: str) -> str:
    return git(folder, *arguments).decode(errors="replace").strip()


def blob_id(content: bytes, digits: int = 40) -> str:
    """What git calls it, in a repository whose ids have so many digits."""
    stored = b"blob %d\0%b" % (len(content), content)
    algorithm = "sha1" if digits == 40 else "sha256"
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()


def read_blobs(folder: Path, ids: list[str]) -> dict[str, bytes]:
    output = git(folder, "cat-file", "--batch", stdin="".join(f"{id}\n" for id in ids).encode())
    blobs, at = {}, 0
    for id in ids:
        start = output.index(b"\n", at) + 1
        size = output[at:start].split()[-1]
        if not size.isdigit():
            raise GitFailed(f"git does not have the object {id[:12]}. Fetch it first.")
        blobs[id] = output[start : start + int(size)]
        at = start + int(size) + 1
    return blobs
