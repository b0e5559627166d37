"""Find the tracked files outside the memory that must not go into a public repository."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bot.audit.files import in_file, text_in
from bot.audit.local_clone import audit_clone
from bot.audit.verdict import judge
from bot.contract.paths import CONFIG_PATH, hides_memory
from bot.contract.text import listed
from bot.repository.checkout import Checkout
from bot.repository.drift import Drift
from bot.repository.files import tracked_files
from bot.views.public import PrivateNames
from bot.views.snapshot import Snapshot
from bot.writing.quotations import PrivateWords


def tracked_code(checkout: Checkout) -> list[str]:
    """List the tracked files that are no memory files."""
    names = dict.fromkeys(tracked_files(checkout.root))
    return [name for name in names if not hides_memory(name, checkout.config.memory)]


def content_of(path: Path) -> bytes:
    """Read a file as git does, for which a link holds the path that it leads to."""
    return os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()


class PrivateFiles:
    """This judges the files of the last snapshot's checkout. The others are shared memories."""

    def __init__(self, checkout: Checkout, snapshots: Sequence[Snapshot]) -> None:
        self._root, self._memory = checkout.root, snapshots[-1].memory
        self._words = PrivateWords(snapshots)
        self._names = PrivateNames(self._memory, snapshots[:-1])
        records = [it for file in self._memory.files for it in (*file.records, *file.commented_out)]
        uses = Counter(it.source_file for it in records if it.source_file and not it.is_public)
        # The history also knows of records that have since been deleted or reworded.
        items = audit_clone(checkout.root).items
        self._sources = {*uses, *(it.id for it in items if it.kind == "source-file")}
        # Outside the memory, a free-form entry cannot be told from any other text.
        held = {place.path for it in items if it.kind == "legacy-entry" for place in it.places}
        left = (it for it in held if it and not os.path.lexists(self._root / it))
        self._former_memory = set(map(Drift.of(checkout).history.current_path, left))
        # The name of a file with one numbered decision is its title.
        stems = (Path(name).stem for name, count in uses.items() if count == 1)
        self._titles = [stem for stem in stems if re.search(r"\d[-_ ]\D", stem)]

    def reason(self, name: str) -> str:
        """Say why a file must stay behind, or nothing if it may go."""
        path = self._root / name
        if name in self._sources:
            return "a private record was imported from it"
        if name in self._former_memory:
            return "it was a memory file with private entries"
        if not os.path.lexists(path):
            return "it is not on disk, as in a sparse checkout"
        if path.is_dir() and not path.is_symlink():
            return "it is a submodule"
        data = content_of(path)
        detections = [detection for detection, _ in in_file([data], name, "")]
        if unread := next((it for it in detections if not it.is_private), None):
            return f"it could not be read ({unread.why})"
        if items := judge(detections, self._memory.records)[0]:
            return f"it holds {listed([item.id for item in items])}"
        text = f"{name}\n{text_in(data)}"
        if quoted := self._words.quoted_in(text):
            return f"it quotes {listed(quoted)}"
        is_telling_config = name == CONFIG_PATH and self._names.prose(text) != text
        if is_telling_config or any(title in text for title in self._titles):
            return "it names a private file"
        return ""
