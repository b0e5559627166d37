"""Keep baselines and pin states in the git folder. Deleting the file changes no answer."""

import json
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from bot.contract.evidence import PinDrift
from bot.contract.pins import Pin
from bot.repository.baselines import Baseline
from bot.repository.files import replace_file

_PIN_FIELDS = [field.name for field in fields(Pin)]


class DriftCache:
    """The cache holds ids, paths and hashes, and none of a record's text or a file's."""

    def __init__(self, path: Path, stamp: str) -> None:
        self._path, self._stamp = path, stamp
        self.head: str | None = None
        self.baselines: dict[str, Baseline] = {}
        # By a pin and its baseline: the files that the state was worked out from, and the state.
        self.states: dict[str, tuple[str, PinDrift | None]] = {}
        self.has_news = False
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            kept = json.loads(path.read_bytes())
            if kept["stamp"] == stamp:
                baselines = {key: Baseline(*pair) for key, pair in kept["baselines"].items()}
                states = {key: (on, _state(it)) for key, (on, it) in kept["states"].items()}
                self.head, self.baselines, self.states = kept["head"], baselines, states

    def save(self) -> None:
        if self.has_news:
            kept = {"head": self.head, "baselines": self.baselines, "states": self.states}
            text = json.dumps({"stamp": self._stamp, **kept}, default=_as_list)
            # The git folder may be read-only.
            with suppress(OSError):
                replace_file(self._path, text.encode())


def _as_list(value: Pin | PinDrift) -> list[object]:
    names = _PIN_FIELDS if isinstance(value, Pin) else [field.name for field in fields(value)]
    return [getattr(value, name) for name in names]


def _pin(values: Any) -> Any:
    if not isinstance(values, list):
        return values
    return Pin(*(tuple(it) if isinstance(it, list) else it for it in values))  # type: ignore[arg-type]


def _state(values: Any) -> PinDrift | None:
    return values and PinDrift(*map(_pin, values))
