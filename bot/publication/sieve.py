"""Taking the first look at many objects in a second process, while this one reads the memory."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from bot.publication.objects import GitFolder
from bot.publication.signs import is_worth_reading

_TOLD_EVERY = 2**22


@contextmanager
def sifting(
    git: GitFolder, ids: list[str], advance: Callable[[int], None]
) -> Iterator[Callable[[], list[str]]]:
    """Gives a function that waits for those worth reading. `advance` is told of bytes passed."""
    with TemporaryFile("w+") as given:
        given.write("\n".join(ids))
        given.seek(0)
        # Without -P, a package in the audited folder could stand in for this one.
        command = [sys.executable, "-P", "-m", __name__, str(git.path)]
        with subprocess.Popen(
            command, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as process:

            def result() -> list[str]:
                kept = []
                for line in process.stdout or ():
                    if line.startswith("+"):
                        advance(int(line))
                    else:
                        kept.append(line.strip())
                # The caller then reads them all itself, and so meets the cause.
                return ids if process.wait() else kept

            try:
                yield result
            finally:
                process.kill()


def _sift(git: GitFolder, ids: list[str]) -> None:
    passed = 0
    for name, data in git.contents(ids):
        if is_worth_reading(data):
            print(name)
        elif (passed := passed + len(data)) >= _TOLD_EVERY:
            print(f"+{passed}", flush=True)
            passed = 0


if __name__ == "__main__":
    _sift(GitFolder(Path(sys.argv[1])), sys.stdin.read().split())
