"""Branches, trees and blobs, read through the API."""

import base64
from collections.abc import Collection
from datetime import datetime
from urllib.parse import quote

from bot.forge.errors import NotFound, Refused, Unavailable
from bot.forge.github.api import body_of
from bot.forge.github.session import Session
from bot.forge.github.shapes import Node, Sha
from bot.forge.shapes import Shape, read, timestamp
from bot.forge.values import TreeEntry
from bot.git import blob_id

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


def branch_tip(session: Session, branch: str) -> str | None:
    response = session.api.send("GET", f"{session.path}/git/ref/heads/{quote(branch)}")
    # 409: the repository is empty.
    if response.status_code in (404, 409):
        session.describe()
        return None
    return body_of(_Ref, response).object.sha


def commit_before(session: Session, branch: str, when: datetime) -> str | None:
    query = {"sha": branch, "until": timestamp(when), "per_page": 1}
    response = session.api.send("GET", f"{session.path}/commits", params=query)
    return next((commit.sha for commit in body_of(list[Sha], response)), None)


def tree(session: Session, commit: str) -> dict[str, TreeEntry]:
    commit = quote(commit, safe="")
    try:
        return _files(session, commit, "")
    except NotFound:
        # GitHub does not store the empty tree, and answers 404 for it.
        if session.api.get(_Commit, f"{session.path}/git/commits/{commit}").tree.sha == EMPTY_TREE:
            return {}
        raise


def blobs(session: Session, ids: Collection[str]) -> dict[str, bytes]:
    wanted = sorted(set(ids))
    found: dict[str, bytes] = {}
    if len(wanted) > 1:
        for start in range(0, len(wanted), BLOBS_A_QUERY):
            found |= _intact_texts(session, wanted[start : start + BLOBS_A_QUERY])
    return {blob: found[blob] if blob in found else _blob(session, blob) for blob in wanted}


def _files(session: Session, tree_id: str, prefix: str) -> dict[str, TreeEntry]:
    path = f"{session.path}/git/trees/{tree_id}"
    listing = session.api.get(_Tree, path, recursive=1)
    files: dict[str, TreeEntry] = {}
    if listing.truncated:
        listing = session.api.get(_Tree, path)
        if listing.truncated:
            raise Refused("A folder has more entries than GitHub will list")
        for entry in listing.tree:
            if entry.type == "tree":
                files |= _files(session, entry.sha, f"{prefix}{entry.path}/")
    for entry in listing.tree:
        if entry.type == "blob":
            files[prefix + entry.path] = TreeEntry(entry.sha, entry.size, entry.mode == SYMLINK)
    return files


def _intact_texts(session: Session, ids: list[str]) -> dict[str, bytes]:
    """GraphQL cuts long texts and recodes some. Only one that hashes to its id is the blob."""
    names = {f"b{index}": blob for index, blob in enumerate(ids)}
    fields = " ".join(
        f"{name}: object(oid: ${name}) {{ ... on Blob {{ text }} }}" for name in names
    )
    try:
        answer = session.query(fields, {name: ("GitObjectID", id_) for name, id_ in names.items()})
    except Refused:
        return {}
    found = {}
    for name, blob in names.items():
        text = read(_BlobText, (answer.data or {}).get(name) or {}).text
        if text is not None and blob_id(content := text.encode(errors="replace")) == blob:
            found[blob] = content
    return found


def _blob(session: Session, blob: str) -> bytes:
    answer = session.api.get(_Blob, f"{session.path}/git/blobs/{quote(blob, safe='')}")
    try:
        return base64.b64decode(answer.content)
    except ValueError:
        raise Unavailable("A blob did not come as base64") from None
