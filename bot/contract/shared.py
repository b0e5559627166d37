"""Read ids of shared memories, such as `team:D-1`, and tell which of their records apply here."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from bot.contract.ids import ID, has_id_shape
from bot.contract.pins import Pin, PinStatus
from bot.contract.records import Record

_PREFIXED = re.compile(rf"(?<![\w./#@-])([A-Za-z][\w-]{{0,39}}+):(?=( ?)({ID.pattern}))")


@dataclass(frozen=True)
class SharedIds:
    """Only a name in the config is a prefix, so `see:D-1` still cites the memory's own record."""

    names: Collection[str] = ()

    def split(self, text: str) -> list[str | Pin]:
        """Cut a text into its shared ids and what stands between them."""
        parts: list[str | Pin] = []
        end = 0
        for match in _PREFIXED.finditer(text) if self.names else ():
            name, space, record_id = match[1].lower(), match[2], match[3].rstrip("._-")
            is_id = has_id_shape(record_id) or not space
            if name in self.names and is_id and match.start() >= end:
                parts += text[end : match.start()], Pin("shared", f"{name}:{record_id}")
                end = match.start(3) + len(record_id)
        return [*parts, text[end:]]

    def removed_from(self, text: str) -> str:
        return " ".join(part for part in self.split(text) if isinstance(part, str))

    def pins(self, text: str, others: Iterable[Pin] = ()) -> list[Pin]:
        """List a text's other pins, and then its shared ids."""
        # In backticks, a shared id has also been read as a path and a symbol.
        kept = (p for p in others if not (p.symbol and p.name.lower() in self.names))
        return [*kept, *dict.fromkeys(p for p in self.split(text) if isinstance(p, Pin))]


def name_and_id(shared_id: str) -> tuple[str, str]:
    """Split `team:D-1`. The name is empty for an id with no prefix."""
    name, _, record_id = shared_id.rpartition(":")
    return name, record_id.strip()


def shared_status(record: Record | None, *, is_cited_in_public: bool) -> PinStatus:
    """Judge a pin to a shared record. In public, a private record looks like a missing one."""
    if record and record.is_public:
        return "found"
    if is_cited_in_public:
        return "not-shared-in-public"
    return "private-record" if record else "not-shared"


def is_about_another_repository(record: Record, own_names: Collection[str]) -> bool:
    """Tell whether a scope names repositories, and none of them by one of these names."""
    named = {_repository(scope.name) for scope in record.scope if scope.kind == "repository"}
    return bool(named and own_names) and named.isdisjoint(own_names)


def _repository(scope: str) -> str:
    word = scope.partition(" ")[0].strip("`<>").rstrip("./").lower().removesuffix(".git")
    return "/".join(word.split("/")[-2:])
