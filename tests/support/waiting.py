"""Waiting for what another thread or process does."""

import time

# Generous, since the machine may be running other tests. A test that passes never waits it out.
PATIENCE = 60


def eventually(look, what="it", *, until=bool, timeout=PATIENCE):
    """The first value from `look` that `until` accepts.

    A timeout shows the last value, so return the value from `look` and compare it in `until`.
    """
    deadline = time.monotonic() + timeout
    pause = 0.005
    while not until(seen := look()):
        if time.monotonic() >= deadline:
            raise AssertionError(f"Waited {timeout} s for {what}. Last saw: {seen!r}")
        time.sleep(pause)
        pause = min(pause * 1.4, 0.3)  # Each look costs the server some of its time.
    return seen


def equals(expected):
    return lambda seen: seen == expected


def at_least(minimum):
    return lambda seen: seen >= minimum


def contains(expected):
    return lambda seen: expected in seen


def is_empty(seen):
    return not seen
