"""Run the git program. No other module starts it."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from bot.errors import CannotRun

# From this version on, GIT_CONFIG_GLOBAL keeps a user's settings away from the bot's clones.
_OLDEST = (2, 32)


class GitFailed(CannotRun):
    pass


@contextmanager
def stream_git(
    location: Sequence[str],
    arguments: Sequence[str],
    stdin: bytes = b"",
    env: Mapping[str, str] | None = None,
    seconds: float | None = None,
) -> Iterator[IO[bytes]]:
    """Start git and give its output as a stream, which the block must read to its end.

    `location` holds the options that name the repository, such as `-C FOLDER`. With `seconds`, git
    and its helpers are stopped that long after the block has ended.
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
                # In a session of its own, ssh has no terminal to ask on.
                start_new_session=seconds is not None,
            )
        except FileNotFoundError:
            raise GitFailed("git is not installed, or not on PATH.") from None
        with process:
            assert process.stdout
            _enlarge_pipe(process.stdout)
            try:
                yield process.stdout
                process.wait(seconds)
            except subprocess.TimeoutExpired:
                raise GitFailed("git got no answer in time") from None
            finally:
                if process.poll() is None:
                    # On this signal git removes its lock files.
                    stop = getattr(os, "killpg", os.kill) if seconds is not None else os.kill
                    stop(process.pid, signal.SIGTERM)
        if process.returncode:
            errors.seek(0)
            reason = _reason(errors.read(2_000)) or f"exit {process.returncode}"
            raise GitFailed(f"git {arguments[0]} failed: {reason}")


def _reason(errors: bytes) -> str:
    """Pick git's own reason from its errors, without the password that an address may hold."""
    lines = errors.decode(errors="replace").strip().split("\n")
    reason = next((line for line in lines if not line.lower().startswith("warning")), "")
    return re.sub(r"(?<=://)[^/\s]*@", "", reason)[:300]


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


def refuse_old_git() -> None:
    """Stop if git is too old. If there is none, the first call that needs it says so."""
    with suppress(GitFailed), stream_git((), ["version"]) as output:
        found = re.search(r"(\d+)\.(\d+)", output.read().decode(errors="replace"))
        if found and (int(found[1]), int(found[2])) < _OLDEST:
            raise CannotRun(f"git {found[0]} is too old: onrecord needs 2.{_OLDEST[1]} or later.")


def git_unattended(arguments: Sequence[str], env: Mapping[str, str], seconds: float) -> None:
    """Run a quiet git command where it can ask nobody for a password, and stop it in time."""
    quiet = {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
    location = list(takewhile(lambda word: word.startswith("--"), arguments))
    with stream_git(location, arguments[len(location) :], env={**env, **quiet}, seconds=seconds):
        pass
