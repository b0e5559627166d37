"""`onrecord check`: against a Markdown linter, against its own start-up, and as input grows."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import TODAY
from benchmarks.measure import ONRECORD, cost, report
from tests.support import tools
from tests.support.samples import record

CHECK = [ONRECORD, "check", "--today", TODAY]
MEMORY = Path(".oss-oo/memory")


def chain(size):
    count = size // 100
    return "".join(record(f"D-{n}", supersedes=f"D-{n - 1}" if n else None) for n in range(count))


# Each at about a tenth of the size, and at the size.
SHAPES = {
    "a supersession chain of 10,000": chain,
    "one line of a megabyte": lambda size: record(sources="see a.b, " * (size // 9)),
    "quotes nested 100,000 deep": lambda size: record(statement="> " * (size // 10) + "a"),
    "a list nested 100,000 deep": lambda size: record(statement="- " * (size // 10) + "a"),
}


def corpus(folder, count):
    """Made in another process, since a child's peak memory starts at its parent's."""
    code = (
        f"import benchmarks.corpus as c; c.write_memory(c.Path({str(folder)!r}), {count}, files=1)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    return folder


def start_up(folder):
    for flag in ("--version", "--help"):
        bare = cost([sys.executable, "-c", "pass"], folder, runs=15).seconds
        ours = cost([ONRECORD, flag], folder, runs=15).seconds
        figure = f"{ours:.3f} s, {ours / bare:.1f} times `python -c pass` ({bare:.3f} s)"
        report(flag, figure, "under 15 times", ours < 15 * bare)


def speed(scratch):
    small, usual, large = (corpus(scratch / str(n), n) for n in (20, 10_000, 100_000))
    load = cost([sys.executable, "-c", "import kingfisher_sdk as k; k.Scanner()"], small, runs=9)
    few = cost(CHECK, small, runs=9)
    ratio = few.seconds / load.seconds
    figure = f"{few.seconds:.2f} s, {ratio:.1f} times loading the scanner ({load.seconds:.2f} s)"
    report("20 records", figure, "at most 2 times", ratio <= 2)

    ours = cost(CHECK, usual)
    linter = [*tools.npm_command("markdownlint-cli2"), f"{MEMORY}/*.md"]
    peer = cost(linter, usual, runs=2, exits=(0, 1))
    ratio = peer.seconds / ours.seconds
    figure = f"{ours.seconds:.2f} s, {ratio:.1f} times as fast as the linter ({peer.seconds:.1f} s)"
    report("10,000 records", figure, "at least 5 times", ratio >= 5)
    figure = f"{ours.megabytes:.0f} MB, against {peer.megabytes:.0f} MB"
    report("10,000 records, memory", figure, "under 300 MB", ours.megabytes < 300)

    many = cost(CHECK, large, runs=2)
    ratio = many.seconds / ours.seconds
    figure = f"{many.seconds:.1f} s and {many.megabytes:.0f} MB, {ratio:.1f} times as long"
    report("100,000 records", figure, "at most 12 times", ratio <= 12)


def growth(scratch):
    (scratch / "shapes" / MEMORY).mkdir(parents=True)
    for name, shape in SHAPES.items():
        costs = []
        for size in (100_000, 1_000_000):
            (scratch / "shapes" / MEMORY / "a.md").write_text(shape(size), encoding="utf-8")
            costs.append(cost(CHECK, scratch / "shapes", runs=2, exits=(0, 1)))
        tenth, whole = costs
        time, memory = whole.seconds / tenth.seconds, whole.megabytes / tenth.megabytes
        figure = (
            f"{whole.seconds:.2f} s and {whole.megabytes:.0f} MB; "
            f"{time:.1f} and {memory:.1f} times a tenth of it"
        )
        report(name, figure, "at most 12 times", max(time, memory) <= 12)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        start_up(folder)
        speed(Path(folder))
        growth(Path(folder))
