"""Hold a decision or a note that is read where it lives, and render it for `show` and a search."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from bot.contract.ids import ID, id_key
from bot.contract.text import code, printable
from bot.search.index import SearchEntry
from bot.views.results import DOCUMENT_NOTICE, LineParts, Result


@dataclass(frozen=True, eq=False)
class DocumentEntry:
    # The team's own, or else its file, with the line if the file has other entries.
    id: str
    file: str
    line: int
    sort: str
    title: str
    # As a record would have it, or as it is written if that is not understood.
    status: str
    is_active: bool
    written_status: str
    date: str
    # The paths that it names, and the ids that it names as its successors.
    scope: Sequence[str]
    superseded_by: Sequence[str]
    text: str = field(repr=False)

    @classmethod
    def from_shown(cls, shown: dict[str, Any]) -> "DocumentEntry":
        return cls(**shown["document"] | {"text": shown["excerpt"]})

    @property
    def key(self) -> str:
        return id_key(self.id) if ID.fullmatch(self.id) else self.id

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def line_parts(self) -> LineParts:
        status = self.written_status
        said = status if status.isalpha() or not status else code(status, 60)
        return LineParts(
            id=self.id if ID.fullmatch(self.id) else code(self.id, 300),
            title=self.title,
            about=" · ".join(filter(None, [f"document ({self.sort})", said, self.date])),
            links=f"superseded by {', '.join(self.superseded_by)}" * bool(self.superseded_by),
        )

    @property
    def search_entry(self) -> SearchEntry:
        result = Result(
            **self.line_parts,
            type="document",
            checkout=None,
            file=self.file,
            line=self.line,
            status=self.status,
            excerpt=self.text,
            marks=[],
            is_public=True,
            citing="",
            file_hashes={},
        )
        return SearchEntry(
            source=self.file,
            id=self.id,
            key=self.key,
            title=self.title,
            text=self.text,
            scopes=self.scope,
            # Among equals it comes after the checkout's own records, and the newest first.
            precedence=f"0 {self.date} {self.place}",
            is_active=self.is_active,
            brings=list(map(id_key, self.superseded_by)),
            shown=result | {"id": self.id, "document": asdict(self) | {"text": ""}},
        )


@dataclass(frozen=True)
class DocumentDetails:
    entry: DocumentEntry

    def as_json(self) -> dict[str, object]:
        return {"type": "document", "document": asdict(self.entry), "remark": DOCUMENT_NOTICE}

    def text(self) -> str:
        entry, parts = self.entry, self.entry.line_parts
        facts = " · ".join(filter(None, [parts["about"], parts["links"]]))
        body = (f"  {line}" for line in entry.text.expandtabs(4).split("\n"))
        lines = [f"{entry.id}  {facts}", "", *body, "", f"{entry.place}. {DOCUMENT_NOTICE}"]
        return "\n".join(printable(line).rstrip() for line in lines)
