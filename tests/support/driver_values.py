"""The plain values that pass between a test and a forge."""

import json
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Person:
    id: int
    login: str
    token: str = field(repr=False)


@dataclass(frozen=True)
class Delivery:
    """A signed webhook as the forge sent it. Header names are in lower case."""

    headers: dict[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def event(self):
        return self.headers["x-github-event"]

    @property
    def payload(self):
        return json.loads(self.body)

    def __repr__(self):
        return f"<Delivery {self.event} {self.payload.get('action', '')}>"


@dataclass(frozen=True)
class Check:
    """The `onrecord` check of a commit. A commit status has no summary and no annotations."""

    conclusion: str  # success, neutral or failure
    title: str
    summary: str | None = None
    # Of `bot.forge.values.Annotation`.
    annotations: tuple | None = None


@dataclass(frozen=True)
class Symlink:
    """In place of a file's content."""

    target: str
