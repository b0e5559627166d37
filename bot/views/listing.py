"""Select and quote records for the digest and the dashboard.

A public listing leaves private records out. Any other tags them, so that the audit finds them.
"""

from collections.abc import Callable, Sequence
from typing import Protocol

from bot.contract.claims import quoted
from bot.contract.file_tags import private_tag
from bot.contract.marks import is_released
from bot.contract.memory import Memory
from bot.contract.records import Record
from bot.contract.secrets import Redactor
from bot.contract.text import code

# The private items that one row's tag names. One would do to tie the row to the audit.
_TAGGED_IN_A_ROW = 20


class ListedHandoff(Protocol):
    @property
    def number(self) -> int: ...

    @property
    def is_public(self) -> bool: ...


class Listing:
    """This selects and quotes records.

    With `public`, it neither lists nor counts private ones, apart from those that are `released`.
    """

    def __init__(
        self,
        memory: Memory,
        *,
        public: bool,
        link: Callable[[Record], str],
        hide: Redactor,
        released: frozenset[str],
    ) -> None:
        self.memory, self.public, self.link, self._hide = memory, public, link, hide
        self._private = {r for r in memory.records if not (r.is_public or is_released(r, released))}
        self.records = self.shown(memory.records)
        self.active = [record for record in self.records if memory.is_active(record)]
        self.questions = [r for r in self.active if r.kind == "open-question"]
        self.disputed = [r for r in self.active if memory.status(r) == "disputed"]

    def shown(self, records: Sequence[Record]) -> list[Record]:
        return [record for record in records if not (self.public and record in self._private)]

    def code(self, text: str) -> str:
        return code(self._hide.word(text), 160)

    def quoted(self, text: str) -> str:
        return quoted(text, self._hide)

    def tag(self, records: Sequence[Record] = (), handoffs: Sequence[ListedHandoff] = ()) -> str:
        """Tag one line with its private items, so that the text can be split anywhere."""
        ids = [self._hide.word(r.id) for r in records if r in self._private][:_TAGGED_IN_A_ROW]
        numbers = [each.number for each in handoffs if not each.is_public][:_TAGGED_IN_A_ROW]
        return f" <!-- {private_tag(ids, numbers)} -->" if ids or numbers else ""
