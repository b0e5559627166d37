"""How often search finds the right record, beside plain FTS5 with the Porter stemmer.

    python -m benchmarks.recall REPOSITORY... [--locomo locomo10.zip]

A commit that cites an ADR and does not touch it is a task. Its words are its subject without the
ADR's number, and its paths are the files that it changed. Each ADR at HEAD is one record, whose
scope is the paths that it names. LoCoMo (Maharana and others, 2024) has one-sentence facts, and
questions that its authors labelled with the turns of the dialogue that answer them.
"""

import argparse
import json
import re
import sqlite3
import subprocess
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import report
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.values import Scope
from bot.search.ranking import Task, rank
from bot.search.records import entry_of, index_of

ADR_FILE = re.compile(
    r"(?:^|/)\.?(?:adrs?|agdr|decisions|architecture)/(?:[a-z]+-)?(\d{1,4})(?!-\d\d-)\b[^/]*\.md$",
    re.I,
)
ADR_NUMBER = re.compile(r"\b(?:adr|agdr)s?[-_ #]?(\d{1,4})\b", re.I)
PATH = re.compile(r"[\w.@-]+(?:/[\w.@-]+)+")
CHATTER = Path(__file__).with_name("chatter.txt").read_text(encoding="utf-8").splitlines()


@dataclass
class Labelled:
    words: str
    paths: list[str]
    right: set[str]


def git(repository, *arguments):
    command = ["git", "-C", repository, "-c", "core.quotePath=false", *arguments]
    return subprocess.check_output(command, text=True, errors="replace")


def as_record(number, statement, title=None, paths=()):
    record = Record(f"R-{number}", f"r{number}", "decision", "current", statement, "", 1, 1)
    record.descriptor, record.scope = title, tuple(Scope("path", path) for path in paths)
    return record


def decisions(repository):
    rows = [row.split(maxsplit=3) for row in git(repository, "ls-tree", "-rt", "HEAD").splitlines()]
    tracked = {path for *_, path in rows}
    files = {path: blob for *_, blob, path in rows if ADR_FILE.search(path)}
    for position, (path, blob) in enumerate(files.items()):
        text, number = git(repository, "cat-file", "blob", blob), int(ADR_FILE.search(path)[1])
        heading = re.search(r"^(?:# |title:) *(.+)", text, re.MULTILINE)
        named = sorted(tracked.intersection(word.rstrip(".") for word in PATH.findall(text)))
        # An addendum has its ADR's number, and is as right an answer.
        yield as_record(f"{number}-{position}", text, heading[1] if heading else path, named)


def commits(repository, ids):
    log = git(
        repository, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%B%x00"
    )
    parts = log.split("\0")[1:]
    for message, names in zip(parts[::2], parts[1::2], strict=True):
        paths = names.strip().splitlines()
        touched = {int(found[1]) for found in map(ADR_FILE.search, paths) if found}
        cited = {int(number) for number in ADR_NUMBER.findall(message)}
        right = {id for id in ids if int(id.split("-")[1]) in cited}
        if right and not cited & touched:
            yield Labelled(ADR_NUMBER.sub(" ", message.partition("\n")[0]), paths, right)


def conversations(archive):
    with zipfile.ZipFile(archive) as files:
        talks = [json.loads(files.read(n)) for n in files.namelist() if n.endswith(".json")]
    for talk in talks:
        sessions = [value for key, value in talk.items() if key.endswith("_observation")]
        facts = [fact for session in sessions for facts in session.values() for fact in facts]
        turns = {f"R-{n}": set(re.findall(r"D\d+:\d+", str(f[1]))) for n, f in enumerate(facts)}
        # The fifth category has no answer.
        tasks = (
            Labelled(q["question"], [], {id for id in turns if turns[id] & set(q["evidence"])})
            for q in talk["qa"]
            if q["category"] != 5
        )
        yield [as_record(n, fact[0]) for n, fact in enumerate(facts)], [t for t in tasks if t.right]


def plain_fts5(records):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE plain USING fts5 (id UNINDEXED, text, tokenize = porter)")
    db.executemany("INSERT INTO plain VALUES (?, ?)", ((r.id, r.statement) for r in records))

    def first_five(words):
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", words)) or '""'
        found = db.execute("SELECT id FROM plain(?) ORDER BY rank LIMIT 5", [query])
        return {id for (id,) in found}

    return first_five


def measured(records, tasks):
    """Count the tasks for which each method has a right record among its first five."""
    counts, plain, memory = Counter(tasks=len(tasks)), plain_fts5(records), Memory()
    with index_of(entry_of(memory, record) for record in records) as index:
        for task in tasks:
            counts["plain"] += bool(task.right & plain(task.words))
            for name, paths in (("words", ()), ("files", task.paths)):
                found = rank(index, Task(task.words, paths), 5).matches
                counts[name] += any(each.id in task.right for each in found)
            told = rank(index, Task(task.words, is_prompt=True), 3, only_close=True).matches
            counts["spoke"] += bool(told)
            counts["told"] += any(each.id in task.right for each in told)
        for prompt in CHATTER:
            counts["prompts"] += 1
            counts["silent"] += not rank(
                index, Task(prompt, is_prompt=True), 3, only_close=True
            ).matches
    return counts


def shares(counts):
    return {name: 100 * count / max(counts["tasks"], 1) for name, count in counts.items()}


def described(counts):
    return (
        "{n} tasks: plain FTS5 {plain:.1f}%, words {words:.1f}%, with the files {files:.1f}%; "
        "the prompt hook spoke for {spoke:.0f}%, and named the right one for {told:.0f}%"
    ).format_map(Counter(shares(counts), n=counts["tasks"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="*")
    parser.add_argument("--locomo")
    given = parser.parse_args()
    total = Counter()
    for repository in given.repositories:
        records = list(decisions(repository))
        counts = measured(records, list(commits(repository, {record.id for record in records})))
        print(f"     {repository}, {len(records)} ADRs, {described(counts)}")
        total.update(counts)
    if total["tasks"]:
        print(f"     In all, {described(total)}")
        share = shares(total)
        for name, what, points in (("words", "the subject", 3), ("files", "with the files", 6)):
            gain = share[name] - share["plain"]
            report(
                f"first five, {what}",
                f"{gain:+.1f} points",
                f"{points} over plain FTS5",
                gain >= points,
            )
        silent = total["silent"] / total["prompts"]
        report("prompts that concern no record", f"silent for {silent:.0%}", "90%", silent >= 0.9)
    if given.locomo:
        facts = Counter()
        for records, tasks in conversations(given.locomo):
            facts.update(measured(records, tasks))
        figure = "{words:.1f}%, plain FTS5 {plain:.1f}%".format_map(shares(facts))
        what = f"one-sentence records, {facts['tasks']:,} questions"
        report(what, figure, "no worse", facts["words"] >= facts["plain"])


if __name__ == "__main__":
    main()
