"""Read a repository's visibility and default branch in one GraphQL call, for the guard."""

from typing import Annotated

from pydantic import BeforeValidator

from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Node, Oid, Page
from bot.forge.shapes import read
from bot.forge.values import RepoStatus, Visibility

_REPOSITORY = "visibility defaultBranchRef { target { oid } }"
_ISSUES = {"handoff": "body", "audit": "comments(last: 100) { nodes { body } }"}


class _Ref(Node):
    target: Oid


class _Text(Node):
    body: str


class _Thread(Node):
    comments: Page[_Text]


class _Status(Node):
    visibility: Annotated[Visibility, BeforeValidator(lambda name: str(name).lower())]
    default_branch_ref: _Ref | None
    handoff: _Text | None = None
    audit: _Thread | None = None


def read_status(repo: RepoClient, body_of: int, comments_of: int) -> RepoStatus:
    numbers = {name: n for name, n in zip(_ISSUES, (body_of, comments_of), strict=True) if n}
    issues = (f"{name}: issue(number: ${name}) {{ {_ISSUES[name]} }}" for name in numbers)
    variables = {name: ("Int!", number) for name, number in numbers.items()}
    answer = repo.query(" ".join([_REPOSITORY, *issues]), variables)
    found = read(_Status, answer.whole(allow_missing=True))
    return RepoStatus(
        found.visibility,
        found.default_branch_ref.target.oid if found.default_branch_ref else None,
        found.handoff.body if found.handoff else None,
        tuple(each.body for each in found.audit.comments.nodes) if found.audit else (),
    )
