"""Define what the jobs know of a forge, the same for each. Times are timezone-aware."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from bot.contract.paths import FULL_NAME as FULL_NAME
from bot.contract.tree import TreeEntry as TreeEntry

Visibility = Literal["private", "internal", "public"]
Permission = Literal["admin", "write", "read", "none"]
Conclusion = Literal["success", "neutral", "failure"]

CHECK_NAME = "onrecord"
MAX_BODY_BYTES = 65_000


@dataclass(frozen=True, slots=True)
class User:
    id: int
    login: str
    is_bot: bool = False


@dataclass(frozen=True, slots=True)
class RepoKey:
    """A repository is known by id, because names change. With a token, `installation` is 0."""

    id: int
    installation: int = 0


@dataclass(frozen=True, slots=True)
class Repository:
    key: RepoKey
    full_name: str
    owner: User
    owner_is_organisation: bool
    # Who can really read it. On Gitea, one that is not private is `internal` if its owner is
    # not public.
    visibility: Visibility
    default_branch: str
    url: str
    created_at: datetime
    archived: bool = False
    has_issues: bool = True
    has_wiki: bool = False
    has_discussions: bool = False
    description: str = field(default="", repr=False)


@dataclass(frozen=True, slots=True)
class Activity:
    """This sums up a repository's state, so that a sweep can pass over one that is unchanged."""

    stamp: str
    # This is the time of the latest push, or of the latest change to a text.
    changed_at: datetime | None


@dataclass(frozen=True, slots=True)
class RepoStatus:
    """This is what the guard reads of a repository before it reverts."""

    visibility: Visibility
    # This is the default branch's commit, or None in an empty repository.
    tip: str | None
    # These are the body and the comments of the issues that were asked for, if they exist.
    body: str | None = field(default=None, repr=False)
    comments: tuple[str, ...] = field(default=(), repr=False)


@dataclass(frozen=True, slots=True)
class Issue:
    """This is an issue, or the conversation of a pull request. A null body is an empty one."""

    number: int
    author: User
    labels: frozenset[str]
    is_open: bool
    is_pull: bool
    comment_count: int
    created_at: datetime
    updated_at: datetime
    url: str
    title: str = field(repr=False)
    body: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Comment:
    id: int
    author: User
    created_at: datetime
    updated_at: datetime
    url: str
    body: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    colour: str
    description: str


def handoff_label(name: str) -> Label:
    return Label(name, "1d76db", "Notes for whoever comes next")


@dataclass(frozen=True, slots=True)
class Branch:
    # The full name of the repository that has it, which for a pull request may be a fork.
    repository: str
    name: str


@dataclass(frozen=True, slots=True)
class PullRequest:
    number: int
    author: User
    is_open: bool
    head: str
    base_branch: str
    created_at: datetime
    url: str
    # None where the forge's listing leaves it out.
    comment_count: int | None = None
    # None once its fork has been deleted.
    branch: Branch | None = None


@dataclass(frozen=True, slots=True)
class Review:
    """This is a review that takes a side. One that was dismissed no longer approves."""

    author: User
    commit: str
    approves: bool


@dataclass(frozen=True, slots=True)
class PullSurvey:
    """This is what one listing tells of an open pull request. None is what it could not tell."""

    # This is the `stamp` of the check on its head, if there is one.
    check_stamp: str = ""
    # These are the wanted ones among the files that it changes, as its head has them.
    files: Mapping[str, bytes] | None = field(default=None, repr=False)
    comments: tuple[str, ...] | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Comparison:
    merge_base: str
    # The commits that the head has and the base lacks. The forge may cap them.
    commits: frozenset[str]


@dataclass(frozen=True, slots=True)
class Annotation:
    path: str
    line: int
    level: Literal["error", "warning", "note"]
    title: str
    message: str


@dataclass(frozen=True, slots=True)
class CheckResult:
    conclusion: Conclusion
    # One line. It is all that a commit status shows.
    title: str
    summary: str
    annotations: tuple[Annotation, ...] = ()
    url: str | None = None
    # A hash of what it was judged from, which a check run keeps out of sight.
    stamp: str = ""


@dataclass(frozen=True, slots=True)
class Lookup:
    """A lookup asks for an object that a pin names. `number` is an issue or a pull request."""

    kind: Literal["number", "commit", "run"]
    name: str


@dataclass(frozen=True, slots=True)
class ResolvedObject:
    # For a commit, its full id. For a merged pull request, its merge commit.
    commit: str | None = None
    issue: Issue | None = None


# `unchecked`: the forge could not be asked, which is not the same as `missing`.
LookupResult = ResolvedObject | Literal["missing", "unchecked"]

EventKind = Literal[
    "issue",  # opened, edited, reopened, labelled or unlabelled
    "command",  # a new comment that mentions /onrecord; `subject` is the comment's id
    "pull",  # opened, reopened, pushed to, given another base, or reviewed with a verdict
    "pull_closed",
    "rerun",  # someone asked for the check again; `subject` is the commit
    "merge_group",  # `subject` is the group's commit, `before` its base's
    "push",  # to a branch; `subject` is the new tip, `before` the old one
    "publicized",
    "content",  # other text or refs that going public would expose; `subject` is a tag's commit
    "repository",  # added, renamed, transferred, unarchived or made private
    "removed",  # deleted, or the bot lost it
]
# The only part that an event can have added to. `code` is a push that dropped no commit.
Focus = Literal["", "code", "issue", "pull", "comment", "review_comment"]


@dataclass(frozen=True, slots=True)
class Event:
    """An event is what a webhook says to look at. It holds no text, so it can be stored."""

    kind: EventKind
    repository: RepoKey
    number: int = 0
    subject: str = ""
    before: str = ""
    branch: str = ""
    sender: User | None = None
    # This only saves calls, so a forge that has no rate limit leaves it out.
    focus: Focus = field(default="", compare=False)
