"""What earlier audits have read, so that the next reads only what is new."""

from datetime import datetime
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, Field

from bot.contract.paths import DEFAULT_MEMORY
from bot.forge.exposure import TextKind
from bot.jobs.guard.state import Note
from bot.publication.finds import Find, Finds
from bot.publication.history import History
from bot.store.notes import Notes

GitPart = Literal["code", "wiki"]


class Cursor(Note):
    NAME = "guard/cursor"

    code: History = History([DEFAULT_MEMORY])
    wiki: History = History([])
    dropped_at: datetime | None = None
    # Dropped commits that the forge names and would not send.
    unsent: list[str] = Field(default_factory=list)
    texts_at: datetime | None = None
    all_texts_at: datetime | None = None
    handoff_label: str = ""
    # Parts of the texts that were refused since they were last read in full.
    refused: list[Find] = Field(default_factory=list)


class GitFinds(Note):
    NAME = "guard/git"

    code: Finds = Finds()
    wiki: Finds = Finds()


class Entry(BaseModel):
    """A text that is a handoff, holds something private or has files attached."""

    kind: TextKind
    number: int
    updated_at: datetime
    finds: list[Find] = []
    # By the id of each attachment that was read.
    files: dict[str, list[Find]] = {}
    is_handoff: bool = False
    has_the_form: bool = False
    is_public: bool = False

    @property
    def all_finds(self) -> list[Find]:
        return [*self.finds, *(find for finds in self.files.values() for find in finds)]


class TextFinds(Note):
    NAME = "guard/texts"

    entries: dict[str, Entry] = Field(default_factory=dict)


class Ledger:
    """Changed in memory, and stored only by `save`."""

    def __init__(self, notes: Notes) -> None:
        self._notes = notes
        self.cursor = Cursor.of(notes)
        self._texts = TextFinds.of(notes)
        self.entries = self._texts.entries
        self._changed: dict[str, Note] = {}

    @cached_property
    def git(self) -> GitFinds:
        return GitFinds.of(self._notes)

    @property
    def has_news(self) -> bool:
        return bool(self._changed)

    def add(self, part: GitPart, finds: list[Find]) -> None:
        if finds:
            getattr(self.git, part).add(finds)
            self._changed["git"] = self.git

    def forget_wiki(self) -> None:
        if self.cursor.wiki.tips:
            self.cursor.wiki, self.git.wiki = History([]), Finds()
            self._changed["git"] = self.git

    def put(self, text_id: str, entry: Entry | None) -> None:
        if self.entries.get(text_id) != entry:
            if entry is None:
                del self.entries[text_id]
            else:
                self.entries[text_id] = entry
            self._changed["texts"] = self._texts

    def save(self) -> None:
        # The cursor last: after a crash between the two, things are read again and not skipped.
        for note in (*self._changed.values(), self.cursor):
            note.save(self._notes)
        self._changed.clear()
