"""Hold jobs back during a burst of webhooks, since a forge does not resend one that timed out.

Python's threads have no priority. Beside busy workers, a webhook is stored several times slower.
"""

import threading
import time

# A burst is over when no webhook has come for so many seconds.
_QUIET_SECONDS = 0.03
# A burst must not stop the jobs, so one starts every so many seconds.
_SECONDS_BETWEEN_JOBS = 0.1


class Bursts:
    def __init__(self) -> None:
        self._ends_at = 0.0
        self._next_job = threading.Lock()

    def note_webhook(self) -> None:
        self._ends_at = time.monotonic() + _QUIET_SECONDS

    def wait_to_start_job(self) -> None:
        with self._next_job:
            latest = time.monotonic() + _SECONDS_BETWEEN_JOBS
            while (seconds := min(self._ends_at, latest) - time.monotonic()) > 0:
                time.sleep(seconds)
