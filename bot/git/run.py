"""Run the git program. No other module starts it."""

import hashlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from bot.errors import CannotRun


class GitFailed(CannotRun):
    pass


@contextmanager
def stream_git(
    location: Sequence[str],
    arguments: Sequence[str],
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
) -> Iterator[IO[bytes]]:
    """Start git and give its output as a stream, which the block must read to its end.

    `location` holds the options that name the repository, such as `-C FOLDER`.
    """
    with TemporaryFile() as given, TemporaryFile() as errors:
        given.write(stdin)
        given.seek(0)
        try:
            process = subprocess.Popen(
                ["git", *location, *arguments],
                stdin=given,
                stdout=subprocess.PIPE,
                stderr=errors,
                bufsize=2**16,
                env=env,
            )
        except FileNotFoundError:
            raise GitFailed("git is not installed, or not on PATH.") from None
        with process:
            assert process.stdout
            _enlarge_pipe(process.stdout)
            try:
                yield process.stdout
            except BaseException:
                process.kill()
                raise
        if process.returncode:
            errors.seek(0)
            reason = errors.read(300).decode(errors="replace").strip().partition("\n")[0]
            raise GitFailed(f"git {arguments[0]} failed: {reason or f'exit {process.returncode}'}")


def _enlarge_pipe(pipe: IO[bytes]) -> None:
    """Let git run ahead, instead of the two processes waking each other for every 64 KiB."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 2**20)


def _inside(folder: Path) -> list[str]:
    # In one of git's hooks, GIT_DIR would make every folder stand for the hook's repository.
    is_overridden = "GIT_DIR" in os.environ and (folder / ".git").exists()
    return ["-C", str(folder), *["--git-dir=.git"] * is_overridden]


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    with stream_git(_inside(folder), arguments, stdin) as output:
        return output.read()


def git_line(folder: Path, *arguments: str) -> str:
    return git(folder, *arguments).decode(errors="replace").strip()


def git_unattended(arguments: Sequence[str], env: Mapping[str, str], seconds: float) -> None:
    """Run git where it can ask nobody for a password, and stop it and its helpers in time."""
    quiet = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
    with TemporaryFile() as errors:
        # In a session of its own, ssh has no terminal to ask on.
        process = subprocess.Popen(
            ["git", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            env={**env, **quiet},
            start_new_session=True,
        )
        try:
            process.wait(seconds)
        except subprocess.TimeoutExpired:
            raise GitFailed("git got no answer in time") from None
        finally:
            if process.poll() is None:
                # On this signal git removes its lock files.
                getattr(os, "killpg", os.kill)(process.pid, signal.SIGTERM)
                process.wait()
        if process.returncode:
            errors.seek(0)
            lines = errors.read(2_000).decode(errors="replace").strip().split("\n")
            reason = next((it for it in lines if not it.lower().startswith("warning")), "")
            raise GitFailed(re.sub(r"(?<=://)[^/\s]*@", "", reason)[:300] or "git failed")


def blob_id(content: bytes, digits: int = 40) -> str:
    """Compute git's id for this content, in a repository whose ids have so many digits."""
    stored = b"blob %d\0%b" % (len(content), content)
    algorithm = "sha1" if digits == 40 else "sha256"
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()


def read_blobs(folder: Path, ids: list[str]) -> dict[str, bytes]:
    wanted = "".join(f"{id}\n" for id in ids).encode()
    with stream_git(_inside(folder), ("cat-file", "--batch"), wanted) as output:
        return dict(zip(ids, [data for _, data in read_batch(output)], strict=True))


def read_batch(output: IO[bytes]) -> Iterator[tuple[str, bytes]]:
    """Parse `git cat-file --batch`. A missing object raises, after all the others are given."""
    failed = ""
    read, read_line = output.read, output.readline
    while header := read_line().split():
        if len(header) == 3 and len(data := read(size := int(header[2]))) == size:
            read(1)
            yield header[0].decode(), data
        else:
            failed = header[0].decode()
    if failed:
        raise GitFailed(f"git does not have the object {failed[:12]}. Fetch it first.")


class BlobReader:
    """This reads blobs one at a time from a single git process, which starts at the first."""

    def __init__(self, git_folder: Path) -> None:
        self._folder = git_folder
        self._process: subprocess.Popen[bytes] | None = None

    def read(self, blob: str, most_bytes: int) -> bytes | None:
        """Give a blob, or None if it is too large. Raises `KeyError` if it is not here."""
        self._process = process = self._process or subprocess.Popen(
            ["git", f"--git-dir={self._folder}", "cat-file", "--batch"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # A partial clone would fetch what it lacks, one object at a time.
            env=os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""},
        )
        assert process.stdin and process.stdout
        os.write(process.stdin.fileno(), f"{blob}\n".encode())
        header = process.stdout.readline().split()
        is_there = len(header) == 3
        if is_there and int(header[2]) <= most_bytes:
            return process.stdout.read(int(header[2]) + 1)[:-1]
        # Starting again is quicker than skipping a large blob. An old git exits at a missing one.
        if is_there or not header:
            self.close()
        if not is_there:
            raise KeyError(blob)
        return None

    def close(self) -> None:
        if self._process:
            with self._process as process:
                process.kill()
            self._process = None
