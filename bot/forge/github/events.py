"""Reduce GitHub's webhooks to events, which say what to look at."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from pydantic import Field

from bot.forge.github.shapes import Identified, Sha
from bot.forge.shapes import Many, Shape, Text, UserShape, read_payload
from bot.forge.values import CHECK_NAME, Event, EventKind, Focus, RepoKey

BRANCHES = "refs/heads/"
COMMIT = r"^[0-9a-f]{40}([0-9a-f]{24})?$"

ISSUE_ACTIONS = {"opened", "edited", "reopened", "labeled", "unlabeled"}
PULL_ACTIONS = {"opened", "reopened", "synchronize"}
REPOSITORY_ACTIONS: dict[str, EventKind] = {
    "publicized": "publicized",
    "deleted": "removed",
    **dict.fromkeys(
        ("created", "renamed", "transferred", "unarchived", "privatized"), "repository"
    ),
}
INSTALLATION_ACTIONS: dict[str, EventKind] = {
    **dict.fromkeys(("created", "unsuspend", "new_permissions_accepted"), "repository"),
    **dict.fromkeys(("deleted", "suspend"), "removed"),
}
FOCUSES: dict[str, Focus] = {
    "issues": "issue",
    "issue_comment": "comment",
    "pull_request": "pull",
    "pull_request_review": "pull",
    "pull_request_review_comment": "review_comment",
}
CONTENT_EVENTS = (
    "commit_comment",
    "delete",
    "discussion",
    "discussion_comment",
    "gollum",
    "pull_request_review_comment",
    "release",
)


class _Thread(Shape):
    number: int


class _Comment(Shape):
    id: int
    body: Text


class _Head(Sha):
    repo: Identified | None = None


class _Pull(_Thread):
    head: _Head


class _Review(Shape):
    state: str = "commented"


class _Base(Shape):
    repo: Identified


class _CheckedPull(_Thread):
    base: _Base


class _Checked(Shape):
    head_sha: str = Field(pattern=COMMIT)
    name: str = CHECK_NAME
    pull_requests: Many[_CheckedPull] = Field(default_factory=list)


class _Group(Shape):
    head_sha: str = Field(pattern=COMMIT)
    head_ref: str
    base_sha: str = Field(pattern=COMMIT)


class _Push(Shape):
    ref: str
    before: str = Field(pattern=COMMIT)
    after: str = Field(pattern=COMMIT)
    forced: bool = True


class _Envelope(Shape):
    action: str = ""
    installation: Identified | None = None
    sender: UserShape | None = None


class _Hook:
    """This wraps a webhook's payload, and validates each part only when it is needed."""

    def __init__(self, name: str, payload: Mapping[str, Any]) -> None:
        self.name = name
        self.payload = payload
        self._envelope = read_payload(_Envelope, payload)
        self.action = self._envelope.action

    def part(self, key: str, shape: Any) -> Any:
        return read_payload(dict[str, shape], {key: self.payload.get(key)})[key]

    def event(self, kind: EventKind, repository: int | None = None, **details: Any) -> Event:
        installation, sender = self._envelope.installation, self._envelope.sender
        if repository is None:
            repository = self.part("repository", Identified).id
        key = RepoKey(repository, installation.id if installation else 0)
        details |= {"sender": sender.value() if sender else None, "focus": self._focus()}
        return Event(kind, key, **details)

    def _focus(self) -> Focus:
        if self.name == "push":
            push = read_payload(_Push, self.payload)
            return "" if push.forced or not push.after.strip("0") else "code"
        if self.action == "synchronize":
            # No event says whether a push to a fork was forced.
            source = self.part("pull_request", _Pull).head.repo
            return "pull" if source == self.part("repository", Identified) else ""
        return "" if self.action in ("deleted", "transferred") else FOCUSES.get(self.name, "")

    def for_each(self, key: str, kind: EventKind) -> list[Event]:
        return [self.event(kind, each.id) for each in self.part(key, Many[Identified])]


def read_event(name: str, payload: Mapping[str, Any]) -> list[Event]:
    reader = READERS.get(name)
    return list(reader(_Hook(name, payload))) if reader else []


def _issues(hook: _Hook) -> Iterator[Event]:
    issue = hook.part("issue", _Thread)
    kind: EventKind = "issue" if hook.action in ISSUE_ACTIONS else "content"
    yield hook.event(kind, number=issue.number)


def _issue_comment(hook: _Hook) -> Iterator[Event]:
    number = hook.part("issue", _Thread).number
    if hook.action == "created":
        comment = hook.part("comment", _Comment)
        if "/onrecord" in comment.body.lower():
            yield hook.event("command", number=number, subject=str(comment.id))
    yield hook.event("content", number=number)


def _pull_request(hook: _Hook) -> Iterator[Event]:
    pull = hook.part("pull_request", _Pull)
    details = {"number": pull.number, "subject": pull.head.sha}
    changes = hook.part("changes", dict[str, Any] | None) or {}
    if hook.action in PULL_ACTIONS or (hook.action == "edited" and "base" in changes):
        yield hook.event("pull", **details)
    if hook.action == "closed":
        yield hook.event("pull_closed", **details)
    if hook.action == "edited":
        yield hook.event("content", number=pull.number)


def _review(hook: _Hook) -> Iterator[Event]:
    if hook.action != "edited" and hook.part("review", _Review).state.lower() != "commented":
        pull = hook.part("pull_request", _Pull)
        yield hook.event("pull", number=pull.number, subject=pull.head.sha)
    else:
        yield hook.event("content")


def _check(hook: _Hook) -> Iterator[Event]:
    if hook.action != "rerequested":
        return
    checked = hook.part(hook.name, _Checked)
    if checked.name == CHECK_NAME:
        # The list names pull requests from here into forks, and none from a fork into here.
        # Without a number, the job goes by the commit.
        here = hook.part("repository", Identified)
        ours = [pull.number for pull in checked.pull_requests if pull.base.repo == here]
        number = ours[0] if len(ours) == 1 else 0
        yield hook.event("rerun", number=number, subject=checked.head_sha)


def _merge_group(hook: _Hook) -> Iterator[Event]:
    if hook.action == "checks_requested":
        group = hook.part("merge_group", _Group)
        branch = group.head_ref.removeprefix(BRANCHES)
        yield hook.event(
            "merge_group", subject=group.head_sha, before=group.base_sha, branch=branch
        )


def _push(hook: _Hook) -> Iterator[Event]:
    push = read_payload(_Push, hook.payload)
    is_deletion = not push.after.strip("0")
    if is_deletion or not push.ref.startswith(BRANCHES):
        yield hook.event("content")
    else:
        before = push.before if push.before.strip("0") else ""
        branch = push.ref.removeprefix(BRANCHES)
        yield hook.event("push", subject=push.after, before=before, branch=branch)


def _create(hook: _Hook) -> Iterator[Event]:
    # A new branch is told of by a push as well.
    if hook.payload.get("ref_type") == "tag":
        yield hook.event("content")


def _repository(hook: _Hook) -> Iterator[Event]:
    kind = "publicized" if hook.name == "public" else REPOSITORY_ACTIONS.get(hook.action)
    changes = hook.part("changes", dict[str, Any] | None) or {}
    if hook.action == "edited" and "default_branch" in changes:
        kind = "repository"
    if kind:
        yield hook.event(kind)


def _installation(hook: _Hook) -> Iterator[Event]:
    if kind := INSTALLATION_ACTIONS.get(hook.action):
        yield from hook.for_each("repositories", kind)


def _installation_repositories(hook: _Hook) -> Iterator[Event]:
    yield from hook.for_each("repositories_added", "repository")
    yield from hook.for_each("repositories_removed", "removed")


def _content(hook: _Hook) -> Iterator[Event]:
    yield hook.event("content")


READERS: dict[str, Callable[[_Hook], Iterator[Event]]] = {
    "issues": _issues,
    "issue_comment": _issue_comment,
    "pull_request": _pull_request,
    "pull_request_review": _review,
    "check_run": _check,
    "check_suite": _check,
    "merge_group": _merge_group,
    "push": _push,
    "create": _create,
    "repository": _repository,
    "public": _repository,
    "installation": _installation,
    "installation_repositories": _installation_repositories,
    **dict.fromkeys(CONTENT_EVENTS, _content),
}
