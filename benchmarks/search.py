"""What a search and the hook cost, beside Python's start and `check`."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.agents import PYTHON, against_python, commit, cpu_seconds, quickest
from benchmarks.corpus import memory_files, one_file_each
from benchmarks.measure import ONRECORD, cost, report
from bot.reading.search import INDEX_NAME
from tests.support.samples import record

TASK = "change how long the export job waits for the lock"
SEARCH, HOOK = [ONRECORD, "search", TASK], [ONRECORD, "hook"]


def edit_of(path):
    event = {"tool_name": "Edit", "tool_input": {"file_path": path}}
    return json.dumps({"hook_event_name": "PreToolUse", **event})


def cold(root):
    (root / ".git" / INDEX_NAME).unlink(missing_ok=True)
    seconds, output = cpu_seconds(SEARCH, root)
    assert "Nothing is close" not in output
    return seconds


def warm(root, memory):
    prompt = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": TASK})
    cases = {
        ("search", 10): (SEARCH, root),
        ("hook at a prompt", 10): (HOOK, root, prompt),
        ("hook for a file", 10): (HOOK, root, edit_of("services/billing/a.py")),
        ("hook for a file that no record concerns", 5): (HOOK, root, edit_of("web/a.ts")),
    }
    python, *times = quickest(7, (PYTHON, root), *cases.values())
    for (what, most), seconds in zip(cases, times, strict=True):
        against_python(f"{what}, {memory}", seconds, python, most)
    return python


def after_a_write(root, python):
    def by_command(number):
        fields = ["--author=mira (human)", "--kind=fact", "--file=.oss-oo/memory/billing.md"]
        fields.append("--format=json")
        cpu_seconds([ONRECORD, "add", f"--statement=Refunds wait {number} days.", *fields], root)

    def by_hand(number):
        with (root / ".oss-oo/memory/billing.md").open("a", encoding="utf-8") as file:
            file.write(f"\n{record(f'X-{number}')}")

    for how, write in (("with `add`", by_command), ("by hand", by_hand)):
        seconds = min(write(number) or cpu_seconds(SEARCH, root)[0] for number in range(3))
        against_python(f"search after a record is added {how}", seconds, python, 20)


def main(scratch):
    small, large = (commit(scratch / str(n), memory_files(n)) for n in (1_000, 10_000))
    few, many = (min(cold(root) for _ in range(3)) for root in (small, large))
    [check] = quickest(3, ([ONRECORD, "check"], large))
    figure = f"{many:.2f} s, {many / check:.2f} times `check` ({check:.2f} s)"
    report("search, 10,000 records, cold", figure, "at most 1.5 times", many <= 1.5 * check)
    figure = f"{many / few:.1f} times 1,000 records ({few:.2f} s)"
    report("search, ten times the records, cold", figure, "at most 12 times", many <= 12 * few)
    python = warm(large, "10,000 records")
    megabytes = cost(SEARCH, large, runs=1).megabytes
    report("search, 10,000 records, warm", f"{megabytes:.0f} MB", "under 100 MB", megabytes < 100)
    after_a_write(large, python)
    cites = record("X-9", "The export job waits long for the lock.", sources="export.py")
    commit(large, {".oss-oo/memory/cites.md": cites, "export.py": "WAIT = 5\n"})
    assert "X-9" in cpu_seconds([ONRECORD, "verify", "X-9"], large)[1]
    against_python("search whose result cites a file", quickest(5, (SEARCH, large))[0], python, 10)
    (large / "export.py").write_text("WAIT = 6\n")
    against_python("the same, once that has changed", quickest(3, (SEARCH, large))[0], python, 10)
    warm(commit(scratch / "files", one_file_each(1_000)), "1,000 records in 1,000 files")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
