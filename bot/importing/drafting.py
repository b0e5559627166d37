"""Draft the record that an entry becomes. Whatever no field can hold stays in its statement."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote

from bot.contract.ids import id_key
from bot.contract.markdown import outline
from bot.contract.memory import ACTIVE
from bot.contract.pins import read_pins
from bot.contract.text import is_none, keyword
from bot.contract.values import as_kind
from bot.freeform.dates import is_only_a_day
from bot.freeform.details import Detail
from bot.freeform.statuses import LINK_NAMES
from bot.freeform.titles import as_id
from bot.freeform.vocabulary import STATUS_WORDS, folded, means_nothing
from bot.importing.items import Item, Options
from bot.views.record_text import Draft
from bot.writing.status_updates import has_kind

_CARRIED = ("author", "sources", "scope", "uncertainty")
_ONLY_IDS = re.compile(r"(?:[A-Za-z]{1,4}[- ]?\d+[, ]*)+")
_LONGEST_DESCRIPTOR = 200
# A code span is matched first, so that a link inside one stays as it is.
_RELATIVE_LINK = re.compile(
    r"(?P<ticks>`++).*?(?P=ticks)"
    r"|(?P<lead>\]\(<?|^ {0,3}\[[^\[\]^]+\]: +<?(?=\S*[./]\w)|<\w[^<>]*\b(?:src|href)=[\"'])"
    r"(?![a-zA-Z][\w+.-]*:|[/#<])(?P<target>[^\s()<>\"'#?]+)"
)


def draft_of(
    item: Item, options: Options, target: str, fingerprint_of: Callable[[str], str]
) -> Draft:
    entry, origin = item.entry, item.origin

    def moved(text: str) -> str:
        return with_moved_links(text, entry.path, target)

    said = {name: moved(", ".join(entry.said(name))) for name in _CARRIED}
    author = said["author"] or options.author or (origin.author if origin else "")
    if author and options.author_kind and not has_kind(author):
        author = f"{author} ({options.author_kind})"
    paths = item.named_paths if options.scope_from_text else []
    is_marked_private = any(keyword(it) != "public" for it in entry.said("visibility"))
    commit = f"commit {origin.commit}" if origin else ""
    title = entry.title.text
    # A folder would drift with any change in it.
    cited = [path for path in item.named_paths if path[-1] != "/" and path not in said["sources"]]
    # An entry that calls itself an opinion stays one.
    cited = [] if is_none(said["sources"]) else list(filter(_is_a_pin, cited))
    sources = ", ".join(filter(None, [said["sources"], *cited, commit]))
    values = said | {
        "author": author,
        "sources": sources,
        "fingerprint": fingerprint_of(sources) if item.status in ACTIVE else "",
        "scope": said["scope"] or ", ".join(f"path {path}" for path in paths) or options.scope,
        "visibility": "private" if is_marked_private else options.visibility or "private",
        "supersedes": _ids(item.predecessors),
        "superseded_by": _ids(item.successors),
        "descriptor": moved(title) if len(title) <= _LONGEST_DESCRIPTOR else "",
        "source_file": entry.path,
    }
    if item.status == "withdrawn" and item.stated:
        values["reason"] = f"its source marks it as {item.stated.word}"
    statement = moved("\n\n".join([entry.statement, *dict.fromkeys(_kept_lines(item))]))
    return Draft(str(item.day), item.kind, item.id, item.status, values, statement)


def _is_a_pin(path: str) -> bool:
    return [(pin.kind, pin.name) for pin in read_pins(path)] == [("path", path)]


def _kept_lines(item: Item) -> Iterator[str]:
    entry = item.entry
    if entry.title.id and id_key(entry.title.id) != id_key(item.id):
        yield f"ID: {entry.title.id}"
    if entry.title.date and not is_only_a_day(entry.title.date):
        yield f"Date: {entry.title.date}"
    for detail in entry.details:
        if not (detail.is_in_text or _is_held_by_a_field(detail, item)):
            yield str(detail)


def _is_held_by_a_field(detail: Detail, item: Item) -> bool:
    name, value = detail.name, detail.value
    if name == "status":
        return not value or (value.replace(" ", "").strip("*_`.").isalpha() and _is_usual(value))
    if means_nothing(value):
        return True
    if name in _CARRIED:
        return value in item.entry.said(name)
    if name in LINK_NAMES:
        return not item.loose_links and _ONLY_IDS.fullmatch(value) is not None
    if name == "id":
        return id_key(as_id(value)) == id_key(item.id)
    if name == "kind":
        return as_kind(value) == item.kind
    return name == "date" and is_only_a_day(value)


def _is_usual(status: str) -> bool:
    return folded(status) in STATUS_WORDS


def _ids(items: Iterable[Item]) -> str:
    return ", ".join(item.id for item in items)


def with_moved_links(text: str, source: str, target: str) -> str:
    """Rewrite the relative links of text that moves from the file `source` to `target`."""
    way = posixpath.relpath(f"/{posixpath.dirname(source)}", f"/{posixpath.dirname(target)}")

    def moved(match: re.Match[str]) -> str:
        if not match["lead"]:
            return match[0]
        path = posixpath.normpath(posixpath.join(quote(way), match["target"]))
        return match["lead"] + path + "/" * match["target"].endswith("/")

    if way == "." or source.startswith("../") or not re.search(r"\][(:]|(?:src|href)=", text):
        return text
    code_lines = outline(text).code_lines
    return "\n".join(
        line if number in code_lines else _RELATIVE_LINK.sub(moved, line)
        for number, line in enumerate(text.split("\n"), 1)
    )
