"""Print what `onrecord import` has done, or would do."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict

from bot.contract.file_tags import private_tag
from bot.contract.records import Record
from bot.contract.text import counted, listed, printable
from bot.freeform.entries import LeftOut
from bot.importing.items import Item
from bot.importing.plan import Plan
from bot.views.results import tag_json
from bot.views.tables import shortened
from bot.writing.memory_edit import EditResult

_SHAPES = {
    "decision": "one decision",
    "log": "a log",
    "groups": "repeating groups of sections",
    "table": "a table",
    "topic": "a topic note",
}


def plan_as_json(plan: Plan, written: EditResult, skipped: Mapping[str, str]) -> dict[str, object]:
    records = {record.id: record for record in written.added}

    def place(item: Item) -> dict[str, object]:
        return {"source_file": item.entry.path, "source_line": item.entry.line}

    def described(item: Item) -> dict[str, object]:
        names = ("id", "kind", "recorded_at", "descriptor", "statement", "supersedes", "path")
        return {name: getattr(records[item.id], name) for name in names} | {
            "status": item.status,
            "has_loose_link": bool(item.loose_links),
            "named_paths": item.named_paths,
        }

    return {
        "files": [
            {"path": it.path, "shape": it.shape, "left_out": list(map(asdict, it.left_out))}
            for it in plan.sources
        ],
        "skipped": [{"path": path, "reason": reason} for path, reason in skipped.items()],
        "records": [described(item) | place(item) for item in plan.items if item.is_new],
        "undecided": [
            place(item) | {"needs": {name: need.why for name, need in item.needs.items()}}
            for item in plan.items
            if item.needs and not item.match
        ],
        "already_imported": [
            place(item)
            | {"id": item.id, "differs": item.match.differs, "now_supersedes": item.gained}
            for item in plan.items
            if item.match
        ],
        **tag_json(private_tag(record.id for record in written.added if not record.is_public)),
    }


def print_plan(
    plan: Plan,
    written: EditResult,
    skipped: Mapping[str, str],
    *,
    is_applied: bool,
    offers_git: bool,
) -> None:
    if mark := private_tag(record.id for record in written.added if not record.is_public):
        print(mark)
    _print_entries(plan)
    for path, reason in skipped.items():
        print(printable(f"{path}: not read, as it is {reason}."))
    files = listed([printable(path) for path in dict.fromkeys(r.path for r in written.added)])
    count = counted(len(written.added), "record")
    if not written.added:
        links = counted(sum(len(item.gained) for item in plan.items), "link")
        said = f"Added {links}." if is_applied else f"Would add {links}. Add --apply to do so."
        print(said if any(item.gained for item in plan.items) else "Nothing to add.")
    elif is_applied:
        print(f"Wrote {count} to {files}. `onrecord check` says what each lacks.")
    else:
        print(f"Would write {count} to {files}. Add --apply to do so.")
        if flags := list(_helpful_flags(plan, written.added, offers_git=offers_git)):
            print("These flags would leave fewer gaps:", *flags, sep="\n  ")
    if done := sum(item.match is not None for item in plan.items):
        print(f"Imported before: {counted(done, 'entry', 'entries')}.")
    waiting = Counter(
        (need.lacking, need.remedy)
        for item in plan.items
        for need in item.needs.values()
        if need.remedy and not item.match
    )
    for (what, remedy), number in waiting.items():
        print(f"Waiting for {what}: {counted(number, 'entry', 'entries')}. {remedy}")


def print_left_out(path: str, passages: list[LeftOut]) -> None:
    """Print which lines of a file were not imported, grouped by the reason."""
    places = defaultdict(list)
    for it in passages:
        places[it.reason].append(f"{it.line}-{it.last_line}" if it.last_line > it.line else it.line)
    for reason, lines in places.items():
        print(printable(f"{path}:{','.join(map(str, lines))}: left out, as it is {reason}."))


def _print_entries(plan: Plan) -> None:
    items = {item.entry: item for item in plan.items}
    for source in plan.sources:
        own = [items[entry] for entry in source.entries]
        verdicts = {item: verdict for item in own if (verdict := _verdict(item))}
        if own and not verdicts:
            continue
        print(
            printable(f"{source.path}: read as {_SHAPES[source.shape]} (--shape {source.shape}).")
        )
        for item, verdict in verdicts.items():
            title = shortened(plan.redactor.word(item.entry.title.text))
            line = f"{source.path}:{item.entry.line}: {verdict}: {title}"
            print(printable(line).removesuffix(": "))
        print_left_out(source.path, source.left_out)


def _verdict(item: Item) -> str:
    if item.match:
        edited = f"edited since it became {item.id}, or not imported whole"
        linked = f"{item.id} now replaces {listed(item.gained)}" if item.gained else ""
        return linked or edited * item.match.differs
    if item.needs:
        return f"waits, as {listed([need.why for need in item.needs.values()])}"
    facts = [item.kind, item.status, str(item.day)]
    if item.predecessors:
        facts.append(f"replaces {listed([old.id for old in item.predecessors])}")
    if any(not link.is_whole for link in item.loose_links):
        facts.append("a link to only a part supersedes nothing and stays as text")
    elif item.loose_links:
        facts.append("a link that is not clear stays as text")
    if item.named_paths:
        facts.append(f"names {listed(item.named_paths)}")
    return f"{item.id} ({', '.join(facts)})"


def _helpful_flags(plan: Plan, added: list[Record], *, offers_git: bool) -> Iterator[str]:
    """Suggest the flags that would fill the new records' gaps, with placeholders for values."""
    lacks_author = any("author" in record.absent for record in added)
    if offers_git and (lacks_author or any(not record.sources for record in added)):
        yield "--from-git: cite the commit that added each entry, and take its author"
    elif lacks_author:
        yield "--author NAME: who decided, where an entry does not say"
    if not plan.options.author_kind and any(record.author is None for record in added):
        yield "--author-kind human|agent: what the authors are"
    unscoped = {record.id for record in added if not record.scope}
    named = {item.id for item in plan.items if item.named_paths} & unscoped
    if named:
        entries = counted(len(named), "entry", "entries")
        yield f"--scope-from-text: take as scope the paths named by {entries}"
    if unscoped - named:
        yield "--scope TEXT: what the entries are about, as `path PATH` or `project NAME`"
