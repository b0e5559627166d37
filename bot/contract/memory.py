"""Hold a repository's records, and work out the status of each. Every surface asks here."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from copy import copy
from datetime import date
from functools import cached_property
from string import digits

from bot.contract.ids import id_key, series, words_like_ids
from bot.contract.memory_file import MemoryFile, Passage
from bot.contract.pins import Pin
from bot.contract.records import Record
from bot.contract.secrets import Secret
from bot.contract.shared import SharedIds
from bot.contract.values import Sources, Status

ACTIVE: tuple[Status, ...] = ("current", "disputed")


class Memory:
    def __init__(self, files: Iterable[MemoryFile] = ()) -> None:
        self.files = list(files)
        self.shared = SharedIds()
        self.records = [record for file in self.files for record in file.records]
        self._by_key: dict[str, Record] = {}
        for record in self.records:
            self._by_key.setdefault(record.key, record)
        self._successors: dict[str, list[Record]] = defaultdict(list)
        for record in self.records:
            for old in self.predecessors(record):
                self._successors[old.key].append(record)
        self._questions: dict[str, list[Record]] = defaultdict(list)
        for question in self.records:
            if self._stands(question):
                for side in self.sides(question):
                    self._questions[side.key].append(question)
        # Superseding only the question has not said which of its sides holds.
        self._unsettled = {
            side.key
            for question in self.records
            if question.disputes and not self._is_asked_again(question)
            if len(standing := list(filter(self._stands, self.sides(question)))) > 1
            for side in standing
        }

    def _is_asked_again(self, question: Record) -> bool:
        return all(new.disputes for new in self.successors(question))

    def _stands(self, record: Record) -> bool:
        return record.written_status in ACTIVE and record.key not in self._successors

    def sharing(self, names: Collection[str]) -> "Memory":
        """Give the same records, read with these as the names of shared memories."""
        if not names:
            return self
        memory = copy(self)
        memory.shared = SharedIds(names)
        return memory

    @property
    def legacy_entries(self) -> list[Passage]:
        return [entry for file in self.files for entry in file.legacy_entries]

    @cached_property
    def source_files(self) -> set[str]:
        """Give the files from which records were imported."""
        return {record.source_file for record in self.records if record.source_file}

    @property
    def secrets(self) -> list[Secret]:
        return [secret for file in self.files for secret in file.secrets]

    def get(self, record_id: str) -> Record | None:
        """Find the first record with this id, in any spelling."""
        return self._by_key.get(id_key(record_id))

    def named(self, record_ids: Iterable[str]) -> list[Record]:
        return [record for record in map(self.get, record_ids) if record]

    def status(self, record: Record) -> Status:
        if record.written_status not in ACTIVE:
            return record.written_status
        if record.key in self._successors:
            return "superseded"
        is_disputed = record.key in self._questions or record.key in self._unsettled
        return "disputed" if is_disputed else record.written_status

    def is_active(self, record: Record) -> bool:
        return self.status(record) in ACTIVE

    def predecessors(self, record: Record) -> list[Record]:
        """List the records that this one supersedes. A proposal supersedes only proposals."""
        return [
            old
            for old in self.named(record.supersedes)
            if old.key != record.key and (record.kind != "proposal" or old.kind == "proposal")
        ]

    def successors(self, record: Record) -> list[Record]:
        return self._successors.get(record.key, [])

    def sides(self, question: Record) -> list[Record]:
        return self.named(question.disputes) if question.kind == "open-question" else []

    def questions_about(self, record: Record) -> list[Record]:
        """List the open questions that dispute this record."""
        return self._questions.get(record.key, [])

    def cited(self, text: str) -> list[Record]:
        return list(dict.fromkeys(self.named(self.words_like_own_ids(text))))

    def words_like_own_ids(self, text: str) -> list[str]:
        return words_like_ids(self.shared.removed_from(text))

    def pins_in(self, sources: Sources | None) -> list[Pin]:
        return self.shared.pins(sources.text, sources.pins) if sources else []

    def is_in_a_series(self, word: str) -> bool:
        """Tell whether a word is numbered like the ids here: `P-99`, but not `UTF-8` or `p99`."""
        stem = word.rstrip(digits)
        return series(word) in self._series and (stem.endswith("-") or stem in self._stems)

    @cached_property
    def _stems(self) -> set[str]:
        return {record.id.rstrip(digits) for record in self.records}

    @cached_property
    def _series(self) -> set[str]:
        return {name for name in map(series, self._by_key) if name}

    def pins_something(self, sources: Sources | None, citer: Record | None = None) -> bool:
        if sources is None:
            return False
        if sources.pins or self.pins_in(sources):
            return True
        return any(cited is not citer for cited in self.cited(sources.text))

    def has_sources(self, record: Record) -> bool:
        """Tell whether a record cites something, or declares itself an opinion."""
        is_opinion = record.sources is not None and record.sources.is_opinion
        return is_opinion or self.pins_something(record.sources, record)

    def is_complete(self, record: Record) -> bool:
        return not (record.invalid or record.absent) and self.has_sources(record)

    def is_unexamined(self, record: Record, today: date, after_days: int) -> bool:
        checked = record.last_checked
        is_old = checked is not None and (today - checked).days > after_days
        return is_old and self.status(record) == "current"

    def is_due(self, record: Record, today: date) -> bool:
        is_past = record.review_by is not None and record.review_by < today
        return is_past and self.is_active(record)
