"""Warn when a command seems to have been run in the wrong folder, or could not read a memory."""

import sys
from collections.abc import Sequence

from bot.contract.memory import Memory
from bot.repository.checkout import Checkout
from bot.views.snapshot import Snapshot, unread
from bot.writing.remote_visibility import Visibility


def warn_of_unread(snapshots: Sequence[Snapshot]) -> None:
    for line in unread(snapshots):
        print(f"onrecord: {line}", file=sys.stderr)


def warn_if_no_project(checkout: Checkout) -> None:
    if not checkout.is_project_root:
        where = f"{checkout.root} is in no git repository"
        print(f"onrecord: {where}, so it is taken as a project's root.", file=sys.stderr)


def warn_if_unknown(visibility: Visibility, memory: Memory) -> None:
    if visibility.is_public is None and not all(record.is_public for record in memory.records):
        print(f"onrecord: Private records were let pass. {visibility.obstacle}", file=sys.stderr)
