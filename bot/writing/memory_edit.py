"""Collect one change to the memory files, read it back, check it, and only then save it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property, partial

from bot.check.clone_pins import ClonePins
from bot.contract.change import Change
from bot.contract.checker import check_change
from bot.contract.editor import Editor
from bot.contract.findings import Finding
from bot.contract.limits import MAX_PINS
from bot.contract.memory import Memory
from bot.contract.memory_file import MemoryFile, read_memory_file
from bot.contract.pins import read_pins
from bot.contract.records import Record
from bot.contract.rules.subjects import Facts
from bot.contract.text import code, listed
from bot.contract.values import Status
from bot.errors import Refusal
from bot.git.objects import blob_id
from bot.reading.search import refresh_index
from bot.reading.shared import shared_snapshots
from bot.repository.checkout import Checkout
from bot.repository.drift import Drift
from bot.repository.files import make_folder, replace_file
from bot.scanner import scan
from bot.views.record_text import Draft, one_line
from bot.views.snapshot import Snapshot
from bot.writing.naming import why_ignored
from bot.writing.quotations import PrivateWords, text_of
from bot.writing.remote_visibility import Visibility, visibility_of
from bot.writing.shared_state import locked
from bot.writing.used_ids import IdAllocator, ids_elsewhere

_LINE_END = re.compile(r"\r\n?|\n")
# These fields hold only dates and ids.
_MARKS = {"verified", "reinforced", "review_by", "superseded_by"}
_HASH = re.compile(r"[0-9a-f]{7,}")


@dataclass(frozen=True)
class EditResult:
    # As they now read.
    added: list[Record]
    marked: list[Record]
    # The warnings and notes that the change introduces.
    findings: list[Finding]
    # Of each file that it concerns, for the next `--if-match`.
    hashes: dict[str, str]

    @property
    def similar(self) -> list[Record]:
        """List the current records that the new one is close to."""
        return next((list(f.records[1:]) for f in self.findings if f.rule == "similar-record"), [])

    def as_json(self) -> dict[str, object]:
        first = [*self.added, *self.marked][0]
        return {
            "id": first.id,
            "path": first.path,
            "line": first.line,
            "file_hash": self.hashes[first.path],
            "marked": [{"id": r.id, "status": r.written_status} for r in self.marked],
            "similar": [
                {"id": r.id, "title": r.summary, "file": r.path, "line": r.line}
                for r in self.similar
            ],
            "findings": [finding.as_json() for finding in self.findings],
        }


@dataclass
class _Update:
    status: Status | None = None
    fields: dict[str, str] = field(default_factory=dict)


class MemoryEdit:
    def __init__(self, checkout: Checkout, today: date, *, is_preview: bool = False) -> None:
        self.checkout = checkout
        self.today = today
        self.memory = checkout.memory()
        # What a command has to say of its own, beside what the rules find.
        self.warnings: list[Finding] = []
        self._is_preview = is_preview
        self._files = {file.path: file for file in self.memory.files}
        self._drafts: dict[str, list[Draft]] = defaultdict(list)
        self._updates: dict[Record, _Update] = defaultdict(_Update)

    @cached_property
    def ids(self) -> IdAllocator:
        elsewhere = partial(ids_elsewhere, self.checkout, remember=not self._is_preview)
        return IdAllocator(self.memory, elsewhere, is_random=self.checkout.config.ids == "random")

    @cached_property
    def drift(self) -> Drift | None:
        return Drift.of(self.checkout) if self.checkout.is_git else None

    def fingerprint_of(self, sources: str) -> str:
        """Hash the code that new sources cite, as the work tree has it."""
        pins = [pin for pin in read_pins(one_line(sources))[:MAX_PINS] if pin.kind == "path"]
        return str(self.drift.first_fingerprint(pins) or "") if pins and self.drift else ""

    def append(self, path: str, draft: Draft) -> None:
        self._drafts[path].append(draft)

    def update(self, record: Record, status: Status | None = None, **fields: str) -> None:
        update = self._updates[record]
        update.status = status or update.status
        update.fields |= {name: one_line(value) for name, value in fields.items()}

    def extend(self, record: Record, name: str, value: str) -> None:
        """Add a value to a list field, keeping the others as they were written."""
        has_value = getattr(record, name) or name in record.invalid
        written = record.field_lines[name].text if has_value else ""
        kept = self._updates[record].fields.get(name, written)
        self.update(record, None, **{name: f"{kept}, {value}" if kept else value})

    def finish(self, if_match: str | None = None) -> EditResult:
        # New records are saved first. Their links alone decide status, should the rest fail.
        paths = list(dict.fromkeys([*self._drafts, *(record.path for record in self._updates)]))
        old = {path: self._bytes_of(path) for path in paths}
        if if_match is not None and not any(_has_hash(*file, if_match) for file in old.items()):
            raise Refusal(f"{code(paths[0])} has changed since you read it. Read it again.")
        new = {path: self._edited(path, data) for path, data in old.items()}
        before = self._memory_with({path: old[path] for path in paths if path in self._files})
        after = self._memory_with(new)
        files = {file.path: file for file in after.files}
        kept = {path: self._read_back(files[path]) for path in paths}
        added = [record for path in paths for record in files[path].records[len(kept[path]) :]]
        if cause := why_ignored(self.checkout, paths):
            raise Refusal(cause)
        new_texts = {record: text_of(record) for record in added} | {
            kept[record.path][record]: "\n".join(update.fields.values())
            for record, update in self._updates.items()
            if update.fields.keys() - _MARKS
        }
        visibility = visibility_of(self.checkout)
        _refuse_private(new_texts, visibility)
        self._refuse_quotations(new_texts)
        findings = [*self._judge(before, after, visibility), *self.warnings]
        if not self._is_preview:
            self._save(old, new)
        return EditResult(
            added=added,
            marked=[kept[record.path][record] for record in self._updates],
            findings=findings,
            hashes={path: files[path].version for path in paths},
        )

    def _bytes_of(self, path: str) -> bytes:
        place, known = self.checkout.root / path, self._files.get(path)
        if place.resolve() != place:
            raise Refusal(f"{code(path)} is reached by a symbolic link, which is never followed.")
        if known and known.unreadable:
            raise Refusal(f"{code(path)} {known.unreadable}.")
        if known and known.is_generated:
            raise Refusal(f"{code(path)} is generated, and would be replaced. Choose another file.")
        return place.read_bytes() if place.exists() else b""

    def _edited(self, path: str, data: bytes) -> bytes:
        editor = Editor(data.decode())
        for record, update in self._updates.items():
            if record.path == path:
                if update.status:
                    editor.set_status(record, update.status)
                for name, value in update.fields.items():
                    editor.set_field(record, name, value)
        return _appended(editor.text(), self._drafts.get(path, [])).encode()

    def _memory_with(self, contents: dict[str, bytes]) -> Memory:
        """Reread these files, scanning them for secrets. The others cannot have gained one."""
        read = {path: read_memory_file(path, data, scan) for path, data in contents.items()}
        return Memory((self._files | read).values())

    def _read_back(self, file: MemoryFile) -> dict[Record, Record]:
        """Prove that the edited file says what was meant, and pair its old records with the new."""
        if file.unreadable:
            raise Refusal(f"With this change, {code(file.path)} {file.unreadable}.")
        old = self._files[file.path].records if file.path in self._files else []
        drafts = self._drafts.get(file.path, [])
        if len(file.records) != len(old) + len(drafts):
            raise Refusal(
                f"{code(file.path)} ends inside a code fence, a comment or HTML, which would "
                "swallow a new record. Close it, or choose another file."
            )
        pairs = dict(zip(old, file.records, strict=False))
        for was, now in pairs.items():
            if not _is_as_meant(was, now, self._updates.get(was, _Update())):
                raise Refusal(
                    f"{code(was.id)} ({code(was.path)}, line {was.line}) is laid out so that "
                    "this would change what it says. Give its fields a plain list of their own."
                )
        for draft, record in zip(drafts, file.records[len(old) :], strict=True):
            if not draft.is_read_as(record):
                raise Refusal(f"{code(draft.id)} would not read back as it was given. Reword it.")
        return pairs

    def _refuse_quotations(self, new_texts: dict[Record, str]) -> None:
        """Keep a private record's words out of a public one, unless that replaces it.

        An imported record says what its file says, in which nothing was pasted just now.
        """
        texts = [text for it, text in new_texts.items() if it.is_public and not it.source_file]
        if not texts:
            return
        own = Snapshot(self.memory, self.checkout.config, self.today)
        shared = shared_snapshots(self.checkout, self.today, older_than=None)
        restated = {record for record, it in self._updates.items() if it.status != "disputed"}
        private = PrivateWords([*shared, own], without=restated)
        if quoted := private.quoted_in("\n".join(texts)):
            raise Refusal(
                f"The record is public, and quotes {listed(list(map(code, quoted)))}, "
                "which is private. Remove the quotation."
            )

    def _judge(self, before: Memory, after: Memory, visibility: Visibility) -> list[Finding]:
        change, config = Change(before, after, before), self.checkout.config
        facts = Facts(self.today, is_public=bool(visibility.is_public))
        report = check_change(change, config, facts, ClonePins(self.checkout, facts))
        if errors := report.at("error"):
            raise Refusal("`onrecord check` would fail on this change.", errors)
        return report.findings

    def _save(self, old: dict[str, bytes], new: dict[str, bytes]) -> None:
        # The lock holds back other onrecords, and not an editor or git.
        for path, data in old.items():
            if self._bytes_of(path) != data:
                raise Refusal(f"Another program changed {code(path)} meanwhile. Try again.")
        for path, data in new.items():
            if data != old[path]:
                place = self.checkout.root / path
                make_folder(place.parent)
                replace_file(place, data)


@contextmanager
def writing(checkout: Checkout, today: date) -> Iterator[MemoryEdit]:
    # The scanner is slow to load, and others should not have to wait for that.
    scan("load")
    with locked(checkout):
        yield MemoryEdit(checkout, today)
    refresh_index(checkout.root, today)


def _refuse_private(written: Iterable[Record], visibility: Visibility) -> None:
    if visibility.obstacle and not all(record.is_public for record in written):
        raise Refusal(
            f"A push could publish a private record. {visibility.obstacle} "
            "Only a record that may be published should get the visibility `public`."
        )


def _appended(text: str, drafts: Iterable[Draft]) -> str:
    added = "\n".join(draft.text for draft in drafts)
    if not added:
        return text
    line_end = next(reversed(_LINE_END.findall(text)), "\n")
    tail = _LINE_END.sub("\n", text[-4:])
    gap = 2 - (len(tail) - len(tail.rstrip("\n"))) if text.strip("\ufeff\r\n") else 0
    return text + ("\n" * gap + added).replace("\n", line_end)


def _is_as_meant(was: Record, now: Record, update: _Update) -> bool:
    def said(record: Record) -> dict[str, object]:
        lines = {name: line.text for name, line in record.field_lines.items() if name != "status"}
        others = [line.text for line in (*record.unknown_fields, *record.repeated_fields)]
        whole = (record.id, record.kind, record.recorded_at, record.statement, others)
        return {**lines, "status": record.written_status, "": whole}

    return said(now) == said(was) | update.fields | {"status": update.status or was.written_status}


def _has_hash(path: str, data: bytes, given: str) -> bool:
    """Match a file to a hash or its start: ours, `sha256sum`'s or `git hash-object`'s."""
    hashes = (
        read_memory_file(path, data).version,
        hashlib.sha256(data).hexdigest(),
        blob_id(data),
    )
    start = given.strip().lower()
    if not _HASH.fullmatch(start):
        raise Refusal("That is not a file's hash, which has 7 or more hex digits.")
    return any(known.startswith(start) for known in hashes)
