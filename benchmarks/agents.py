"""What a session's start, the hook at a read, a file for each record or a long history costs."""

import json
import os
import resource
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus import MEMORY, TODAY, memory_files, one_file_each
from benchmarks.measure import ONRECORD, cost, report
from tests.support.github_world import GitHubWorld
from tests.support.samples import handoff, record

GIT = ["git", "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
PYTHON = [sys.executable, "-c", "pass"]
STARTS = 5


def commit(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    for step in ("init --quiet", "add --all", "commit --quiet --no-gpg-sign --message=Records"):
        subprocess.run([*GIT, "-c", "gc.auto=0", *step.split()], cwd=root, check=True)
    return root


def cpu_seconds(command, folder, given=""):
    """Run a command. Give its CPU time, which a busy machine disturbs least, and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(list(map(str, command)), cwd=folder, input=given, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output


def quickest(runs, *cases):
    """Time the cases in turn, and give each one's best."""
    rounds = [[cpu_seconds(*case)[0] for case in cases] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def against_python(what, seconds, python, most):
    figure = f"{seconds:.3f} s, {seconds / python:.1f} times `python -c pass` ({python:.3f} s)"
    report(what, figure, f"at most {most} times", seconds <= most * python)


def answering_forge(scratch):
    root = commit(scratch / "start", memory_files(100))
    with closing(GitHubWorld(scratch / "forge")) as github, ExitStack() as loads:
        repo = github.create_repo(files={})
        for number in range(3):
            repo.open_issue(f"Handoff {number}", handoff()).comment("Refunds work now.")
        forge = [f"ONRECORD_FORGE_URL={github.forge_url}", f"ONRECORD_TOKEN={github.writer.token}"]
        prime = ["env", *forge, ONRECORD, "prime", f"--repo={repo.full_name}"]
        python, seconds = quickest(5, (PYTHON, root), (prime, root))
        figure = f"{seconds:.2f} s, {seconds / python:.0f} times `python -c pass` ({python:.3f} s)"
        report("prime, with a forge", figure, "at most 0.4 s", seconds <= 0.4)

        for _ in range(2 * os.cpu_count()):
            spinning = loads.enter_context(
                subprocess.Popen([sys.executable, "-c", "while 1: pass"])
            )
            loads.callback(spinning.kill)
        kept = 0
        for _ in range(STARTS):
            # Each start is a first one, which has no earlier answer to fall back on.
            for answer in root.glob(".git/onrecord-handoffs-*"):
                answer.unlink()
            kept += cpu_seconds(prime, root)[1].count("Refunds work now.") == 3
    figure = f"{kept} of {STARTS} starts had every handoff and comment"
    report("prime, two busy processes to a core", figure, "all", kept == STARTS)


def unconcerned_hook(scratch):
    root = commit(scratch / "hook", memory_files(10_000) | {"web/a.ts": ""})
    inputs = {
        "a read": ("Read", {"file_path": "web/a.ts"}),
        "a shell command that names a file": ("Bash", {"command": "sed -n 1,80p web/a.ts | wc"}),
        "a shell command that names none": ("Bash", {"command": "git status --short"}),
    }
    common = {"hook_event_name": "PreToolUse", "session_id": "benchmark"}
    events = (common | {"tool_name": tool, "tool_input": it} for tool, it in inputs.values())
    cases = [([ONRECORD, "hook"], root, json.dumps(event)) for event in events]
    assert not any(cpu_seconds(*case)[1] for case in cases)
    python, *times = quickest(15, (PYTHON, root), *cases)
    for what, seconds in zip(inputs, times, strict=True):
        against_python(f"the hook, {what}, no record concerned", seconds, python, 5)


def silent_forge(scratch):
    root = commit(scratch / "silent", memory_files(1_000))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"ONRECORD_FORGE_URL=http://127.0.0.1:{listener.getsockname()[1]}"
        command = ["env", url, "ONRECORD_TOKEN=unused", ONRECORD, "prime", "--repo=acme/app"]
        seconds = cost(command, root, runs=2).seconds
    report("prime, a forge that never answers", f"{seconds:.1f} s", "within 5 s", seconds <= 5)


def many_files(scratch):
    check = [ONRECORD, "check", "--today", TODAY]
    shared = commit(scratch / "shared", memory_files(10_000, files=1))
    one, many = quickest(
        3, (check, shared), (check, commit(scratch / "own", one_file_each(10_000)))
    )
    figure = f"{many:.2f} s, {many / one:.2f} times one file ({one:.2f} s)"
    report("check, 10,000 records in 10,000 files", figure, "at most 2 times", many <= 2 * one)


def long_history(scratch):
    [(name, others)] = memory_files(2_000, files=1).items()
    usual = others.split(" · ")[2]
    for day in range(50):
        used = ", ".join(f"2025-{1 + n // 25:02}-{1 + n % 25:02}" for n in range(day + 1))
        root = commit(scratch / "history", {name: f"{others}\n{record('X-1', reinforced=used)}"})
    once, often = quickest(3, *(([ONRECORD, "show", id], root) for id in (usual, "X-1")))
    figure = (
        f"{often:.2f} s, {often / once:.1f} times a record that one commit touched ({once:.2f} s)"
    )
    print(f"     show, a record that 50 commits touched, among 2,000: {figure}")


def large_dispute(scratch):
    sides = [f"D-{n}" for n in range(1, 1_001)]
    question = record("Q-1", kind="open-question", disputes=", ".join(sides))
    text = "".join(record(side, scope=f"path src/{side}/") for side in sides) + question
    root = commit(scratch / "dispute", {f"{MEMORY}/a.md": text})
    whole, narrowed = quickest(
        3, ([ONRECORD, "index"], root), ([ONRECORD, "index", "--path=x"], root)
    )
    figure = f"{narrowed:.2f} s, {narrowed / whole:.1f} times the whole index ({whole:.2f} s)"
    print(f"     index --path, a dispute of 1,000: {figure}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for measure in (
            answering_forge,
            unconcerned_hook,
            silent_forge,
            many_files,
            long_history,
            large_dispute,
        ):
            measure(Path(folder))
