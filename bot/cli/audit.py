"""Define `onrecord audit`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bot.audit.detections import Place
from bot.audit.history import Progress
from bot.audit.local_clone import audit_clone
from bot.audit.records import in_memory_file
from bot.audit.verdict import KINDS, Audit, AuditItem, by_remedy, remedy
from bot.cli.options import Format, FormatOption, gc_paused, print_json
from bot.contract.text import counted, printable
from bot.errors import CannotRun

_EXIT_CODES = {"clear": 0, "blocked": 1, "unknown": 2}


def audit(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[DIR]", help="The clone to audit, if not this one."),
    ] = None,
    repo: Annotated[
        str | None,
        typer.Option(metavar="OWNER/NAME", help="Audit everything, through the forge."),
    ] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """List what making a repository public would expose."""
    if folder and repo is not None:
        raise CannotRun("Give a folder or --repo, not both.")
    with _progress_bar() as progress:
        result = _of_clone(folder, progress) if repo is None else _through_forge(repo, progress)
    if format == Format.JSON:
        print_json(
            verdict=result.verdict,
            fingerprint=result.fingerprint,
            items=[_item_json(item) for item in result.items],
            released=result.waived,
            inspected=result.inspected,
            not_inspected=_not_inspected(result),
        )
    else:
        print("\n".join(map(printable, _lines(result, is_local=repo is None))))
    if repo is None and result.verdict == "clear" and (count := _uncommitted(folder or Path.cwd())):
        print(
            f"But the work tree holds {counted(count, 'private item')}, not yet committed. "
            "A commit would make the audit `blocked`.",
            file=sys.stderr if format == Format.JSON else sys.stdout,
        )
    raise typer.Exit(_EXIT_CODES[result.verdict])


def _of_clone(folder: Path | None, progress: Progress | None) -> Audit:
    with gc_paused():
        return audit_clone(folder or Path.cwd(), progress)


def _uncommitted(folder: Path) -> int:
    """Count what is private in the memory files of a work tree whose history is clear."""
    # Reading the config is slow to load, and most audits never come here.
    from bot.repository.checkout import Checkout

    try:
        files = Checkout.around(folder).memory().files
    except CannotRun:
        return 0
    return sum(1 for file in files for _ in in_memory_file(file))


def _not_inspected(result: Audit) -> tuple[str, ...]:
    return (*result.not_inspected, *(f"{name}: {why}" for name, why in result.skipped))


def _through_forge(name: str, progress: Progress | None) -> Audit:
    # A local audit needs none of the forges' libraries, which are slow to load.
    from bot.audit.auditor import audit_afresh
    from bot.jobs.session import open_session
    from bot.settings import load_settings
    from bot.store.engine import has_database

    # The bot's database knows of earlier revisions that Gitea no longer shows.
    with open_session(name, keeps_data=has_database(load_settings())) as session:
        return audit_afresh(session.context, progress)


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Auditing", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total + 1)


def _item_json(item: AuditItem) -> dict[str, object]:
    return {
        "kind": item.kind,
        "id": item.id,
        "places": [
            {
                "kind": place.kind,
                "ref": place.ref or None,
                "commit": place.commit or None,
                "path": place.path or None,
                "line": place.line or None,
                "issue": place.issue or None,
                "url": place.url or None,
                "earlier_version": place.is_earlier,
            }
            for place in item.places
        ],
        "hashes": sorted(item.hashes),
        "cause": item.why or None,
        "remedy": remedy(item),
    }


def _lines(result: Audit, *, is_local: bool) -> Iterator[str]:
    for advice, items in by_remedy(result.listed).items():
        for item in items:
            versions = f" ({len(item.hashes)} versions)" * (len(item.hashes) > 1)
            yield f"{KINDS[item.kind]}: {item.id}{versions}{f': {item.why}' if item.why else ''}"
            yield from (f"  {_where(place)}" for place in item.places)
            if source := result.sources.get(item.id):
                yield from (f"  imported from {_where(place)}" for place in source.places)
        yield from (f"help: {advice}", "")
    for title, parts in (
        ("Inspected", result.inspected),
        ("Not inspected", _not_inspected(result)),
    ):
        yield from (f"{title}:", *(f"  - {part}" for part in parts))
    summary = {
        "clear": "nothing private was found",
        "unknown": "nothing private was found, but not everything could be read",
        "blocked": f"{counted(len(result.listed), 'item')} in the way of publication",
    }[result.verdict]
    released = f" ({result.waived:,} released)" * bool(result.waived)
    yield from ("", f"{result.verdict}: {summary}{released}.")
    if is_local:
        yield "Only this clone was read, and nothing on the forge."
    if result.items:
        yield f"Fingerprint: {result.fingerprint}"
        yield "The safest way forward is `onrecord export DIR --with-code`, into a new repository."


def _where(place: Place) -> str:
    if not place.commit:
        return f"{'earlier version of ' * place.is_earlier}{place.kind} {place.url}"
    name = f"{place.path}:{place.line}" if place.path and place.line else place.path
    label = name if place.kind == "file" else f"{place.kind} {name}".strip()
    return f"{label} at {place.commit[:10]} on {place.ref or 'no ref'}"
