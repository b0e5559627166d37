"""Count the pins that a formatter makes drift.

    python -m benchmarks.quiet FOLDER COMMAND...

It runs the command in a copy of the folder, and cites every file and declaration.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import report
from bot.contract.pins import Pin
from bot.drift.files import Files, Texts, extension
from bot.drift.languages import LANGUAGES
from bot.drift.outline import Incomparable
from bot.drift.pin_states import Step, look_at, pin_state
from bot.git.objects import blob_id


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
        return Files(blobs)

    def state(self, path, symbol=""):
        pin, step = Pin("path", path, symbol=symbol), Step(self.old, self.new, self.texts)
        return pin_state(pin, look_at(pin, self.old, self.texts), self.new, self.texts, step)

    def differs(self, path):
        return self.old.blob(path) != self.new.blob(path)


def formatted(folder, *command):
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch) / "copy")
        subprocess.run(command, cwd=copy, check=True, stdout=subprocess.DEVNULL)
        folders = Folders(folder, copy)
    paths, cited, flagged, unparsed = list(filter(folders.differs, folders.old.paths)), 0, 0, 0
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
    sys.exit(0 if formatted(*sys.argv[1:]) else 1)
