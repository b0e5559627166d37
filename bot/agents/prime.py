"""Build what a session reads first. Whatever goes wrong becomes a line in it."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import TypeVar

from bot.agents import CONTEXT_BYTES
from bot.agents.open_handoffs import ForgeReading, cause_of
from bot.contract.config import Config
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH
from bot.contract.text import Unreadable, code
from bot.errors import CannotRun
from bot.reading.indexing import documents_in, has_documents
from bot.reading.load import changed_paths, damage, damage_line, snapshot_of
from bot.reading.paths import code_paths
from bot.reading.search import ask_in_a_hurry
from bot.reading.shared import shared_snapshots
from bot.repository.branch import USUAL_BASES, branch_name
from bot.repository.checkout import Checkout
from bot.repository.files import project_root
from bot.search.index import SearchIndex
from bot.search.ranking import Match, Task, rank
from bot.search.records import index_of
from bot.views.documents import DocumentEntry
from bot.views.index import (
    Index,
    ListedRecord,
    Start,
    build_index,
    could_fit,
    fit_to_budget,
    searchable,
    size_of,
)
from bot.views.index_formats import as_markdown
from bot.views.results import for_agents
from bot.views.snapshot import Snapshot, no_drift

# The rest of the command's five seconds is for loading and drawing.
FORGE_SECONDS = 3.0
_SHARED_READING_SECONDS = 0.5
# This is enough with a warm cache, even if the forge has used up the time.
_LEAST_SECONDS = 0.5
# Past these, being close to the task counts for less than holding for the whole project.
_LEADING, _FAVOURED = 5, 25
_NOT_COMPARED = (
    "Cited code was not compared in time, so any record may have drifted. Run `onrecord drift`."
)
_NOT_READ = "ADRs and notes were not read. `onrecord search TASK` reads them, or says why not."
Done = TypeVar("Done")


def _in_time(work: Callable[[], Done], deadline: float) -> Done | None:
    """Do some work in a thread, and give its result unless it fails or misses the deadline."""
    results: list[Done] = []

    def run() -> None:
        with suppress(CannotRun, OSError):
            results.append(work())

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(max(deadline - time.monotonic(), _LEAST_SECONDS))
    return next(iter(results), None)


def _compare(snapshots: list[Snapshot], shown: list[ListedRecord]) -> bool:
    for snapshot in snapshots:
        snapshot.drift([each.record for each in shown if each.snapshot is snapshot])
    return True


def _with_documents(
    checkout: Checkout, today: date, task: Task
) -> tuple[list[DocumentEntry], list[str], list[list[str]]]:
    """Give the documents, their problems and what is closest. The index on disk has read them."""
    if not has_documents(checkout):
        return [], [], []
    return ask_in_a_hurry(checkout.root, today, lambda it: (*documents_in(it), _ranked(it, task)))


def session_start(
    here: Path,
    today: date,
    started: float,
    paths: Sequence[str] = (),
    budget: int = CONTEXT_BYTES,
    repo: str | None = None,
    task: str = "",
) -> str:
    """Render what `prime` prints. `started` is when the command began, by the monotonic clock."""
    checkout = Checkout(project_root(here), is_lenient=True)
    forge = ForgeReading(checkout, repo, FORGE_SECONDS)
    forge.start()
    snapshot, branch, problems = _read_checkout(checkout, today)
    names = snapshot.config.shared
    # A session is worth the newest records, and the forge is being waited for anyway.
    deadline = started + FORGE_SECONDS - _SHARED_READING_SECONDS
    shared = shared_snapshots(checkout, today, older_than=0, deadline=deadline) if names else []
    paths = code_paths(checkout.root, paths, here)
    snapshots = [*shared, snapshot]
    work = Task(task, paths or _branch_paths(checkout), is_from_branch=not paths)
    read = _in_time(partial(_with_documents, checkout, today, work), started + FORGE_SECONDS + 0.5)
    documents, skipped, ranked = read or ([], [_NOT_READ], [])
    problems = [it for it in problems if not (documents and it == snapshot.absence)] + skipped
    handoffs, forge_problems = forge.result()
    closest, favoured = ranked or _closest(snapshots, work)

    def cold_start(snapshots: list[Snapshot], *more: str) -> Index:
        start = Start(branch, [*problems, *more, *forge_problems], closest, favoured)
        return replace(build_index(snapshots, handoffs, paths, documents=documents), start=start)

    index = cold_start(snapshots)
    # This comes after the handoffs, which matter more and would be slowed by it.
    if not _in_time(
        partial(_compare, snapshots, could_fit(index, budget)), started + FORGE_SECONDS
    ):
        index = cold_start([replace(each, drift=no_drift) for each in snapshots], _NOT_COMPARED)
    draw = partial(as_markdown, quote=for_agents)
    text = fit_to_budget(index, budget, draw)
    if size_of(text) <= budget:
        return text
    return "All was left out: the headings alone are over the budget."[: budget - 1]


def _branch_paths(checkout: Checkout) -> list[str]:
    for base in (*USUAL_BASES, "HEAD") if checkout.is_git else ():
        with suppress(CannotRun, OSError):
            return changed_paths(checkout, base)
    return []


def _closest(snapshots: list[Snapshot], task: Task) -> list[list[str]]:
    if not (task.words or task.paths):
        return [[], []]
    with index_of(entry for each in snapshots for entry in searchable(each).values()) as index:
        return _ranked(index, task)


def _ranked(index: SearchIndex, task: Task) -> list[list[str]]:
    """Name what is closest to a task, and then a longer run of the same order."""

    def name(match: Match) -> str:
        shown = index.shown(match.number)
        return DocumentEntry.from_shown(shown).place if shown and "document" in shown else match.id

    rankings = (rank(index, task, most, only_close=True) for most in (_LEADING, _FAVOURED))
    return [list(map(name, ranking.matches)) for ranking in rankings]


def _read_checkout(checkout: Checkout, today: date) -> tuple[Snapshot, str | None, list[str]]:
    problems = []
    try:
        try:
            checkout.read_config()
        except Unreadable as error:
            problems.append(f"{code(CONFIG_PATH)} {error}. The defaults were used instead.")
        snapshot = snapshot_of(checkout, today)
        problems += filter(
            None,
            ["" if checkout.config.shared else snapshot.absence, damage_line(damage(snapshot))],
        )
        return snapshot, branch_name(checkout), problems
    except (CannotRun, OSError) as error:
        problems.append(f"The memory was not read. {cause_of(error)}")
        return Snapshot(Memory(), Config(), today), None, problems
