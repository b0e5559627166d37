"""GraphQL's paged lists. The first page comes with its owner; the rest are fetched on demand."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.forge.github.api import Api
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
        return self._page("")

    def of_node(self, api: Api, node: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
        """Yield every entry of a node's list. The node must hold its `id` and `first_page`."""
        query = (
            "query($id: ID!, $after: String) {"
            f" node(id: $id) {{ ... on {self.owner} {{ {self._page('after: $after')} }} }} }}"
        )
        page = self._read(node)
        yield from page.nodes
        while page.page_info.has_next_page:
            variables = {"id": node.get("id"), "after": page.page_info.end_cursor}
            page = self._read(api.graphql(query, variables).whole().get("node"))
            yield from page.nodes

    def updated_since(self, repo: RepoClient, since: datetime | None) -> Iterator[dict[str, Any]]:
        """Yield a repository's list, newest change first, up to the first entry that is older.

        An entry that changes meanwhile jumps ahead of the cursor, so without `since` the
        order is by creation, which never moves.
        """
        order = "UPDATED_AT" if since else "CREATED_AT"
        fields = self._page(f"after: $after orderBy: {{field: {order}, direction: DESC}}")
        cursor = None
        while True:
            page = self._read(repo.query(fields, {"after": ("String", cursor)}).whole())
            for node in page.nodes:
                if since and read(_Updated, node).updated_at < since.replace(microsecond=0):
                    return
                yield node
            if not page.page_info.has_next_page:
                return
            cursor = page.page_info.end_cursor

    def _page(self, more: str) -> str:
        return (
            f"{self.field}(first: {self.size} {self.arguments} {more})"
            f" {{ pageInfo {{ hasNextPage endCursor }} nodes {{ {self.selection} }} }}"
        )

    def _read(self, owner: Any) -> Page[dict[str, Any]]:
        listed = read(dict[str, Any], owner).get(self.field, {})
        return read(Page[dict[str, Any]], {"nodes": []} if listed is None else listed)
