"""Measure drift's speed, its misses and its false alarms.

    python -m benchmarks.drift [CLONE...]

In a copy of each clone, 3,000 records cite Python or Go functions as they were at 60 commits along
its history. With no clone, only the generated cases run.
"""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import ONRECORD, cost, report
from benchmarks.oracles import ORACLES
from bot.contract.fingerprints import Fingerprint
from bot.contract.pins import Pin
from bot.drift.files import Files, Texts, extension
from bot.drift.pin_states import Step, look_at, pin_state
from bot.git.objects import blob_id
from bot.repository.checkout import Checkout

RECORDS, COMMITS = 3_000, 60
MEMORY = ".oss-oo/memory"


def git(folder, *arguments):
    identity = ("-c", "user.name=mira", "-c", "user.email=mira@example.com")
    return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True)


def commit(folder, files):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    git(folder, "add", "--all", "--force")
    git(folder, "commit", "--quiet", "--message=A change")


def record(number, pin, seen):
    return (
        f"## 2026-11-03 · fact · F-{number} · current\n- author: mira (human)\n"
        f"- sources: {pin}\n- scope: path {pin.name}\n- evidence_date: 2026-11-02\n"
        "- visibility: private\n- uncertainty: none\n"
        f"- fingerprint: {Fingerprint.of({pin: seen})}\n\n"
        f"Claim {number} holds.\n\n"
    )


class History:
    def __init__(self, folder):
        self.folder, self.reader = folder, Checkout(Path(folder)).reader()
        self._read = cache(self._functions_in)
        self.tip = self.functions_at("HEAD")

    def _functions_in(self, kind, blob):
        # Python 2 is no longer parsed by `ast`.
        with suppress(SyntaxError, UnicodeDecodeError):
            return ORACLES[kind](self.reader.texts.data(blob))
        return {}

    def functions_at(self, commit):
        blobs = {
            p: b for p, b in self.reader.listing(commit).blobs.items() if extension(p) in ORACLES
        }
        self.reader.texts.load(blobs.values())
        return {
            Pin("path", path, symbol=name): code
            for path, blob in blobs.items()
            for name, code in self._read(extension(path), blob).items()
        }

    def write_records(self):
        """Return each record's pin, its code, and the other places that had that code already."""
        commits = git(self.folder, "rev-list", "--first-parent", "HEAD").split()
        chance, cited, files = random.Random(1), {}, {}
        for at in commits[:: len(commits) // COMMITS][:COMMITS]:
            functions, text = self.functions_at(at), ""
            chosen = chance.sample(list(functions), min(len(functions), RECORDS // COMMITS))
            for pin in sorted(chosen, key=str):
                twins = {
                    p.name.rpartition("/")[2] for p, it in functions.items() if it == functions[pin]
                }
                cited[f"F-{len(cited)}"] = (
                    pin,
                    functions[pin],
                    twins - {pin.name.rpartition("/")[2]},
                )
                seen = look_at(pin, self.reader.listing(at), self.reader.texts)
                text += record(len(cited) - 1, pin, seen)
            files[f"{MEMORY}/{at[:12]}.md"] = text
        commit(self.folder, files)
        return cited

    def judge(self, cited, listed):
        states, counts = {each["id"]: each["pins"][0] for each in listed}, Counter()
        by_place = {str(pin): code for pin, code in self.tip.items()}
        for id, (pin, code, twins) in cited.items():
            found = states.get(id, {"state": "unchanged", "now": None})
            state, place = found["state"], found["now"] or str(pin)
            counts[state] += 1
            is_same = by_place.get(place) == code
            if state == "gone":
                copies = (p for p, it in self.tip.items() if it == code and p.symbol == pin.symbol)
                is_same = any(p.name.rpartition("/")[2] not in twins for p in copies)
            if state != "unknown" and is_same != (state in ("unchanged", "moved")):
                counts["false" if is_same else "missed"] += 1
                print(f"     {id} {pin} is {state} {found['now'] or ''}")
            counts["same"] += is_same
        return counts


def hook_ratio(folder, path):
    """Time the hook right after each edit of a cited file."""
    event = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "cwd": folder}
    given = json.dumps(event | {"tool_input": {"file_path": path}}).encode()

    def seconds(*command):
        with Path(folder, path).open("a") as file:
            file.write("\n")
        started = time.perf_counter()
        subprocess.run(command, input=given, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started

    assert b"F-" in subprocess.check_output([ONRECORD, "hook"], input=given)
    pairs = [(seconds(ONRECORD, "hook"), seconds(sys.executable, "-c", "pass")) for _ in range(7)]
    return min(hook for hook, _ in pairs) / min(bare for _, bare in pairs)


def on_a_history(clone):
    with TemporaryDirectory() as scratch:
        git(".", "clone", "--quiet", clone, scratch)
        history = History(scratch)
        cited = history.write_records()
        check = cost([ONRECORD, "check"], scratch, runs=2)
        drift = cost([ONRECORD, "drift"], scratch, runs=2)
        output = subprocess.check_output([ONRECORD, "drift", "--format=json"], cwd=scratch)
        counts = history.judge(cited, json.loads(output)["records"])
        paths = Counter(pin.name for pin, *_ in cited.values() if Path(scratch, pin.name).exists())
        hook = hook_ratio(scratch, paths.most_common(1)[0][0])
    print(f"     {Path(clone).name}: {len(cited):,} records, {dict(counts)}")
    ratio, share = drift.seconds / check.seconds, counts["false"] / counts["same"]
    figure = f"{drift.seconds:.1f} s, {ratio:.1f} times check, {drift.megabytes:.0f} MB"
    report("drift, cold", figure, "at most 3", ratio <= 3)
    report("the hook after an edit", f"{hook:.0f} times `python -c pass`", "at most 25", hook <= 25)
    report("changes missed", counts["missed"], "none", not counts["missed"])
    report("false alarms", f"{counts['false']} ({share:.2%})", "under 1%", share < 0.01)


def package_move(count):
    """Time `check --base` on a change that moves a package and edits an import in each file."""
    source = "import old\n\n\ndef step(items):\n    return items[:{}]\n"
    code = {f"old/part_{n % 10}/module_{n}.py": source.format(n) for n in range(count)}
    files = Files({path: blob_id(text.encode()) for path, text in code.items()})
    contents = {blob_id(text.encode()): text.encode() for text in code.values()}
    texts, pins = Texts(lambda _: contents, 0), [Pin("path", it, symbol="step") for it in code]
    memory = "".join(record(n, pin, look_at(pin, files, texts)) for n, pin in enumerate(pins))
    with TemporaryDirectory() as scratch:
        git(scratch, "init", "--quiet", "--initial-branch=main")
        commit(scratch, code | {f"{MEMORY}/records.md": memory})
        git(scratch, "rm", "--quiet", "-r", "old")
        commit(
            scratch, {p.replace("old", "new"): it.replace("old", "new") for p, it in code.items()}
        )
        return cost([ONRECORD, "check", "--base=HEAD^"], scratch, runs=2).seconds


def one_pin(pin, text):
    """Time hashing a pin, and comparing it after an edit at the top of its file."""
    versions = text.encode(), b"// Edited.\n" + text.encode()
    old, new = (Files({pin.name: blob_id(data)}) for data in versions)
    texts, started = Texts(lambda _: {blob_id(it): it for it in versions}, 0), time.process_time()
    state = pin_state(pin, look_at(pin, old, texts), new, texts, Step(old, new, texts))
    assert state.state == "unchanged", state
    return time.process_time() - started


def repetitive_sql(count):
    text = "".join(f"INSERT INTO t\nVALUES ({n % 7});\n" for n in range(count))
    return one_pin(Pin("path", "a.sql", lines=(count, count)), f"BEGIN;\n{text}COMMIT;\n")


def many_names(count):
    text = "var " + ",\n".join(f"name{n} = {n}" for n in range(count))
    return one_pin(Pin("path", "a.js", symbol="name7"), text)


def main():
    for clone in sys.argv[1:]:
        on_a_history(clone)
    many_names(10)
    for work, count in ((package_move, 200), (repetitive_sql, 3_000), (many_names, 2_000)):
        ratio = work(count * 10) / work(count)
        name = f"{work.__name__.replace('_', ' ')}, ten times the size"
        report(name, f"{ratio:.1f} times as long", "at most 12", ratio <= 12)


if __name__ == "__main__":
    main()
