"""Timing a whole process, and printing a figure beside its baseline."""

import compileall
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ONRECORD = str(Path(sys.executable).with_name("onrecord"))

# An installed copy has bytecode. A checkout has none where writing it is switched off.
compileall.compile_dir(Path(__file__).parents[1] / "bot", quiet=1)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def cost(command, folder, *, runs=5, exits=(0,)):
    """The quickest of the runs, which is the one least disturbed, and the largest peak memory."""
    costs = [_once(command, folder, exits) for _ in range(runs)]
    return Cost(min(each.seconds for each in costs), max(each.megabytes for each in costs))


def _once(command, folder, exits):
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), cwd=folder, **quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode in exits, f"{command} exited with {process.returncode}"
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def report(what, figure, target, is_met):
    print(f"{'ok  ' if is_met else 'MISS'} {what}: {figure} (target: {target})", flush=True)
