"""Run the prefilter on many git objects in a second process, for speed."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile

from bot.audit.prefilter import is_worth_reading
from bot.git.objects import GitFolder

_WORTH_A_PROCESS = 32 * 2**20
_TOLD_EVERY = 2**22


class PrefilterProcess(ExitStack):
    """This context manager runs the prefilter in child processes, and ends them on exit."""

    def __init__(self, git: GitFolder) -> None:
        super().__init__()
        self._git = git
        self._running: list[tuple[subprocess.Popen[str], list[str]]] = []
        self.taken: set[str] = set()

    def offer(self, sizes: dict[str, int]) -> None:
        """Start a process for these objects, if they are large enough in all to be worth one."""
        if sum(sizes.values()) < _WORTH_A_PROCESS:
            return
        with TemporaryFile("w+") as given:
            given.write("\n".join(sizes))
            given.seek(0)
            # Without -P, a package in the audited folder could stand in for this one.
            command = [sys.executable, "-P", "-m", __name__, str(self._git.path)]
            process = subprocess.Popen(
                command, stdin=given, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
            )
        self.enter_context(process)
        self.callback(process.kill)
        self._running.append((process, list(sizes)))
        self.taken.update(sizes)

    def kept(self, advance: Callable[[int], None]) -> Iterator[str]:
        """Wait for the objects that pass the prefilter, telling `advance` of the bytes skipped."""
        for process, ids in self._running:
            kept = []
            for line in process.stdout or ():
                if line.startswith("+"):
                    advance(int(line))
                else:
                    kept.append(line.strip())
            # After a failure the caller reads them all itself, and so meets the cause.
            yield from ids if process.wait() else kept


def _filter(git: GitFolder, ids: list[str]) -> None:
    passed, kept = 0, []
    for name, data in git.contents(ids):
        if is_worth_reading(data):
            kept.append(name)
        elif (passed := passed + len(data)) >= _TOLD_EVERY:
            print(f"+{passed}", flush=True)
            passed = 0
    # Only now, since nobody may be reading yet, and a full pipe would stop the work.
    for name in kept:
        print(name)


if __name__ == "__main__":
    _filter(GitFolder(Path(sys.argv[1])), sys.stdin.read().split())
