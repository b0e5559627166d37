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


def against_git(what, folder, least_items):
    found = subprocess.run([*AUDIT, "--format", "json"], cwd=folder, capture_output=True)
    items = json.loads(found.stdout)["items"]
    assert sum(item["kind"] == "record" for item in items) >= least_items
    listing = [*STREAM[:4], "--batch-check=%(objectsize)"]
    sizes = subprocess.run(listing, cwd=folder, capture_output=True, check=True).stdout.split()
    print(f"{what}: {len(sizes):,} objects, {sum(map(int, sizes)) / 2**20:,.0f} MiB streamed")

    git, ours = cost(STREAM, folder, runs=3), cost(AUDIT, folder, runs=3, exits=(1,))
    ratio = ours.seconds / git.seconds
    figure = f"{ours.seconds:.2f} s, {ratio:.1f} times git's stream ({git.seconds:.2f} s)"
    report(what, figure, "at most 4 times", ratio <= 4)
    figure = f"{ours.megabytes:.0f} MB, against git's {git.megabytes:.0f} MB"
    report(f"{what}, memory", figure, "under 300 MB", ours.megabytes < 300)
    return ours, ratio


def against_kingfisher(what, folder, ours):
    rule = folder.with_name("rule.yml")
    rule.write_text(ONE_RULE)
    offline = ["--no-validate", "--no-update-check"]
    scan = [KINGFISHER, "scan", ".", *offline, "--load-builtins=false", "--rules-path", rule]
    # 200 is its exit code for "found something".
    peer = cost(scan, folder, runs=3, exits=(200,))
    figure = f"{ours.seconds:.2f} s, against {peer.seconds:.2f} s and {peer.megabytes:.0f} MB"
    report(f"{what}, kingfisher with one rule", figure, "quicker", ours.seconds < peer.seconds)


def main(scratch):
    if not KINGFISHER.exists():
        sys.exit("kingfisher is missing: pip install -c constraints.txt -e '.[bench]'")
    project = generated(scratch, "project", 20_000)
    ours, _ = against_git("20,000 commits", project, 1_000)
    against_kingfisher("20,000 commits", project, ours)
    for shape in ("appended", "prepended"):
        _, small = against_git(f"2,500 records {shape}", generated(scratch, shape, 2_500), 1_500)
        _, large = against_git(f"5,000 records {shape}", generated(scratch, shape, 5_000), 3_000)
        figure = f"{large:.1f} times git's stream, after {small:.1f} times"
        report(f"twice the records {shape}", figure, "no higher", large <= small)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary).absolute())
