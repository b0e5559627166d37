"""Define `onrecord index`."""

import sys
from contextlib import closing
from dataclasses import replace
from datetime import date
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bot.check.work_tree import concerned_since
from bot.cli.options import TodayOption, gc_paused, today_or
from bot.cli.problems import refusing, warn_of_unread
from bot.cli.read import Paths, Public
from bot.cli.saved_output import refuse_publishing
from bot.contract.paths import concerns, is_memory_path
from bot.errors import Refusal
from bot.reading.details import documents_of
from bot.reading.load import (
    changed_paths,
    only_public,
    refuse_damage,
    snapshot_of,
    snapshot_of_other,
)
from bot.reading.paths import code_paths
from bot.reading.shared import shared_snapshots
from bot.repository.checkout import Checkout
from bot.repository.files import replace_file
from bot.views import index_formats, index_page
from bot.views.documents import DocumentEntry
from bot.views.handoffs import HandoffList
from bot.views.index import build_index, fit_to_budget, size_of
from bot.views.public import PrivateNames
from bot.views.snapshot import Snapshot

_MARK_WITHIN_BYTES = 1024


class IndexFormat(StrEnum):
    MARKDOWN = "markdown"
    TEXT = "text"
    JSON = "json"
    HTML = "html"


_DRAW = {IndexFormat.JSON: index_formats.as_json, IndexFormat.HTML: index_page.as_html}


def index(
    path: Paths = None,
    base: Annotated[
        str | None,
        typer.Option(metavar="REF", help="Only records that govern or cite what changed since."),
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option(min=1, metavar="BYTES", help="Stay under this size. Open questions stay."),
    ] = None,
    repo: Annotated[
        str | None, typer.Option(metavar="OWNER/NAME", help="Add its open handoffs.")
    ] = None,
    also: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Put this checkout's records first.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write to this file, if it is new or was generated."),
    ] = None,
    public: Public = False,
    format: Annotated[
        IndexFormat, typer.Option(help="How to print the result.")
    ] = IndexFormat.MARKDOWN,
    today: TodayOption = None,
) -> None:
    """Say what is open and what is current, for a reader who starts cold."""
    checkout, day = Checkout.around(Path.cwd()), today_or(today)
    with refusing(format), gc_paused():
        if output:
            _refuse_output(checkout, output, format)
        snapshots = _snapshots(checkout, day, also or [])
        if output or format == IndexFormat.HTML:
            snapshots = list(map(_dated, snapshots))
        documents = [] if public else _documents(checkout, day, base)
        if snapshots[-1].memory.files or snapshots[1:] or not documents:
            warn_of_unread(snapshots)
        refuse_damage(snapshots)
        handoffs = None if repo is None else _open_handoffs(checkout, repo)
        concerned = None if base is None else concerned_since(checkout, snapshots[-1].memory, base)
        if public:
            handoffs = handoffs and _public_handoffs(handoffs, snapshots)
            snapshots = only_public(snapshots)
        refuse_publishing(checkout, snapshots, output)
        paths = code_paths(checkout.root, path or (), Path.cwd())
        chosen = build_index(
            snapshots,
            handoffs,
            paths,
            with_past=format == IndexFormat.HTML,
            concerned=concerned,
            documents=documents,
        )
        draw = partial(_DRAW.get(format, index_formats.as_markdown), is_file=output is not None)
        text = fit_to_budget(chosen, budget, draw) if budget else draw(chosen)
    if budget and size_of(text) > budget:
        least = f"The open questions and the headings alone take {size_of(text):,} bytes"
        print(f"onrecord: {least}, which is over the budget.", file=sys.stderr)
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        replace_file(output, f"{text}\n".encode(errors="replace"))
        print(f"Wrote {output} with --format {format}.", file=sys.stderr)
    else:
        print(text)


def _snapshots(checkout: Checkout, today: date, also: list[Path]) -> list[Snapshot]:
    """Read every memory. A folder with a shared memory's name stands in for its clone."""
    folders = {folder.resolve(): folder for folder in also}
    folders.pop(checkout.root, None)
    others = [snapshot_of_other(folder, today) for folder in folders.values()]
    shared = shared_snapshots(checkout, today, without=[other.name for other in others])
    return [*others, *shared, snapshot_of(checkout, today)]


def _documents(checkout: Checkout, today: date, base: str | None) -> list[DocumentEntry]:
    entries, problems = documents_of(checkout, today)
    for problem in problems:
        print(f"onrecord: {problem}", file=sys.stderr)
    if base is None:
        return entries
    changed = changed_paths(checkout, base)
    return [entry for entry in entries if concerns(entry.scope, changed)]


def _dated(snapshot: Snapshot) -> Snapshot:
    """Give a copy's age as a date, which stays true in a file that is read later."""
    if not (snapshot.shared and (fetched_at := snapshot.shared.fetched_at)):
        return snapshot
    return replace(snapshot, shared=replace(snapshot.shared, age=f"on {fetched_at.date()}"))


def _refuse_output(checkout: Checkout, output: Path, format: IndexFormat) -> None:
    is_among_memory = is_memory_path(checkout.name_of(output), checkout.config.memory)
    if is_among_memory and format == IndexFormat.JSON:
        raise Refusal(f"{output} would be read as a memory file. Give JSON another name.")
    if output.is_symlink() or (output.exists() and not output.is_file()):
        raise Refusal(f"{output} is not a plain file.")
    if not output.exists():
        return
    with output.open("rb") as file:
        start = file.read(_MARK_WITHIN_BYTES).decode(errors="replace")
    if not index_formats.is_generated_index(start):
        raise Refusal(f"{output} is not marked as generated, so it is left as it is.")
    if checkout.load(checkout.entries_under([output])).records:
        raise Refusal(f"Somebody has added records to {output}. Move them to a memory file.")


def _open_handoffs(checkout: Checkout, repo: str) -> HandoffList:
    """Ask the forge with the bot's credentials, or with the user's own if there are none."""
    # The forges' libraries are slow to load, and nothing else here needs them.
    from bot.forge.connect import connect, find_repository
    from bot.handoffs.reading import Handoffs, handoffs_of
    from bot.settings import load_settings

    if (settings := load_settings()).has_credentials:
        with closing(connect(settings)) as forge:
            return next(Handoffs(checkout, forge, find_repository(forge, repo)).readings())
    with handoffs_of(checkout, repo) as handoffs:
        return next(handoffs.readings())


def _public_handoffs(found: HandoffList, snapshots: list[Snapshot]) -> HandoffList:
    hide = PrivateNames(snapshots[-1].memory, snapshots).prose
    public = [
        replace(
            handoff,
            title=hide(handoff.title),
            body=hide(handoff.body),
            state=hide(handoff.state),
            uncertainty=hide(handoff.uncertainty),
            next_steps=list(map(hide, handoff.next_steps)),
        )
        for handoff in found.handoffs
        if handoff.is_public
    ]
    return replace(found, handoffs=public)
