"""How `import` and `coverage` grow with the number of entries, in each shape."""

import shutil
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import ONRECORD, cost, report

FEW = 400
TEXT = "Queue {n} holds the jobs of service {n}, since they piled up. See [the notes](notes.txt)."
ENTRIES = {
    "decision": "# Use queue {n}\n\nDate: {day}\n\n## Status\n\nAccepted\n\n## Context\n\n" + TEXT,
    "log": "## D-{n}: Use queue {n}\n- Date: {day}\n- Supersedes: D-{previous}\n\n" + TEXT + "\n",
    "groups": "## Decision\n\n* [{day} 10:00] Use queue {n}.\n\n## Rationale\n\n" + TEXT + "\n",
    "table": "| D-{n} | {day} | Use queue {n} | " + TEXT + " |",
}


def write_sources(folder, shape, count):
    days = (date(2010, 1, 1) + timedelta(n) for n in range(count))
    entries = [ENTRIES[shape].format(n=n, previous=n - 1, day=on) for n, on in enumerate(days, 1)]
    (folder / "old").mkdir(parents=True)
    if shape == "decision":
        for number, entry in enumerate(entries, 1):
            (folder / f"old/{number:05}-queue.md").write_text(entry)
    else:
        header = ["| ID | Date | Decision | Why |\n|-|-|-|-|"] * (shape == "table")
        (folder / "old/log.md").write_text("\n".join(["# Decisions\n", *header, *entries]))


def seconds(folder, shape, count):
    write_sources(folder, shape, count)
    command = [ONRECORD, "import", "old", "--status=current"]
    preview = cost(command, folder, runs=2).seconds
    cost([*command, "--apply"], folder, runs=1)
    written = sum(file.read_text().count("- source_file:") for file in folder.rglob("*.md"))
    assert written == count, f"{written} of {count} entries were imported"
    coverage = cost([ONRECORD, "coverage"], folder, runs=2).seconds
    shutil.rmtree(folder)
    return {"import": preview, "coverage": coverage}


def main(folder):
    for shape in ENTRIES:
        few, many = (seconds(folder / shape, shape, count) for count in (FEW, 10 * FEW))
        for command, time in many.items():
            ratio = time / few[command]
            figure = f"{time:.2f} s, {ratio:.1f} times {FEW} entries ({few[command]:.2f} s)"
            report(f"{command}, {10 * FEW:,} entries, {shape}", figure, "at most 12", ratio <= 12)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(temporary))
