"""Define what an audit asks of a forge: all beside the branches that going public would show."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, Protocol

from bot.forge.values import Focus, User

TextKind = Literal[
    "issue",
    "pull",
    "comment",
    "review",
    "commit_comment",
    "discussion",
    "release",
    "milestone",
    "label",
    "description",
]


@dataclass(frozen=True, slots=True)
class Attachment:
    """An attachment is a release asset, or a file attached to a text."""

    # Changes whenever the content can have, so that an attachment is read once.
    id: str
    url: str
    name: str = field(repr=False)
    size: int | None = None
    created_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Revision:
    at: datetime
    body: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class ForgeText:
    kind: TextKind
    # Stable, and unique in the repository, such as `issue/7` or `comment/1204`.
    id: str
    # Of the issue, pull request or discussion that it belongs to; else 0.
    number: int
    url: str
    author: User
    created_at: datetime
    updated_at: datetime
    body: str = field(repr=False)
    title: str = field(default="", repr=False)
    labels: frozenset[str] = frozenset()
    # Oldest first, without the present one.
    earlier_bodies: tuple[Revision, ...] = ()
    earlier_titles: tuple[str, ...] = field(default=(), repr=False)
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True, slots=True)
class Unread:
    """This part should have been readable and was not. The other parts still follow."""

    what: str
    why: str


@dataclass(frozen=True, slots=True)
class Push:
    # Empty for a tag.
    branch: str
    # Empty if the push created the ref.
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class GitRemote:
    url: str
    # An Authorization header's value. It must stay out of argv, URLs and git's config files.
    authorization: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Fork:
    url: str
    created_at: datetime


@dataclass(frozen=True, slots=True)
class Forks:
    listed: list[Fork]
    # The forge counts so many more that the bot may not see, made at any time.
    hidden: int = 0
    # The forge can take hours to list one.
    may_be_late: bool = False


class Exposure(Protocol):
    """This reads what one repository would expose, all of it or what changed `since` a time."""

    @property
    def shows_revisions(self) -> bool:
        """Tell whether the forge shows edit history, so that `earlier_bodies` is complete."""

    @property
    def may_hide_pushes(self) -> bool:
        """Tell whether the forge leaves some users' pushes out of `dropped_commits`."""

    @property
    def not_readable(self) -> tuple[str, ...]:
        """Describe each thing that goes public on this forge and that no API lets the bot read."""

    def code_remote(self) -> GitRemote: ...

    def wiki_remote(self) -> GitRemote | None:
        """Give the wiki's git address, or None if it has no page. Raises if that is unknown."""

    def dropped_commits(self, since: datetime | None) -> Iterator[str | Push | Unread]:
        """List the commits that force-pushes and deleted branches may have left on no ref.

        A forge that may hide pushes also lists those that it shows, so that a gap can be found.
        """

    def came_without_a_push(self, commit: str) -> bool:
        """Tell whether the forge itself put a commit on a branch, as it does in a migration."""

    def texts(self, since: datetime | None, focus: Focus = "") -> Iterator[ForgeText | Unread]:
        """List the texts. A temporary failure raises, and a lasting one is an `Unread`.

        Given a focus, texts of other kinds may be left out.
        """

    def download(self, attachment: Attachment) -> AbstractContextManager[Iterator[bytes]]:
        """Stream a file. The token goes to the forge's own host alone, redirects included."""

    def forks(self, since: datetime) -> Forks: ...

    def open_to_anonymous(self) -> tuple[str, ...]:
        """List the parts (`code`, `issues`, `wiki`) that anyone can read while it is private."""
