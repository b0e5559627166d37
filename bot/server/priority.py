"""Letting urgent work go first. Python's threads have no priority, and share one interpreter.

A forge does not send a webhook again if its answer was late, and a revert is a race. Beside a
dozen busy workers, each would wait for the interpreter again at every query.
"""

import time

# So that an endless stream of webhooks slows the jobs, and cannot stop them.
_LONGEST_PAUSE = 0.25

_urgent_until = 0.0


def pause_workers(seconds: float) -> None:
    global _urgent_until
    _urgent_until = max(_urgent_until, time.monotonic() + seconds)


def wait_while_paused() -> None:
    latest = time.monotonic() + _LONGEST_PAUSE
    while (pause := min(_urgent_until, latest) - time.monotonic()) > 0:
        time.sleep(pause)
