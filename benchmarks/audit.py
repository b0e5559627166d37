"""`onrecord audit`: against git reading the same objects, and against a secret scanner.

Needs the `bench` extra. Give a folder to keep the generated repositories in between runs.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import ONRECORD, cost, report

AUDIT = [ONRECORD, "audit"]
STREAM = ["git", "cat-file", "--batch-all-objects", "--unordered", "--batch", "--buffer"]
PIPED = ["sh", "-c", f"{' '.join(STREAM)} | cat"]
KINGFISHER = Path(sys.executable).with_name("kingfisher")
ONE_RULE = """\
rules:
  - name: Private record
    id: benchmark.private.1
    pattern: '(visibility: private)'
    confidence: high
    min_entropy: 0
"""


def generated(scratch, shape, commits):
    """Made in another process, since a child's peak memory starts at its parent's."""
    folder = scratch / f"{shape}-{commits}"
    if not folder.exists():
        command = [sys.executable, "-m", "benchmarks.histories", shape, folder, str(commits)]
        subprocess.run(command, check=True)
    return folder


def against_git(what, folder, least_items, baseline, most):
    found = subprocess.run([*AUDIT, "--format", "json"], cwd=folder, capture_output=True)
    items = json.loads(found.stdout)["items"]
    assert sum(item["kind"] == "record" for item in items) >= least_items
    listing = [*STREAM[:4], "--batch-check=%(objectsize)"]
    sizes = subprocess.run(listing, cwd=folder, capture_output=True, check=True).stdout.split()
    print(f"{what}: {len(sizes):,} objects, {sum(map(int, sizes)) / 2**20:,.0f} MiB streamed")

    git, ours = cost(baseline, folder, runs=3), cost(AUDIT, folder, runs=3, exits=(1,))
    ratio, name = ours.seconds / git.seconds, "git's stream" if baseline is STREAM else "git | cat"
    figure = f"{ours.seconds:.2f} s, {ratio:.1f} times {name} ({git.seconds:.2f} s)"
    report(what, figure, f"at most {most} times", ratio <= most)
    report_memory(what, ours)
    return ours


def report_memory(what, ours):
    report(f"{what}, memory", f"{ours.megabytes:.0f} MB", "under 300 MB", ours.megabytes < 300)


def growth(scratch, what, shape, size, most):
    """Both histories are clear, so exit code 0 shows that the work was done."""
    small, large = (cost(AUDIT, generated(scratch, shape, n), runs=3) for n in (size, 10 * size))
    ratio = large.seconds / small.seconds
    figure = f"{large.seconds:.2f} s, {ratio:.1f} times that of {size:,} ({small.seconds:.2f} s)"
    report(f"{10 * size:,} {what}", figure, f"at most {most} times", ratio <= most)


def against_kingfisher(what, folder, ours):
    rule = folder.with_name("rule.yml")
    rule.write_text(ONE_RULE)
    offline = ["--no-validate", "--no-update-check"]
    scan = [KINGFISHER, "scan", ".", *offline, "--load-builtins=false", "--rules-path", rule]
    # 200 is its exit code for "found something".
    peer = cost(scan, folder, runs=3, exits=(200,))
    figure = f"{ours.seconds:.2f} s, against {peer.seconds:.2f} s and {peer.megabytes:.0f} MB"
    report(
        f"{what}, kingfisher with one rule",
        figure,
        "at most twice",
        ours.seconds <= 2 * peer.seconds,
    )


def main(scratch):
    if not KINGFISHER.exists():
        sys.exit("kingfisher is missing: pip install -c constraints.txt -e '.[bench]'")
    project = generated(scratch, "project", 20_000)
    ours = against_git("20,000 commits", project, 1_000, STREAM, 6)
    against_kingfisher("20,000 commits", project, ours)
    for shape in ("appended", "prepended"):
        for count in (2_500, 5_000):
            folder = generated(scratch, shape, count)
            against_git(f"{count:,} records {shape}", folder, count * 0.6, PIPED, 3)
    growth(scratch, "versions of a changelog", "changelog", 20, 12)
    growth(scratch, "extended paragraphs", "extended", 100, 12)
    report_memory("Files of 400 MiB", cost(AUDIT, generated(scratch, "large", 400), runs=1))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary).absolute())
