"""Build what a session reads first. Whatever goes wrong becomes a line in it."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from bot.agents import CONTEXT_BYTES
from bot.agents.open_handoffs import ForgeReading, cause_of
from bot.contract.config import Config
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH
from bot.contract.text import Unreadable, code
from bot.errors import CannotRun
from bot.reading.load import changed_paths, damage, damage_line, snapshot_of
from bot.reading.paths import code_paths
from bot.reading.shared import shared_snapshots
from bot.repository.branch import branch_name
from bot.repository.checkout import Checkout
from bot.repository.files import project_root
from bot.search.ranking import Task, rank
from bot.search.records import index_of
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
_LEAST_DRIFT_SECONDS = 0.5
# Past these, being close to the task counts for less than holding for the whole project.
_LEADING, _FAVOURED = 5, 25
_USUAL_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "HEAD")
_NOT_COMPARED = (
    "Cited code was not compared in time, so any record may have drifted. Run `onrecord drift`."
)


def _compared_in_time(
    snapshots: list[Snapshot], shown: list[ListedRecord], deadline: float
) -> bool:
    """Compare the cited code in a thread, and tell whether that finished by the deadline."""
    done = threading.Event()

    def compare() -> None:
        with suppress(CannotRun, OSError):
            for snapshot in snapshots:
                snapshot.drift([each.record for each in shown if each.snapshot is snapshot])
            done.set()

    comparing = threading.Thread(target=compare, daemon=True)
    comparing.start()
    comparing.join(max(deadline - time.monotonic(), _LEAST_DRIFT_SECONDS))
    return done.is_set()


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
    handoffs, forge_problems = forge.result()
    paths = code_paths(checkout.root, paths, here)
    snapshots = [*shared, snapshot]
    closest, favoured = _closest(snapshots, Task(task, paths or _branch_paths(checkout)))

    def cold_start(snapshots: list[Snapshot], *more: str) -> Index:
        start = Start(branch, [*problems, *more, *forge_problems], closest, favoured)
        return replace(build_index(snapshots, handoffs, paths), start=start)

    index = cold_start(snapshots)
    # This comes after the handoffs, which matter more and would be slowed by it.
    if not _compared_in_time(snapshots, could_fit(index, budget), started + FORGE_SECONDS):
        index = cold_start([replace(each, drift=no_drift) for each in snapshots], _NOT_COMPARED)
    draw = partial(as_markdown, quote=for_agents)
    text = fit_to_budget(index, budget, draw)
    if size_of(text) <= budget:
        return text
    return "All was left out: the headings alone are over the budget."[: budget - 1]


def _branch_paths(checkout: Checkout) -> list[str]:
    for base in _USUAL_BASES if checkout.is_git else ():
        with suppress(CannotRun, OSError):
            return changed_paths(checkout, base)
    return []


def _closest(snapshots: list[Snapshot], task: Task) -> list[list[str]]:
    """List the ids that are closest to a task, and then a longer run of the same order."""
    if not (task.words or task.paths):
        return [[], []]
    with index_of(entry for each in snapshots for entry in searchable(each).values()) as index:
        rankings = [rank(index, task, most, only_close=True) for most in (_LEADING, _FAVOURED)]
    return [[match.id for match in ranking.matches] for ranking in rankings]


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
