"""Find the words of private records in a text that is about to become public."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from bot.contract.file_tags import tagged_id
from bot.contract.records import Record
from bot.views.snapshot import Snapshot

# Unrelated texts share shorter runs of words by chance.
_RUN_WORDS = 8
_SHORTEST_SUMMARY_WORDS = 4
# Chinese and Japanese put no space between words.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
# This is how the index and `prime` show a summary.
_IN_QUOTES = re.compile(r"“([^“”\n]*)”")

Words = tuple[str, ...]


class PrivateWords:
    """This knows the passages of private records, less those that a public record has too."""

    def __init__(self, snapshots: Iterable[Snapshot], without: Collection[Record] = ()) -> None:
        self._ids: dict[Words, str] = {}
        public: list[Record] = []
        for snapshot in snapshots:
            for record in snapshot.memory.records:
                if record.is_public:
                    public.append(record)
                elif record not in without:
                    name = tagged_id(record.id, snapshot.name if snapshot.shared else "")
                    self._ids |= dict.fromkeys(_passages(record), name)
        for record in public if self._ids else ():
            for passage in _passages(record):
                self._ids.pop(passage, None)
        self._lengths: dict[Words, set[int]] = defaultdict(set)
        for passage in self._ids:
            self._lengths[passage[:_SHORTEST_SUMMARY_WORDS]].add(len(passage))

    def quoted_in(self, text: str) -> list[str]:
        """List the ids of the private records that a text quotes."""
        if not self._ids:
            return []
        words = _words(text)
        passages = list(map(_words, _IN_QUOTES.findall(text)))
        for at in range(len(words) - _SHORTEST_SUMMARY_WORDS + 1):
            lengths = self._lengths.get(words[at : at + _SHORTEST_SUMMARY_WORDS], ())
            passages += (words[at : at + length] for length in lengths)
        return list(dict.fromkeys(self._ids[it] for it in passages if it and it in self._ids))


def text_of(record: Record) -> str:
    return "\n".join([record.statement, *(line.text for line in record.field_lines.values())])


def _words(text: str) -> Words:
    return tuple(_WORD.findall(text.casefold()))


def _passages(record: Record) -> Iterator[Words]:
    for words in map(_words, (record.summary, record.statement)):
        for at in range(max(len(words) - _RUN_WORDS, 0) + 1):
            yield words[at : at + _RUN_WORDS]
    # A few words in these fields, such as `Not measured`, are anybody's.
    for words in (_words(record.text_of(name)) for name in ("uncertainty", "reason")):
        for at in range(len(words) - _RUN_WORDS + 1):
            yield words[at : at + _RUN_WORDS]
