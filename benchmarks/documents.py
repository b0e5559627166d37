"""What documents cost and, in the clones that you name, how often they are spoken of."""

import argparse
import random
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import histories
from benchmarks.agents import cpu_seconds, quickest
from benchmarks.corpus import memory_files
from benchmarks.measure import ONRECORD, cost, report
from benchmarks.search import SEARCH, warm
from bot.cache import Cache
from bot.contract.memory import Memory
from bot.freeform.mentions import exists
from bot.repository.checkout import Checkout
from bot.repository.clone import WORK_TREE
from bot.repository.documents import Documents

DRIFT, LOG = [ONRECORD, "drift"], ["git", "log", "--name-status", "--format=%H"]
REPLAYED = 200


def history(documents, commits):
    """Each commit edits five of 2,000 files, and one in 25 also moves or removes one."""
    chance = random.Random(1)
    code = [f"services/s{n % 40}/part{n}.py" for n in range(2_000)]
    prose = [
        line for text in memory_files(500).values() for line in text.split("\n") if line[-1:] == "."
    ]
    written_at = [number * commits // documents for number in range(documents)]
    yield {path: f"name = {path!r}\n" for path in code}
    for commit in range(commits):
        change = {path: f"name = {path!r}\nedit = {commit}\n" for path in chance.sample(code, 5)}
        for number in (n for n, at in enumerate(written_at, 1) if at == commit):
            lines = (
                f"{' '.join(chance.sample(prose, 3))} See `{it}`." for it in chance.sample(code, 15)
            )
            text = "\n\n".join([f"# {number}. {chance.choice(prose)}", "Status: Accepted", *lines])
            change[f"docs/adr/{number:04}-choice.md"] = text
        if commit % 25 == 0:
            old = code.pop(chance.randrange(len(code)))
            change |= {old: None} | ({f"lib/{old}": f"name = {old!r}\n"} if commit % 50 else {})
        yield change


def generated(folder, documents, commits):
    histories.write(folder, history(documents, commits))
    subprocess.run(["git", "-C", folder, "reset", "--quiet", "--hard"], check=True)
    return folder


def time_drift(root, what):
    drift, log = quickest(2, (DRIFT, root), (LOG, root))
    megabytes = cost(DRIFT, root, runs=1).megabytes
    figure = f"{drift:.2f} s, {drift / log:.1f} times `git log` ({log:.2f} s), {megabytes:.0f} MB"
    report(f"drift, {what}", figure, "3 times, 300 MB", drift <= 3 * log and megabytes < 300)


def missing_paths(documents):
    """List what a linter with no history reports: each absent link, or path with a folder."""
    files = documents.reader.listing(WORK_TREE)
    return {
        (file.path, it.line, it.written)
        for file in documents.files.values()
        for it in file.mentions
        if it.is_link or ("/" in it.written and "." in it.written.rpartition("/")[2])
        if not exists(it, file.path, files)
    }


def replay(checkout):
    """Tell for each of the last commits whether it would have got `document-outdated`."""
    reader, kept = checkout.reader(may_fetch=False), Cache(2**26)
    commits = reader.git.lines("rev-list", "--first-parent", f"-{REPLAYED + 1}", "HEAD")
    removing = reader.git.lines(
        *("log", "--first-parent", "-m", "--no-renames", "--diff-filter=D", "--format=%H", "-s"),
        f"{commits[-1]}..HEAD",
    )
    for commit in commits[:-1]:
        documents = Documents(reader, commit, checkout.config, Memory(), kept)
        parent = f"{commit}^"
        yield commit in removing and bool(documents.outdated_since(parent, parent).found)


def survey(roots, is_listing):
    warned = []
    for root in roots:
        documents = Documents.of(Checkout(root), Memory())
        found, missing = documents.gone().found, missing_paths(documents)
        warned += (own := list(replay(Checkout(root))))
        print(
            f"     {root.name}: {len(documents.sorts)} documents, {len(found)} paths gone, "
            f"{len(missing)} missing, {sum(own)} of {len(own)} commits warned"
        )
        for it in found if is_listing else ():
            print(f"gone\t{root.name}\t{it.sort}\t{it.file}:{it.line}\t{it.path}\t{it.quote}")
        for file, line, path in sorted(missing) if is_listing else ():
            print(f"missing\t{root.name}\t{documents.sorts[file]}\t{file}:{line}\t{path}")
    figure = f"{sum(warned)} of {len(warned):,}"
    report("commits warned", figure, "under 1 in 20", 20 * sum(warned) < len(warned))


def main(scratch):
    time_drift(generated(scratch / "history", 300, 2_500), "300 documents and 2,500 commits")
    many = generated(scratch / "many", 1_000, 10)
    print(f"     search, 1,000 documents, cold: {cpu_seconds(SEARCH, many)[0]:.1f} s")
    warm(many, "1,000 documents")
    megabytes = cost(SEARCH, many, runs=1).megabytes
    report("search, 1,000 documents, warm", f"{megabytes:.0f} MB", "under 100 MB", megabytes < 100)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path)
    parser.add_argument("--list", action="store_true", help="print each finding, to be labelled")
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        if given.clones:
            survey([clone.resolve() for clone in given.clones], given.list)
        else:
            main(Path(folder))
