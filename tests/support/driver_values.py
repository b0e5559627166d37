"""The plain values that pass between a test and a forge."""

import json
from base64 import b64encode
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Person:
    id: int
    login: str
    token: str = field(repr=False)
    # Where there is one, the drivers sign in with it in place of the token.
    password: str = field(default="", repr=False)

    @property
    def basic_authorization(self):
        pair = f"{self.login}:{self.password or self.token}"
        return f"Basic {b64encode(pair.encode()).decode()}"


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
