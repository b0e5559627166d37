"""The record that each entry would become, with only what its source says."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from bot.contract.findings import Finding
from bot.contract.memory import ACTIVE
from bot.contract.secrets import Redactor
from bot.contract.text import Unreadable, code, is_none, is_placeholder
from bot.contract.values import Kind, Status, as_kind
from bot.errors import Refusal
from bot.migration.details import HEDGE, Detail, Standing, read_status
from bot.migration.entries import Entry
from bot.migration.links import Directory
from bot.migration.sources import Cover, Source, date_of, find_covers, imported_beside
from bot.scanner import scan
from bot.views.record_text import Draft
from bot.writing.memory_edit import MemoryEdit
from bot.writing.naming import file_named, new_file
from bot.writing.status_updates import mark_superseded, refuse_future

_CARRIED = ("author", "sources", "scope", "uncertainty")
_SUPERSEDED = Standing("superseded")
_LINKS = ("supersedes", "superseded_by")


@dataclass(frozen=True)
class Answers:
    """The user's word, for the entries that do not say."""

    status: Status | None = None
    day: date | None = None
    kind: Kind = "decision"
    file: str | None = None


@dataclass(eq=False)
class Item:
    entry: Entry
    cover: Cover | None
    kind: Kind
    standing: Standing | None = None
    day: date | None = None
    # What the user must decide first, by the flag that says it.
    needs: dict[str, str] = field(default_factory=dict)
    predecessors: list["Item"] = field(default_factory=list)
    successors: list["Item"] = field(default_factory=list)
    # Details that no field can hold. They stay in the statement.
    kept: list[Detail] = field(default_factory=list)
    id: str = ""

    @property
    def is_new(self) -> bool:
        return self.cover is None and not self.needs

    @property
    def has_loose_link(self) -> bool:
        return any(detail.name in _LINKS for detail in self.kept)

    @property
    def status(self) -> Status:
        own = self.standing.status if self.standing else "current"
        return "superseded" if self.successors and own in ACTIVE else own


@dataclass(frozen=True)
class Plan:
    items: list[Item]
    # For echoing a title, which may share a secret with an entry that is left alone.
    redactor: Redactor


def plan_import(write: MemoryEdit, sources: Sequence[Source], answers: Answers) -> Plan:
    """Gathers the records in `write`, for its `finish`."""
    refuse_future(write, answers.day)
    neighbours = imported_beside(write.checkout, write.memory, sources)
    covers = find_covers(write.checkout, write.memory, [*sources, *neighbours])
    items = [_item(e, covers.get(e), answers) for source in sources for e in source.entries]
    earlier = (entry for source in neighbours for entry in source.entries if entry in covers)
    _link([*items, *(_item(entry, covers[entry], answers) for entry in earlier)])
    _hold_back(items, answers)
    redactor = _refuse_secrets(sources, items)
    new = sorted((item for item in _oldest_first(items) if item.is_new), key=lambda i: str(i.day))
    _give_ids(write, items, new)
    untouchable = {source.path for source in sources if source.entries}
    for item in new:
        path = _target(write, item.entry, answers.file)
        if path in untouchable:
            raise Refusal(
                f"{code(path)} is being imported, and stays as it is. Give another --file."
            )
        write.append(path, _draft(item))
        for old in (old.cover.record for old in item.predecessors if old.cover):
            if old.written_status != "withdrawn" and old.path not in untouchable:
                mark_superseded(write, old, item.id)
    return Plan(items, redactor)


def standing_of(entry: Entry) -> Standing | None:
    """None unless all that it says of its status agrees."""
    readings = [read_status(text) for text in entry.said("status")]
    meanings = {reading and (reading.status, reading.is_proposal) for reading in readings}
    if len(meanings) != 1:
        return None
    return max(readings, key=lambda it: ((it and it.successor) or "", not (it and it.is_bare)))


def _item(entry: Entry, cover: Cover | None, answers: Answers) -> Item:
    standing = standing_of(entry)
    kind = next(filter(None, map(as_kind, entry.said("kind"))), None)
    item = Item(entry, cover, kind or answers.kind, standing, id=cover.record.id if cover else "")
    if not kind:
        item.kept += (Detail("kind", value) for value in entry.said("kind"))
    if standing and standing.is_proposal:
        item.kind = "proposal"
    if not (standing and standing.is_bare):
        item.kept += (Detail("status", value) for value in entry.said("status"))
    try:
        item.day = date_of(entry)
    except Unreadable as error:
        item.day = answers.day
        item.kept += (Detail("date", v) for v in (entry.title.date, *entry.said("date")) if v)
        if not item.day:
            item.needs["date"] = f"its date {str(error).partition('. ')[0]}"
    return item


def _link(items: list[Item]) -> None:
    directory, item_of = Directory(item.entry for item in items), {i.entry: i for i in items}
    for item in items:
        links = [Detail(name, text) for name in _LINKS for text in item.entry.said(name)]
        if item.standing and item.standing.successor:
            links.append(Detail("superseded_by", item.standing.successor))
        for link in links:
            if is_none(link.value) or is_placeholder(link.value):
                continue
            others = [item_of[entry] for entry in directory.find(link.value, item.entry) or ()]
            is_forward = link.name == "supersedes"
            pairs = [(other, item) if is_forward else (item, other) for other in others]
            if not is_forward:
                # It is no longer current, whether or not its successor can be found.
                item.standing = None if HEDGE.search(link.value) and not others else _SUPERSEDED
            joined = [_joined(old, new) for old, new in pairs]
            if not (joined and all(joined)):
                item.kept.append(link)


def _joined(old: Item, new: Item) -> bool:
    is_rejected = new.standing is not None and new.standing.word in ("rejected", "declined")
    if is_rejected or (new.kind == "proposal" and old.kind != "proposal"):
        return False
    if old not in new.predecessors:
        new.predecessors.append(old)
        old.successors.append(new)
    return True


def _hold_back(items: list[Item], answers: Answers) -> None:
    for item in items:
        if not (item.standing or item.successors):
            item.standing = Standing(answers.status) if answers.status else None
            said = any(map(item.entry.said, ("status", "superseded_by")))
            if not item.standing:
                item.needs["status"] = f"its status is not {'plain' if said else 'given'}"
    # A link cannot be added to a record later, so the two ends come in together or not at all.
    waiting = [item for item in items if item.needs and not item.cover]
    for item in waiting:
        for other in (*item.successors, *item.predecessors):
            if other.is_new:
                place = f"{item.entry.path}:{item.entry.line}"
                other.needs["link"] = f"it is linked to {place}, which waits"
                waiting.append(other)


def _refuse_secrets(sources: Sequence[Source], items: list[Item]) -> Redactor:
    found = {source.path: scan(source.text) for source in sources if source.entries}
    findings = [
        Finding(
            f"This looks like a credential ({secret.kind}). Revoke it, then remove it.",
            item.entry.path,
            secret.line,
            rule="secret",
            level="error",
        )
        for item in items
        if not item.cover
        for secret in found[item.entry.path]
        if item.entry.line <= secret.line <= item.entry.last_line
    ]
    if findings:
        raise Refusal("A secret is never copied into a record.", findings)
    return Redactor(secret for secrets in found.values() for secret in secrets)


def _oldest_first(items: list[Item]) -> list[Item]:
    """So that in a log that grows at the top, one day's entries keep their real order too."""
    days = [item.day for item in items if item.day]
    return items[::-1] if days and days[0] > days[-1] else items


def _give_ids(write: MemoryEdit, items: list[Item], new: list[Item]) -> None:
    """An entry keeps its own id where that is free."""
    write.ids.reserve(item.entry.title.id for item in items if item.entry.title.id)
    for item in new:
        if (own := item.entry.title.id) and not write.ids.is_used(own):
            item.id = write.ids.take(own)
    for item in new:
        item.id = item.id or write.ids.take_next(item.kind)


def _target(write: MemoryEdit, entry: Entry, given: str | None) -> str:
    if given:
        return file_named(write.checkout, given)
    *folders, name = entry.path.split("/")
    is_one_of_many = entry.title.id.startswith("ADR-") and any(map(str.isdigit, name))
    stem = (folders[-1] if is_one_of_many and folders else name.rpartition(".")[0]).strip(".")
    stem = stem if stem.lower() not in ("", "readme") else "notes"
    return new_file(write.checkout, f"imported/{stem}.md", f"{stem}-imported.md")


def _draft(item: Item) -> Draft:
    entry, standing = item.entry, item.standing
    values = {name: ", ".join(entry.said(name)) for name in _CARRIED} | {
        "visibility": "private",
        "supersedes": _ids(item.predecessors),
        "superseded_by": _ids(successor for successor in item.successors if not successor.cover),
        "descriptor": entry.title.text,
        "source_file": entry.path,
    }
    if standing and standing.status == "withdrawn" and standing.word:
        values["reason"] = f"its source marks it as {standing.word}"
    statement = "\n\n".join([entry.statement, *map(str, item.kept)])
    return Draft(str(item.day), item.kind, item.id, item.status, values, statement)


def _ids(items: Iterable[Item]) -> str:
    return ", ".join(item.id for item in items)
