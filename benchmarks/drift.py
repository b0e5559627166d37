"""Time `onrecord drift` beside a plain `check`, in a history of 20,000 commits.

python -m benchmarks.drift
"""

import json
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import ONRECORD, cost, report

COMMITS = 20_000
# In a file of code, how many functions and how many records there are. In a memory file, records.
FUNCTIONS, CITED, RECORDS = 20, 5, 50


def module(limits):
    return "".join(
        f'def step_{n}(items, retries={limit}):\n    """Run step {n}."""\n    done = []\n'
        f"    for item in items[:retries]:\n        done.append(item.run({n}))\n"
        "    return done\n\n\n"
        for n, limit in enumerate(limits)
    )


def record(number, paths):
    """Cite the files in turn, so that no two records share a version of one as their baseline."""
    step, path = number // len(paths), paths[number % len(paths)]
    return (
        f"## 2026-11-03 · fact · F-{number} · current\n- author: mira (human)\n"
        f"- sources: {path}#step_{step}\n- scope: path {path}\n"
        "- evidence_date: 2026-11-02\n- visibility: private\n- uncertainty: none\n\n"
        f"Step {number} is tried at most five times.\n\n"
    )


def build(folder, records):
    """Commit the records one at a time among edits, of which one in a hundred is to cited code."""
    chance = random.Random(1)
    paths = [f"src/part_{n // 20}/module_{n}.py" for n in range(records // CITED)]
    limits, memory, written = {path: [5] * FUNCTIONS for path in paths}, {}, 0
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    command = ["git", "-C", folder, "fast-import", "--quiet"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as importer:
        for number in range(COMMITS):
            if number == 0:
                files = {path: module(limits[path]) for path in paths}
            elif written < number * records // (COMMITS - 1):
                name = f".oss-oo/memory/topic_{written // RECORDS}.md"
                memory[name] = memory.get(name, "") + record(written, paths)
                files, written = {name: memory[name]}, written + 1
            else:
                path, is_cited = chance.choice(paths), chance.random() < 0.01
                limits[path][chance.randrange(*((CITED,) if is_cited else (CITED, FUNCTIONS)))] += 1
                files = {path: module(limits[path])}
            stream = [
                f"commit refs/heads/main\ncommitter m <m@example.com> {number} +0000\ndata 0\n"
            ]
            stream += [
                f"M 100644 inline {p}\ndata {len(t.encode())}\n{t}\n" for p, t in files.items()
            ]
            importer.stdin.write("".join(stream).encode())
    # An import leaves long chains of deltas, where a clone has the newest versions whole.
    subprocess.run(["git", "-C", folder, "repack", "-adfq"], check=True)
    subprocess.run(["git", "-C", folder, "reset", "--quiet", "--hard"], check=True)


def hook_ratio(folder):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "cwd": folder}
    given = json.dumps(event | {"tool_input": {"file_path": "src/part_0/module_0.py"}}).encode()

    def seconds(*command):
        started = time.perf_counter()
        subprocess.run(command, input=given, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    assert b"F-0" in subprocess.check_output([ONRECORD, "hook"], input=given)
    pairs = [(seconds(ONRECORD, "hook"), seconds(sys.executable, "-c", "pass")) for _ in range(10)]
    return min(hook for hook, _ in pairs) / min(bare for _, bare in pairs)


def measure(records, runs):
    with TemporaryDirectory() as scratch:
        build(scratch, records)
        checks, colds, warms = [], [], []
        for _ in range(runs):
            checks.append(cost([ONRECORD, "check"], scratch, runs=1))
            (Path(scratch) / ".git/onrecord-drift.json").unlink(missing_ok=True)
            colds.append(cost([ONRECORD, "drift"], scratch, runs=1))
            warms.append(cost([ONRECORD, "drift"], scratch, runs=1))
        hook = hook_ratio(scratch) if runs > 1 else None
        output = subprocess.check_output([ONRECORD, "drift", "--format=json"], cwd=scratch)
    drifted = len(json.loads(output)["records"])
    assert 0 < drifted < records
    if hook:
        report("the hook, warm", f"{hook:.1f} times `python -c pass`", "at most 15", hook <= 15)
    check, cold, warm = (min(each.seconds for each in costs) for costs in (checks, colds, warms))
    print(
        f"     {records:,} records, {drifted} drifted: check {check:.2f} s, "
        f"drift {cold:.2f} s cold and {warm:.2f} s warm"
    )
    return check, cold, warm, max(each.megabytes for each in colds)


def main():
    check, cold, warm, megabytes = measure(1_000, runs=3)
    report("drift, warm", f"{warm / check:.1f} times check", "at most 3", warm <= 3 * check)
    report("drift, cold", f"{cold / check:.1f} times check", "at most 10", cold <= 10 * check)
    report("drift's memory", f"{megabytes:.0f} MB", "under 300", megabytes < 300)
    _, more_cold, more_warm, _ = measure(10_000, runs=1)
    for name, ratio in (("cold", more_cold / cold), ("warm", more_warm / warm)):
        report(f"ten times the records, {name}", f"{ratio:.1f} times", "at most 12", ratio <= 12)


if __name__ == "__main__":
    main()
