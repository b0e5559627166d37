"""Count flips, reverts and lost reports for `/metrics`."""

from prometheus_client import Counter

FLIPS = Counter("onrecord_flips", "Changes to public, by what came of them.", ["outcome"])
REVERTS = Counter("onrecord_reverts", "Attempts to restore a visibility.", ["result"])
UNDELIVERED = Counter("onrecord_reports_undelivered", "Guard reports that no issue could take.")
