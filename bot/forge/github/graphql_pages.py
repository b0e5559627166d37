"""Page through GraphQL lists. The first page comes with its owner, and the rest on demand."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.forge.github.api import Api, TooCostly
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Node, Page
from bot.forge.shapes import Time, read


class _Updated(Node):
    updated_at: Time


@dataclass(frozen=True, slots=True)
class Connection:
    # The GraphQL type that has it.
    owner: str
    field: str
    selection: str
    arguments: str = ""
    size: int = 100

    @property
    def first_page(self) -> str:
        return self._field(self.size, "")

    def of_node(self, api: Api, node: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        """Yield every entry of a node's list. The node must hold its `id` and `first_page`."""

        def ask(field: str, cursor: str | None) -> Any:
            query = (
                "query($id: ID!, $after: String) {"
                f" node(id: $id) {{ ... on {self.owner} {{ {field} }} }} }}"
            )
            return api.graphql(query, {"id": node.get("id"), "after": cursor}).whole().get("node")

        page = self._read(node)
        yield from page.nodes
        if page.page_info.has_next_page:
            yield from self._pages(ask, "", page.page_info.end_cursor)

    def of_repository(self, repo: RepoClient, arguments: str = "") -> Iterator[dict[str, Any]]:
        return self._pages(
            lambda field, cursor: repo.query(field, {"after": ("String", cursor)}).whole(),
            arguments,
        )

    def updated_since(self, repo: RepoClient, since: datetime | None) -> Iterator[dict[str, Any]]:
        """Yield a repository's list, newest change first, up to the first entry that is older.

        An entry that changes meanwhile jumps ahead of the cursor, so without `since` the
        order is by creation, which never moves.
        """
        order = "UPDATED_AT" if since else "CREATED_AT"
        for node in self.of_repository(repo, f"orderBy: {{field: {order}, direction: DESC}}"):
            if since and read(_Updated, node).updated_at < since.replace(microsecond=0):
                return
            yield node

    def _pages(
        self, ask: Callable[[str, str | None], Any], arguments: str, cursor: str | None = None
    ) -> Iterator[dict[str, Any]]:
        """Yield the entries after a cursor. A page that is too costly is asked for at half size."""
        size = self.size
        while True:
            try:
                page = self._read(ask(self._field(size, f"after: $after {arguments}"), cursor))
            except TooCostly:
                if not (size := size // 2):
                    raise
                continue
            yield from page.nodes
            if not page.page_info.has_next_page:
                return
            cursor = page.page_info.end_cursor

    def _field(self, size: int, more: str) -> str:
        return (
            f"{self.field}(first: {size} {self.arguments} {more})"
            f" {{ pageInfo {{ hasNextPage endCursor }} nodes {{ {self.selection} }} }}"
        )

    def _read(self, owner: Any) -> Page[dict[str, Any]]:
        listed = read(dict[str, Any], owner).get(self.field, {})
        return read(Page[dict[str, Any]], {"nodes": []} if listed is None else listed)
