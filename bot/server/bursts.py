"""Hold jobs back during a burst of webhooks, since a forge does not resend one that timed out.

Python's threads have no priority. Beside busy workers, a webhook is stored several times slower.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

# A burst is over when no webhook has been waiting for so many seconds.
_QUIET_SECONDS = 0.025
# A burst must not stop the jobs, so one starts after so many waits of that length.
_MOST_WAITS = 4


class Bursts:
    def __init__(self) -> None:
        # Only the event loop's thread writes these two.
        self._waiting = 0
        self._ends_at = 0.0
        self._next_job = threading.Lock()

    @contextmanager
    def storing_webhook(self) -> Iterator[None]:
        self._waiting += 1
        try:
            yield
        finally:
            self._ends_at = time.monotonic() + _QUIET_SECONDS
            self._waiting -= 1

    def wait_to_start_job(self) -> None:
        with self._next_job:
            for _ in range(_MOST_WAITS):
                if self._waiting or time.monotonic() < self._ends_at:
                    time.sleep(_QUIET_SECONDS)
