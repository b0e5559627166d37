"""Walk a clone's history once, for the versions of documents and the removals of paths."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import groupby

from bot.contract.text import normalise
from bot.drift.files import Files, base_name
from bot.drift.pin_states import Step
from bot.git.objects import Edit
from bot.repository.clone import WORK_TREE, CloneReader


class DocumentHistory:
    """This follows first parents, back to where the oldest of the documents began."""

    def __init__(self, clone: CloneReader, commit: str, documents: Collection[str]) -> None:
        self._clone, self._files = clone, clone.listing(commit)
        head = clone.head if commit == WORK_TREE else commit
        self._committed = clone.listing(head)
        self._versions: dict[str, list[Edit]] = {path: [] for path in documents}
        # The edits of the last commit to remove a file, or a file from a folder.
        self._removals: dict[str, list[Edit]] = {}
        self._step = cache(self._step_of)
        if head:
            self._walk(head)

    def _walk(self, head: str) -> None:
        known_as = {path: path for path in self._versions if self._committed.blob(path)}
        for _, group in groupby(self._clone.git.edits(head, ()), lambda edit: edit.commit):
            edits = list(group)
            removed = [edit for edit in edits if not edit.new]
            for place in (place for edit in removed for place in with_folders(edit.path)):
                self._removals.setdefault(place, edits)
            for edit in [edit for edit in edits if edit.new and edit.path in known_as]:
                self._versions[known_as[edit.path]].append(edit)
                if not edit.old:
                    # It began here, unless it came from another folder or had another name.
                    document, name = known_as.pop(edit.path), base_name(edit.path)
                    same = [
                        it for it in removed if it.old == edit.new or base_name(it.path) == name
                    ]
                    known_as |= {it.path: document for it in same[:1]}
            if not known_as:
                break

    def versions(self, documents: Collection[str]) -> Iterator[tuple[str, str, str]]:
        """Give the path, the commit and the text of each document's versions, newest first."""
        edits = [(path, edit) for path in documents for edit in self._versions[path]]
        blobs = self._clone.git.contents(edit.new for _, edit in edits)
        for (_, data), (path, edit) in zip(blobs, edits, strict=True):
            yield path, edit.commit, normalise(data.decode(errors="replace"))

    def existing(self, places: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
        """Select the pairs of a commit and a path in which the commit has the path."""
        asked = [place for place in places if place[1].isprintable()]
        answers = self._clone.git.resolve([":".join(place) for place in asked])
        return {it for it, (_, kind) in zip(asked, answers, strict=True) if kind != "missing"}

    def was_removed(self, path: str) -> bool:
        return path in self._removals or self._committed.has(path)

    def removed_by(self, path: str) -> str | None:
        """Name the commit that took a missing path away, unless that is not committed."""
        return None if self._committed.has(path) else self._removals[path][0].commit

    def current_path(self, path: str) -> str | None:
        return self._files.follow(path, self._successor)

    def _successor(self, path: str) -> str | None:
        removal = () if self._committed.has(path) else tuple(self._removals.get(path, ()))
        return self._step(removal).current_path(path)

    def _step_of(self, edits: tuple[Edit, ...]) -> Step:
        """Give a commit's step from its edits alone. With none, give what is not committed."""
        old = Files({it.path: it.old for it in edits if it.old}) if edits else self._committed
        new = Files({it.path: it.new for it in edits if it.new}) if edits else self._files
        return Step(old, new, self._clone.texts)


def with_folders(path: str) -> Iterator[str]:
    while path:
        yield path
        path = path.rpartition("/")[0]
