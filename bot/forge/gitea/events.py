"""Reduce Gitea's webhooks to events, which say what to look at."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from bot.forge.gitea.shapes import ObjectId
from bot.forge.shapes import Shape, Text, UserShape, read_payload
from bot.forge.values import Event, RepoKey

Payload = Mapping[str, Any]
Id = Annotated[int, Field(gt=0, lt=2**63, strict=True)]

ISSUE_ACTIONS = {"opened", "edited", "reopened", "label_updated", "label_cleared"}
PULL_ACTIONS = {"opened", "reopened", "synchronized"}


class Identified(Shape):
    id: Id


class Envelope(Shape):
    repository: Identified
    sender: UserShape | None = None


class Conversation(Shape):
    number: Id


class Action(Shape):
    action: str


class IssueChange(Action):
    issue: Conversation


class NewComment(Identified):
    body: Text = ""


class CommentChange(IssueChange):
    comment: NewComment


class Head(Shape):
    # Empty once the branch is gone.
    sha: Annotated[str, Field(pattern=r"^[0-9a-f]{0,64}$")]


class Pull(Conversation):
    head: Head


class PullChange(Action):
    pull_request: Pull
    changes: dict[str, Any] | None = None


class PushedCommit(Shape):
    id: ObjectId


class Push(Shape):
    ref: str
    before: ObjectId
    after: ObjectId
    head_commit: PushedCommit | None = None


class NewRef(Shape):
    ref_type: str


def read_event(name: str, payload: Payload) -> list[Event]:
    if name not in READERS:
        return []
    envelope = read_payload(Envelope, payload)
    sender = envelope.sender.value() if envelope.sender else None
    return READERS[name](Event("content", RepoKey(envelope.repository.id), sender=sender), payload)


def _content(content: Event, payload: Payload) -> list[Event]:
    return [content]


def _issue(content: Event, payload: Payload) -> list[Event]:
    change = read_payload(IssueChange, payload)
    content = replace(content, number=change.issue.number)
    return [replace(content, kind="issue") if change.action in ISSUE_ACTIONS else content]


def _comment(content: Event, payload: Payload) -> list[Event]:
    change = read_payload(CommentChange, payload)
    content = replace(content, number=change.issue.number)
    if change.action == "created" and "/onrecord" in change.comment.body.lower():
        return [replace(content, kind="command", subject=str(change.comment.id)), content]
    return [content]


def _pull(content: Event, payload: Payload) -> list[Event]:
    change = read_payload(PullChange, payload)
    pull = change.pull_request
    content = replace(content, number=pull.number)
    if change.action == "closed":
        return [replace(content, kind="pull_closed", subject=pull.head.sha)]
    has_new_base = change.action == "edited" and (change.changes or {}).get("ref")
    if change.action in PULL_ACTIONS or has_new_base:
        return [replace(content, kind="pull", subject=pull.head.sha)]
    return [content]


def _verdict(content: Event, payload: Payload) -> list[Event]:
    pull = read_payload(PullChange, payload).pull_request
    return [replace(content, kind="pull", number=pull.number, subject=pull.head.sha)]


def _push(content: Event, payload: Payload) -> list[Event]:
    push = read_payload(Push, payload)
    # An id of zeros stands for no commit.
    before, after = (commit if commit.strip("0") else "" for commit in (push.before, push.after))
    if not after:
        return [content]
    if not push.ref.startswith("refs/heads/"):
        # An annotated tag's `after` is the tag's own object.
        return [replace(content, subject=push.head_commit.id if push.head_commit else after)]
    branch = push.ref.removeprefix("refs/heads/")
    return [replace(content, kind="push", subject=after, before=before, branch=branch)]


def _new_ref(content: Event, payload: Payload) -> list[Event]:
    # A new branch is told as a push too.
    return [content] if read_payload(NewRef, payload).ref_type == "tag" else []


def _repository(content: Event, payload: Payload) -> list[Event]:
    is_deleted = read_payload(Action, payload).action == "deleted"
    return [replace(content, kind="removed" if is_deleted else "repository")]


READERS: dict[str, Callable[[Event, Payload], list[Event]]] = {
    "issues": _issue,
    "issue_comment": _comment,
    "pull_request": _pull,
    "push": _push,
    "create": _new_ref,
    "repository": _repository,
    "delete": _content,
    "release": _content,
    "wiki": _content,
    # The three kinds of review.
    "pull_request_approved": _verdict,
    "pull_request_rejected": _verdict,
    "pull_request_comment": _content,
}
