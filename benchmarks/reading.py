"""`list` and `index` against `check`, on one generated memory."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import TODAY, write_memory
from benchmarks.measure import ONRECORD, cost, report

RECORDS = 10_000


def main(folder):
    write_memory(folder, RECORDS)
    git = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for step in ("init --quiet", "add --all", "commit --quiet --no-gpg-sign --message=Records"):
        subprocess.run([*git, *step.split()], cwd=folder, check=True)
    check = cost([ONRECORD, "check", "--today", TODAY], folder).seconds
    for command in ("list", "index"):
        seconds = cost([ONRECORD, command, "--today", TODAY], folder).seconds
        figure = f"{seconds:.2f} s, {seconds / check:.2f} times check ({check:.2f} s)"
        report(f"{command} on {RECORDS:,} records", figure, "no slower", seconds <= check)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
