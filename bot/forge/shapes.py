"""Read the REST answers that GitHub and Gitea have in common into our values.

The models name only the fields that are used, so that a forge may add or drop any other.
An adapter adds its own by subclassing `Shape`, and reads every answer with `read`.
"""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    TypeAdapter,
    ValidationError,
)

from bot.forge.errors import Unavailable
from bot.forge.exposure import ForgeText, TextKind
from bot.forge.values import Branch, Comment, Issue, PullRequest, Repository, Review, User

T = TypeVar("T")

# Stands for every deleted account. Its id is nobody's, so it has no rights.
GHOST = User(0, "ghost")

Time = Annotated[AwareDatetime, AfterValidator(lambda when: when.astimezone(UTC))]
Text = Annotated[str, BeforeValidator(lambda text: "" if text is None else text)]
# Go writes an empty list as null.
Many = Annotated[list[T], BeforeValidator(lambda items: [] if items is None else items)]


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True, defer_build=True)


class UserShape(Shape):
    id: int
    login: str
    type: str | None = None

    def value(self) -> User:
        # Gitea has no `type`. Its own actor for workflows has the id -2.
        return User(self.id, self.login, is_bot=self.type == "Bot" or self.id == -2)


Author = Annotated[
    UserShape,
    BeforeValidator(lambda user: {"id": GHOST.id, "login": GHOST.login} if user is None else user),
]


class LabelShape(Shape):
    id: int = 0
    name: str


class IssueShape(Shape):
    number: int
    user: Author
    title: Text
    body: Text = ""
    labels: Many[LabelShape]
    state: str
    comments: int
    pull_request: dict[str, Any] | None = None
    created_at: Time
    updated_at: Time
    html_url: str

    def value(self) -> Issue:
        return Issue(
            number=self.number,
            author=self.user.value(),
            labels=frozenset(label.name for label in self.labels),
            is_open=self.state == "open",
            is_pull=self.pull_request is not None,
            comment_count=self.comments,
            created_at=self.created_at,
            updated_at=self.updated_at,
            url=self.html_url,
            title=self.title,
            body=self.body,
        )


class CommentShape(Shape):
    id: int
    user: Author
    body: Text = ""
    created_at: Time
    updated_at: Time
    html_url: str

    def value(self) -> Comment:
        return Comment(
            self.id, self.user.value(), self.created_at, self.updated_at, self.html_url, self.body
        )


class _Named(Shape):
    full_name: str


class BranchShape(Shape):
    ref: str
    sha: str
    repo: _Named | None = None


class PullShape(Shape):
    number: int
    user: Author
    state: str
    head: BranchShape
    base: BranchShape
    comments: int | None = None
    created_at: Time
    html_url: str

    def value(self) -> PullRequest:
        return PullRequest(
            number=self.number,
            author=self.user.value(),
            is_open=self.state == "open",
            head=self.head.sha,
            base_branch=self.base.ref,
            created_at=self.created_at,
            url=self.html_url,
            comment_count=self.comments,
            branch=Branch(self.head.repo.full_name, self.head.ref) if self.head.repo else None,
        )


class ReviewShape(Shape):
    user: Author
    state: str
    commit_id: Text = ""
    # GitHub has the state `DISMISSED` instead.
    dismissed: bool = False


def verdicts(reviews: Iterable[ReviewShape]) -> list[Review]:
    """Keep the reviews that take a side, since a later comment leaves an approval standing."""
    return [
        Review(it.user.value(), it.commit_id, it.state == "APPROVED" and not it.dismissed)
        for it in reviews
        if it.state in ("APPROVED", "CHANGES_REQUESTED", "REQUEST_CHANGES", "DISMISSED")
    ]


def read(shape: type[T], answer: Any) -> T:
    """Validate an answer as this shape or `list[...]`. A malformed one is `Unavailable`."""
    try:
        return read_payload(shape, answer)
    except ValueError as error:
        raise Unavailable(f"The forge's answer is malformed: {error}") from None


def read_payload(shape: type[T], payload: Any) -> T:
    """Validate a webhook's payload. `ValueError` names the field, and never quotes a value."""
    try:
        value: T = _adapter(shape).validate_python(payload)  # type: ignore[arg-type]
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the top level"
        problem = "missing" if first["type"] == "missing" else "not valid"
        raise ValueError(f"{place} is {problem}") from None
    return value


def timestamp(when: datetime) -> str:
    """Format a time as both forges take it in a query."""
    return when.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def issue_changes(title: str | None, body: str | None, is_open: bool | None) -> dict[str, str]:
    """Build the body with which both forges edit an issue."""
    state = None if is_open is None else "open" if is_open else "closed"
    fields = {"title": title, "body": body, "state": state}
    return {name: value for name, value in fields.items() if value is not None}


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


class Described(Shape):
    """Both forges give milestones, which have a title, and labels, which have a name, like this."""

    id: int
    title: Text = ""
    name: Text = ""
    description: Text = ""


def described_texts(
    repository: Repository, kind: TextKind, items: Iterable[Described]
) -> Iterator[ForgeText]:
    # Only writers can change these, so who did and when is of no account.
    for item in items:
        # A label's name alone is too short to hold a record.
        if not (item.description or item.title):
            continue
        yield ForgeText(
            kind=kind,
            id=f"{kind}/{item.id}",
            number=0,
            url=repository.url if kind == "description" else f"{repository.url}/{kind}s",
            author=repository.owner,
            created_at=repository.created_at,
            updated_at=repository.created_at,
            body=item.description,
            title=item.title or item.name,
        )


def own_description(repository: Repository) -> Iterator[ForgeText]:
    described = Described(id=repository.key.id, description=repository.description)
    return described_texts(repository, "description", [described])
