"""`list` and `index` against `check`, on one generated memory. Exits 1 if either is slower.

Run it as `python -m benchmarks.reading [RECORDS]`.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.corpus import TODAY, write_memory

ROUNDS = 5
HELD_TO_TARGET = ("list", "index")
ALSO_SHOWN = ("list --format=json", "index --format=html", "index --budget=20000", "index --public")


def processor_seconds(command: str, folder: Path) -> float:
    """Of the command and of the git that it runs, which other load disturbs less than a clock."""
    before = os.times()
    arguments = [sys.executable, "-m", "bot", *command.split(), f"--today={TODAY}"]
    subprocess.run(arguments, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def main(records: int) -> int:
    commands = ("check", *HELD_TO_TARGET, *ALSO_SHOWN)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_memory(folder, records)
        git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
        for step in ("init --quiet", "add --all", "commit --quiet --no-gpg-sign --message=Records"):
            subprocess.run([*git, *step.split()], cwd=folder, check=True)
        rounds = [{c: processor_seconds(c, folder) for c in commands} for _ in range(ROUNDS)]
    best = {command: min(times[command] for times in rounds) for command in commands}
    print(f"{records:,} records; processor time, best of {ROUNDS}")
    for command, seconds in best.items():
        print(f"{command:24}{seconds:6.2f} s{seconds / best['check']:6.2f} of check")
    return int(any(best[command] > best["check"] for command in HELD_TO_TARGET))


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10_000))
