"""Compare two versions of a record, to find edits that the contract forbids."""

import re
from collections.abc import Iterator

from bot.contract.evidence import Moves, is_verified_again, path_pins
from bot.contract.fields import nearest_field
from bot.contract.ids import id_key
from bot.contract.marks import HASH_TAIL, SHORTEST_HASH
from bot.contract.memory import Memory
from bot.contract.memory_file import LONG_HASH
from bot.contract.paths import scope_paths
from bot.contract.pins import with_pins_moved
from bot.contract.records import Record
from bot.contract.text import unwrap
from bot.contract.values import LINKS, READERS, REQUIRED, read_scope

_FORWARD = {
    "current": ("superseded", "withdrawn", "disputed"),
    "disputed": ("superseded", "withdrawn"),
}
_REPLACEABLE = ("descriptor", "review_by", "promoted_to")
# These fields hold paths, which may follow a move.
FOLLOWING = ("sources", "scope", "fingerprint")
# These say who last looked at a record, and what they saw.
OF_THE_LAST_LOOK = ("verified_by", "fingerprint")
_BULLET = re.compile(r"^[ \t]*+[*+] ", re.MULTILINE)
_CONFLICT_MARKER = re.compile(r"^(?:[<>|]{7}(?: .*)?|={7})$", re.MULTILINE)
_WORD = re.compile(r"\w+")


def rewritten_fields(old: Record, new: Record, before: Memory) -> list[str]:
    """List the fields that changed in a way that the contract does not allow."""
    if _is_untouched(old, new):
        return []
    names = ("recorded_at", "kind", "statement", *READERS)
    changed = [name for name in names if not _is_allowed(name, old, new, before)]
    if new.written_status not in (old.written_status, *_FORWARD.get(old.written_status, ())):
        changed.insert(0, "status")
    changed += (*_reworded(old, new), *_changed_unknown_fields(old, new))
    return list(dict.fromkeys(changed))


def with_moves(text: str, name: str, moves: Moves) -> str:
    """Follow these moves in the text of a field that holds paths."""
    if name != "scope":
        return with_pins_moved(text, moves.sources)
    paths = "|".join(map(re.escape, moves.scope)) or "(?!)"
    whole_item = rf"(?:^|(?<=[\s,`*:]))((?:\./|/)?)({paths})(?=/?(?:`|\*\*)*\s*(?:,|$))"
    return re.sub(whole_item, lambda match: match[1] + moves.scope[match[2]], text)


def only_follows(name: str, old: Record, new: Record, *steps: Moves) -> bool:
    """Tell whether a field differs only by paths that have moved, in one or more steps."""
    if name not in ("sources", "scope"):
        return False
    pins, scopes, text = path_pins(new), scope_paths(new), old.text_of(name)
    for moves in steps:
        followed = Moves(
            {was: now for was, now in moves.sources.items() if was not in pins},
            {was: now for was, now in moves.scope.items() if was not in scopes},
        )
        text = with_moves(text, name, followed)
    if name == "scope":
        return read_scope(text) == new.scope
    return _same_text(_bare(text), _bare(new.text_of(name)))


def _is_untouched(old: Record, new: Record) -> bool:
    return old is new or _as_written(old) == _as_written(new)


def _as_written(record: Record) -> tuple[object, ...]:
    lines = (*record.field_lines.values(), *record.unknown_fields, *record.repeated_fields)
    heading = (record.recorded_at, record.kind, record.written_status)
    return (*heading, record.statement, [(line.name, line.text) for line in lines])


def _is_allowed(name: str, old: Record, new: Record, before: Memory) -> bool:
    was, now = getattr(old, name), getattr(new, name)
    # Two records that a merge fused must be separable again.
    if any(line.name == name for line in old.repeated_fields):
        return True
    if name == "statement" and old.repeated_fields and now:
        return unwrap(now) in unwrap(was)
    if name in OF_THE_LAST_LOOK:
        return is_verified_again(old, new) or _is_of_the_same_look(name, old, new)
    if name in LINKS:
        kept = {record.key for record in before.named(was)}
        old_keys, new_keys = set(map(id_key, was)), set(map(id_key, now))
        # A later import can make a link between two imported records clear.
        ends = [old, *before.named(new_keys - old_keys)]
        may_grow = name == "superseded_by" or (
            name == "supersedes" and all(r.source_file for r in ends)
        )
        return kept <= new_keys and (may_grow or new_keys <= old_keys)
    if name == "recorded_at":
        return was in (None, now)
    if name in old.invalid or (name == "sources" and was and not before.has_sources(old)):
        # Correcting it is allowed. Removing it would lose what little it told.
        return bool(new.text_of(name))
    if not was:
        return True
    if name == "visibility":
        # Whether it may become public is another rule's question.
        return now is not None
    if name == "verified":
        return now is not None and now >= was
    if name == "reinforced":
        return set(was) <= set(now)
    if name in _REPLACEABLE:
        return now is not None
    if name == "statement" and (
        _same_text(_evenly_bulleted(was), _evenly_bulleted(now)) or _is_repaired(old, new)
    ):
        return True
    if name == "sources":
        return _same_text(_bare(old.text_of(name)), _bare(new.text_of(name)))
    return _same_text(old.text_of(name), new.text_of(name))


def _is_of_the_same_look(name: str, old: Record, new: Record) -> bool:
    if name == "verified_by":
        return not old.verified_by or old.verified_by == new.verified_by
    if old.fingerprint and new.fingerprint:
        return old.fingerprint.hashes == new.fingerprint.hashes
    # A first fingerprint would hide the drift since the baseline, if there were paths before.
    return old.text_of(name) == new.text_of(name) or not path_pins(old)


def _is_repaired(old: Record, new: Record) -> bool:
    """Tell whether a statement only lost conflict markers, or took in the unknown fields."""
    was, now = unwrap(_CONFLICT_MARKER.sub("", old.statement)), unwrap(new.statement)
    kept = {line.name for line in new.unknown_fields}
    moved = " ".join(f"{it.name} {it.text}" for it in old.unknown_fields if it.name not in kept)
    if not (moved and was in now):
        return was == now
    added = now.replace(was, " ", 1)
    return _words(added) == _words(moved)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("_", " "))


def _evenly_bulleted(statement: str) -> str:
    return unwrap(_BULLET.sub("- ", statement))


def _bare(sources: str) -> str:
    """Strip backticks and bold from sources, since an id may gain or lose them."""
    return sources.replace("`", "").replace("**", "")


def _same_text(was: str, now: str) -> bool:
    """Tell whether two texts are equal, apart from long hashes that were shortened."""
    if was == now:
        return True
    at = copied_to = 0
    for match in LONG_HASH.finditer(was):
        stem = was[copied_to : match.start() + SHORTEST_HASH]
        if not now.startswith(stem, at):
            return False
        at, copied_to = at + len(stem), match.end()
        for digit in match[0][SHORTEST_HASH:]:
            if now[at : at + 1] != digit:
                break
            at += 1
    return now[at:] == was[copied_to:]


def _reworded(old: Record, new: Record) -> Iterator[str]:
    """Find a changed line such as `- Status: on staging`: an invalid field, but still a claim."""
    for name in old.invalid:
        lines = [each.field_lines[name] for each in (old, new) if name in each.field_lines]
        is_prose = name in new.invalid and name not in (*REQUIRED, *LINKS) and len(lines) == 2
        if is_prose and not _same_text(*(unwrap(line.text) for line in lines)):
            yield name


def _changed_unknown_fields(old: Record, new: Record) -> Iterator[str]:
    """List the unknown fields whose value changed. Correcting a mistyped key is allowed."""
    said = {_gist(line.text) for line in (*old.field_lines.values(), *old.unknown_fields)}
    for line in new.unknown_fields:
        if not (old.repeated_fields or _gist(line.text) in said or nearest_field(line.name, 0.8)):
            yield line.name
    if old.unknown_fields:
        lines = (*new.field_lines.values(), *new.unknown_fields)
        remaining = _gist(" ".join([new.statement, *(line.text for line in lines)]))
        yield from (line.name for line in old.unknown_fields if _gist(line.text) not in remaining)


def _gist(text: str) -> str:
    return HASH_TAIL.sub("", unwrap(text))
