"""Present the descriptions of a repository, its milestones and its labels as audited texts."""

from collections.abc import Iterable, Iterator

from bot.forge.exposure import ForgeText, TextKind
from bot.forge.shapes import Shape, Text
from bot.forge.values import Repository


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
