"""Signs that a command was run in the wrong folder."""

import sys

from bot.local.checkout import Checkout
from bot.views.snapshot import Snapshot


def say_if_empty(snapshot: Snapshot) -> None:
    if snapshot.absence:
        print(f"onrecord: {snapshot.absence}", file=sys.stderr)


def say_if_unmarked(checkout: Checkout) -> None:
    if not checkout.is_marked:
        where = f"{checkout.root} is in no git repository"
        print(f"onrecord: {where}, so it is taken as a project's root.", file=sys.stderr)
