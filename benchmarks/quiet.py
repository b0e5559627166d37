"""Measure false alarms and misses of drift on real code.

    python -m benchmarks.quiet releases OLD_FOLDER NEW_FOLDER
    python -m benchmarks.quiet format FOLDER COMMAND...

`releases` cites every Python function of the old folder, and judges the states by Python's own
`ast`. `format` runs the command in a copy of the folder, and cites every file and declaration.
"""

import ast
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import report
from bot.contract.pins import Pin
from bot.drift.files import Files, Texts, extension
from bot.drift.languages import LANGUAGES
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Versions, pin_state
from bot.git.objects import blob_id

SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Folders:
    def __init__(self, old, new):
        self.contents = {}
        self.old, self.new = self._files(Path(old)), self._files(Path(new))
        self.texts = Texts(lambda blobs: {blob: self.contents[blob] for blob in blobs}, 5_000)

    def _files(self, folder):
        blobs = {}
        for path in folder.rglob("*"):
            if path.is_file() and extension(path.name) in LANGUAGES:
                blob = blobs[path.relative_to(folder).as_posix()] = blob_id(path.read_bytes())
                self.contents[blob] = path.read_bytes()
        return Files.of(blobs)

    def state(self, path, symbol=""):
        versions = Versions(self.old, self.old, self.new)
        return pin_state(Pin("path", path, symbol=symbol), versions, self.texts)

    def differs(self, path):
        return self.old.blob(path) != self.new.blob(path)


def functions(source):
    """Map each function's dotted name to the dumps of its definitions, without docstrings."""
    tree, found = ast.parse(source), {}
    for node in ast.walk(tree):
        if isinstance(node, SCOPES) and ast.get_docstring(node, clean=False) is not None:
            del node.body[0]

    def visit(node, prefix):
        for child in ast.iter_child_nodes(node):
            if isinstance(child, SCOPES[:2]):
                found.setdefault(prefix + child.name, []).append(ast.dump(child))
            visit(child, f"{prefix}{child.name}." if isinstance(child, SCOPES) else prefix)

    visit(tree, "")
    return found


def releases(old, new):
    folders, counts = Folders(old, new), Counter()

    def functions_in(files, path):
        return functions(folders.contents[files.blob(path)]) if files.blob(path) else {}

    for path in (path for path in folders.old.paths.all if path.endswith(".py")):
        later = functions_in(folders.new, path)
        for name, dumps in functions_in(folders.old, path).items():
            state = folders.state(path, name)
            after = later.get(name)
            if state.state == "moved":
                after = functions_in(folders.new, state.now.name).get(state.now.symbol)
            has_changed, is_flagged = dumps != after, state.state not in ("unchanged", "moved")
            counts.update(all=1, in_changed_file=folders.differs(path), changed=has_changed)
            if has_changed != is_flagged:
                counts["missed" if has_changed else "false"] += 1
                print(f"     {path}#{name} is {state.state} {state.reason}")
    print(
        f"     {counts['all']:,} functions, {counts['in_changed_file']:,} in a file that changed, "
        f"{counts['changed']:,} changed themselves"
    )
    share = counts["false"] / (counts["all"] - counts["changed"])
    report("changes missed", counts["missed"], "none", not counts["missed"])
    report("false alarms", f"{counts['false']} ({share:.2%})", "under 1%", share < 0.01)
    return not counts["missed"] and share < 0.01


def formatted(folder, *command):
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch) / "copy")
        subprocess.run(command, cwd=copy, check=True, stdout=subprocess.DEVNULL)
        folders = Folders(folder, copy)
    paths, cited, flagged, unparsed = list(filter(folders.differs, folders.old.paths.all)), 0, 0, 0
    for path in paths:
        try:
            symbols = folders.texts.outline(path, folders.old.blob(path)).by_name
        except Incomparable as error:
            unparsed += 1
            print(f"     {path} {error}, also before formatting")
            continue
        for symbol in ("", *symbols):
            cited += 1
            if (state := folders.state(path, symbol)).state != "unchanged":
                flagged += 1
                print(f"     {path}#{symbol} is {state.state} {state.reason}")
    figure = f"{flagged} of {cited:,} pins in {len(paths) - unparsed} reformatted files"
    report("flagged after formatting", figure, "none", cited and not flagged)
    return cited and not flagged


if __name__ == "__main__":
    measure = {"releases": releases, "format": formatted}[sys.argv[1]]
    sys.exit(0 if measure(*sys.argv[2:]) else 1)
