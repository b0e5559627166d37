"""Read branches, trees and blobs through GitHub's API."""

import base64
from collections.abc import Collection
from datetime import datetime
from urllib.parse import quote

from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.github.repo_client import RepoClient
from bot.forge.github.shapes import Node, Sha
from bot.forge.http import body_of
from bot.forge.shapes import Shape, read, timestamp
from bot.forge.values import TreeEntry
from bot.git.objects import blob_id

# GraphQL cuts a text at about half a megabyte, so this also bounds the size of an answer.
BLOBS_A_QUERY = 50
SYMLINK = "120000"
EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


class _Ref(Shape):
    object: Sha


class _Commit(Shape):
    tree: Sha


class _Entry(Shape):
    path: str
    mode: str
    type: str
    sha: str
    size: int = 0


class _Tree(Shape):
    tree: list[_Entry]
    truncated: bool


class _Blob(Shape):
    content: str


class _BlobText(Node):
    text: str | None = None


def branch_tip(repo: RepoClient, branch: str) -> str | None:
    response = repo.api.send("GET", f"{repo.path}/git/ref/heads/{quote(branch)}")
    # 409: the repository is empty.
    if response.status_code in (404, 409):
        repo.describe()
        return None
    return body_of(_Ref, response).object.sha


def commit_before(repo: RepoClient, branch: str, when: datetime) -> str | None:
    query = {"sha": branch, "until": timestamp(when), "per_page": 1}
    response = repo.api.send("GET", f"{repo.path}/commits", params=query)
    return next((commit.sha for commit in body_of(list[Sha], response)), None)


def tree(repo: RepoClient, commit: str) -> dict[str, TreeEntry]:
    commit = quote(commit, safe="")
    try:
        return _files(repo, commit, "")
    except NotFound:
        # GitHub does not store the empty tree, and answers 404 for it.
        if repo.api.get(_Commit, f"{repo.path}/git/commits/{commit}").tree.sha == EMPTY_TREE:
            return {}
        raise


def blobs(repo: RepoClient, ids: Collection[str]) -> dict[str, bytes]:
    wanted = sorted(set(ids))
    found: dict[str, bytes] = {}
    if len(wanted) > 1:
        for start in range(0, len(wanted), BLOBS_A_QUERY):
            found |= _intact_texts(repo, wanted[start : start + BLOBS_A_QUERY])
    return {blob: found[blob] if blob in found else _blob(repo, blob) for blob in wanted}


def _files(repo: RepoClient, tree_id: str, prefix: str) -> dict[str, TreeEntry]:
    path = f"{repo.path}/git/trees/{tree_id}"
    listing = repo.api.get(_Tree, path, recursive=1)
    files: dict[str, TreeEntry] = {}
    if listing.truncated:
        listing = repo.api.get(_Tree, path)
        if listing.truncated:
            raise Refused("A folder has more entries than GitHub will list")
        for entry in listing.tree:
            if entry.type == "tree":
                files |= _files(repo, entry.sha, f"{prefix}{entry.path}/")
    for entry in listing.tree:
        if entry.type == "blob":
            files[prefix + entry.path] = TreeEntry(entry.sha, entry.size, entry.mode == SYMLINK)
    return files


def _intact_texts(repo: RepoClient, ids: list[str]) -> dict[str, bytes]:
    """Fetch blobs by GraphQL, keeping those that hash to their id. It cuts or recodes some."""
    names = {f"b{index}": blob for index, blob in enumerate(ids)}
    fields = " ".join(
        f"{name}: object(oid: ${name}) {{ ... on Blob {{ text }} }}" for name in names
    )
    try:
        answer = repo.query(fields, {name: ("GitObjectID", id_) for name, id_ in names.items()})
    except Refused:
        return {}
    found = {}
    for name, blob in names.items():
        text = read(_BlobText, (answer.data or {}).get(name) or {}).text
        if text is not None and blob_id(content := text.encode(errors="replace")) == blob:
            found[blob] = content
    return found


def _blob(repo: RepoClient, blob: str) -> bytes:
    answer = repo.api.get(_Blob, f"{repo.path}/git/blobs/{quote(blob, safe='')}")
    try:
        return base64.b64decode(answer.content)
    except ValueError:
        raise Unavailable("A blob did not come as base64") from None
