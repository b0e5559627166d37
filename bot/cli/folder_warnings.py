"""Warn when a command seems to have been run in the wrong folder."""

import sys

from bot.local.checkout import Checkout
from bot.views.snapshot import Snapshot


def warn_if_no_memory(snapshot: Snapshot) -> None:
    if snapshot.absence:
        print(f"onrecord: {snapshot.absence}", file=sys.stderr)


def warn_if_no_project(checkout: Checkout) -> None:
    if not checkout.is_project_root:
        where = f"{checkout.root} is in no git repository"
        print(f"onrecord: {where}, so it is taken as a project's root.", file=sys.stderr)
