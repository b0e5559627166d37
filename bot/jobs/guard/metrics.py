"""Count flips, reverts and audits for `/metrics`."""

from prometheus_client import Counter

FLIPS = Counter("onrecord_flips", "Changes to public, by what came of them.", ["outcome"])
REVERTS = Counter("onrecord_reverts", "Attempts to restore a visibility.", ["result"])
AUDITS = Counter("onrecord_audits", "Audits that came to a verdict.", ["verdict"])
