"""Generated git histories, for the audit. `python -m benchmarks.histories SHAPE FOLDER SIZE`"""

import gzip
import random
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

from benchmarks.corpus import MEMORY, memory_files
from tests.support.samples import record

_WORDS = ("order", "invoice", "queue", "cache", "user", "limit", "retry", "batch", "row", "token")


def project(commits):
    """A source tree in which each commit edits two files, and each tenth adds a record instead."""
    chance = random.Random(1)

    def function():
        a, b, c = chance.sample(_WORDS, 3)
        number = chance.randrange(10**6)
        body = f"    # Keeps the {a} within its {b}.\n    return {c} % {number}\n"
        return f"def {a}_{b}_{number}({c}):\n{body}\n\n"

    sources = {
        f"src/part{part}/unit{unit}/module{module}.py": [function() for _ in range(25)]
        for part in range(10)
        for unit in range(8)
        for module in range(10)
    }
    memory = {path: _sections(text) for path, text in memory_files(commits // 10).items()}
    additions = sorted((n, path) for path in memory for n in range(2, len(memory[path]) + 1))
    yield {path: "".join(functions) for path, functions in sources.items()}
    paths = list(sources)
    for number in range(1, commits):
        if number % 10 == 0 and additions:
            count, path = additions.pop(0)
            yield {path: "".join(memory[path][:count])}
            continue
        start = chance.randrange(len(paths) // 10) * 10
        edited = chance.sample(paths[start : start + 10], 2)
        for path in edited:
            sources[path][chance.randrange(25)] = function()
        yield {path: "".join(sources[path]) for path in edited}


def growing(commits, *, newest_first=False):
    """One memory file that gains a record in each commit. Each tenth also marks an older one."""
    chance = random.Random(1)
    [text] = memory_files(commits, files=1).values()
    title, *records = (section.encode() for section in _sections(text))
    for count in range(1, commits + 1):
        if count % 10 == 0:
            old = chance.randrange(count - 1)
            records[old] = records[old].replace(b" current\n", b" superseded\n", 1)
        present = records[count - 1 :: -1] if newest_first else records[:count]
        yield {f"{MEMORY}/log.md": b"".join([title, *present])}


def changelog(commits):
    """A changelog that gains a release in each commit. "Refactoring" holds the word "fact"."""
    notes = "".join(f"- Tidy the {word} module.\n" for word in _WORDS) * 5
    releases = [f"## 2024-03-04 - Refactoring - 1.{n}\n\n{notes}\n" for n in range(commits)]
    for count in range(1, commits + 1):
        yield {"NEWS.txt": "".join(releases[count - 1 :: -1])}


def extended(paragraphs):
    """A private record, which is then published with a sentence added to each paragraph."""
    for visibility, more in (("private", ""), ("public", " This was added.")):
        statement = "\n\n".join(f"Paragraph {n} of the claim.{more}" for n in range(paragraphs))
        yield {f"{MEMORY}/log.md": record("D-1", statement, visibility=visibility)}


def large_files(mebibytes):
    """A binary, a compressed table and a jar, each larger than the audit may hold at once."""
    jar = BytesIO()
    with zipfile.ZipFile(jar, "w") as archive:
        for number in range(50_000):
            archive.writestr(f"{number}.class", "code")
    yield {
        "model.bin": random.Random(1).randbytes(2**20) * mebibytes,
        "rows.csv.gz": gzip.compress(b"1,2,3,4\n" * 2**17 * mebibytes, 1),
        "app.jar": jar.getvalue(),
    }


def _sections(text):
    first, *rest = text.split("\n## ")
    return [f"{first}\n", *(f"## {section}\n" for section in rest)]


def write(folder, changes):
    """Packed as a clone would be."""
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    git = ["git", "-C", folder]
    with subprocess.Popen([*git, "fast-import", "--quiet"], stdin=subprocess.PIPE) as importer:
        for number, files in enumerate(changes):
            when = 1_700_000_000 + 60 * number
            stream = [b"commit refs/heads/main\ncommitter A <a@example.com> %d +0000\n" % when]
            stream.append(_data(f"Change {number}"))
            for path, content in files.items():
                if content is None:
                    stream.append(b"D %s\n" % path.encode())
                else:
                    stream += b"M 100644 inline %s\n" % path.encode(), _data(content)
            importer.stdin.writelines(stream)
    assert importer.returncode == 0
    is_one_file = len(files) == 1 and "log.md" in path
    # fast-import has already stored each version of a lone file as a change to the one before.
    subprocess.run([*git, "repack", "-adq", *([] if is_one_file else ["-f"])], check=True)


def _data(content):
    content = content if isinstance(content, bytes) else content.encode()
    return b"data %d\n%s\n" % (len(content), content)


SHAPES = {
    "project": project,
    "appended": growing,
    "prepended": lambda commits: growing(commits, newest_first=True),
    "changelog": changelog,
    "extended": extended,
    "large": large_files,
}

if __name__ == "__main__":
    write(Path(sys.argv[2]), SHAPES[sys.argv[1]](int(sys.argv[3])))
