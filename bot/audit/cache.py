"""Store what earlier audits have read and found, so that the next reads only what is new."""

from datetime import datetime
from functools import cached_property
from typing import Literal

from pydantic import BaseModel, Field

from bot.audit.detections import Detection, Detections
from bot.audit.history import HistoryProgress
from bot.audit.pushes import BranchAccount
from bot.contract.paths import DEFAULT_MEMORY
from bot.forge.exposure import TextKind
from bot.store.key_value import RepoStore
from bot.store.values import StoredModel

GitPart = Literal["code", "wiki"]
# Raise this when the audit reads differently, so that stored histories are read again.
GRAMMAR = 3


class Cursor(StoredModel):
    NAME = "guard/cursor"

    grammar: int = 1
    code: HistoryProgress = HistoryProgress([DEFAULT_MEMORY])
    wiki: HistoryProgress = HistoryProgress([])
    dropped_at: datetime | None = None
    # Dropped commits that the forge names and would not send.
    unsent: list[str] = Field(default_factory=list)
    # The latest audit read these dropped commits, which the next one will be told of again.
    named: list[str] = Field(default_factory=list)
    # None until an audit has read every push, and on a forge that hides none.
    branches: BranchAccount | None = None
    texts_at: datetime | None = None
    all_texts_at: datetime | None = None
    handoff_label: str = ""
    # Parts of the texts that were refused since they were last read in full.
    refused: list[Detection] = Field(default_factory=list)


class GitDetections(StoredModel):
    NAME = "guard/git"

    code: Detections = Detections()
    wiki: Detections = Detections()


class TextEntry(BaseModel):
    """This stands for a text that is a handoff, holds something private or has attachments."""

    kind: TextKind
    number: int
    updated_at: datetime
    detections: list[Detection] = Field(default_factory=list, alias="finds")
    # By the id of each attachment that was read.
    files: dict[str, list[Detection]] = {}
    is_handoff: bool = False
    has_the_form: bool = False
    is_public: bool = False

    @property
    def all_detections(self) -> list[Detection]:
        return [
            *self.detections,
            *(detection for detections in self.files.values() for detection in detections),
        ]


class TextDetections(StoredModel):
    NAME = "guard/texts"

    entries: dict[str, TextEntry] = Field(default_factory=dict)


class AuditCache:
    """The cache is changed in memory, and stored only by `save`."""

    def __init__(self, repo_store: RepoStore) -> None:
        self._repo_store = repo_store
        self.cursor = Cursor.load(repo_store)
        self._texts = TextDetections.load(repo_store)
        self.entries = self._texts.entries
        self._changed: dict[str, StoredModel] = {}
        if self.cursor.grammar < GRAMMAR:
            self._start_over()

    def _start_over(self) -> None:
        """Forget how far earlier audits read, and what another grammar might judge otherwise."""
        cursor = self.cursor
        cursor.grammar, cursor.texts_at = GRAMMAR, None
        cursor.code.tips, cursor.wiki.tips = [], []
        for detections in (self.git.code, self.git.wiki):
            for detection in detections.listed():
                if detection.kind in ("unread", "malformed-record"):
                    del detections.by_hash[detection.hash]
                    self._changed["git"] = self.git
        for entry in self.entries.values():
            entry.files = {}
            self._changed["texts"] = self._texts

    @cached_property
    def git(self) -> GitDetections:
        return GitDetections.load(self._repo_store)

    @property
    def has_news(self) -> bool:
        return bool(self._changed)

    def add(self, part: GitPart, detections: list[Detection]) -> None:
        if detections:
            getattr(self.git, part).add(detections)
            self._changed["git"] = self.git

    def forget_wiki(self) -> None:
        if self.cursor.wiki.tips:
            self.cursor.wiki, self.git.wiki = HistoryProgress([]), Detections()
            self._changed["git"] = self.git

    def put(self, text_id: str, entry: TextEntry | None) -> None:
        if self.entries.get(text_id) != entry:
            if entry is None:
                del self.entries[text_id]
            else:
                self.entries[text_id] = entry
            self._changed["texts"] = self._texts

    def save(self) -> None:
        # The cursor last: after a crash between the two, things are read again and not skipped.
        for note in (*self._changed.values(), self.cursor):
            note.save(self._repo_store)
        self._changed.clear()
