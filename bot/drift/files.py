"""Define the files of one commit, and read and outline their texts."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property

from bot.cache import Cache
from bot.contract.limits import MAX_CITED_FILE_BYTES, size
from bot.drift.languages import LANGUAGES
from bot.drift.outline import Incomparable, Outline

# Reads blobs by their ids. One that is too large is None, and one that is not there is left out.
ReadBlobs = Callable[[Collection[str]], Mapping[str, bytes | None]]

_KEPT_BYTES = 64 * 2**20
# A syntax tree takes about thirty times the size of its text.
_OUTLINED_BYTES = 2 * 2**20
_STRUCTURED = {
    **dict.fromkeys(("md", "markdown"), "markdown_outline"),
    **dict.fromkeys(("yml", "yaml"), "yaml_outline"),
    "toml": "toml_outline",
}


class Files:
    """These are the files of a commit or a work tree, each with the name of its blob."""

    def __init__(self, blobs: Mapping[str, str]) -> None:
        self.blobs, self.blob = blobs, blobs.get

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self.blobs)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return grouped(self.paths, base_name)

    @cached_property
    def names(self) -> set[str]:
        """Give the names of all files and folders."""
        return {name for path in self.blobs for name in path.split("/")}

    def named(self, name: str) -> list[str]:
        return self._by_name.get(name, [])

    def under(self, folder: str) -> list[str]:
        paths = self.paths
        # `0` is the character after the slash.
        return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]

    def has(self, path: str) -> bool:
        return bool(self.blob(path) or self.under(path))

    def follow(self, path: str, successor: Callable[[str], str | None]) -> str | None:
        """Follow a path from name to name until it has one that is here."""
        followed: str | None = path
        visited = set()
        while followed and not self.has(followed):
            if followed in visited:
                return None
            visited.add(followed)
            followed = successor(followed)
        return followed

    def is_behind(self, path: str) -> bool:
        """Tell whether a submodule or a link stands in place of a folder above this path."""
        return any(self.blob(path[:at]) for at, sign in enumerate(path) if sign == "/")

    def ending_in(self, path: str) -> list[str]:
        return [each for each in self.named(base_name(path)) if each.endswith(f"/{path}")]

    def changed_since(self, old: "Files") -> list[str]:
        """List the files here that the old ones lack, or have with another content."""
        return sorted(path for path, blob in self.blobs.items() if blob != old.blob(path))


def grouped(paths: Iterable[str], key: Callable[[str], str]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(key(path), []).append(path)
    return groups


def base_name(path: str) -> str:
    return path.rpartition("/")[2]


def extension(path: str) -> str:
    return base_name(path).rpartition(".")[2].lower()


class Texts:
    """This reads each blob once, and loads a parser only when an outline is asked for."""

    def __init__(
        self, read: ReadBlobs, most_searched: int, id_of: Callable[[str], str] = str
    ) -> None:
        self._read = read
        # Gives git's id of a blob, which for an uncommitted file is not its name.
        self.id_of = id_of
        # How many files are read in search of something that has moved.
        self.most_searched = most_searched
        self._blobs: dict[str, bytes | None] = {}
        self._size = 0
        self._outlines: Cache[list[Outline | str | None]] = Cache(_OUTLINED_BYTES)

    def load(self, blobs: Iterable[str | None]) -> None:
        """Read these in one go, which saves calls to a forge."""
        if wanted := {blob for blob in blobs if blob and blob not in self._blobs}:
            if self._size > _KEPT_BYTES:
                self._blobs, self._size = {}, 0
            found = self._read(wanted)
            self._blobs |= found
            self._size += sum(len(data or b"") for data in found.values())

    def data(self, blob: str) -> bytes:
        if blob not in self._blobs:
            self.load([blob])
        if blob not in self._blobs:
            raise Incomparable("is not in this clone")
        if (data := self._blobs[blob]) is None:
            raise Incomparable(f"is larger than {size(MAX_CITED_FILE_BYTES)}")
        return data

    def is_binary(self, blob: str) -> bool:
        return b"\0" in self.data(blob)

    def text(self, blob: str) -> str:
        if self.is_binary(blob):
            raise Incomparable("is binary, or is not UTF-8")
        # A byte that is not UTF-8 must still differ from another such byte.
        text = self.data(blob).decode("utf-8-sig", "backslashreplace")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def outline(self, path: str, blob: str) -> Outline | None:
        """Outline a file, or return None if there is no grammar for it."""
        key = extension(path), blob
        kept = self._outlines.get(key)
        [outline] = kept or self._outlines.put(key, [self._read_outline(*key)], self._weight(blob))
        if isinstance(outline, str):
            raise Incomparable(outline)
        return outline

    def _weight(self, blob: str) -> int:
        return len(self._blobs.get(blob) or b"") + 1_000

    def _read_outline(self, extension: str, blob: str) -> Outline | str | None:
        try:
            if extension in LANGUAGES:
                from bot.drift.declarations import code_outline

                return code_outline(self.text(blob), LANGUAGES[extension])
            if extension in _STRUCTURED:
                from bot.drift import structured

                read: Callable[[str], Outline] = getattr(structured, _STRUCTURED[extension])
                return read(self.text(blob))
        except Incomparable as error:
            return str(error)
        except RecursionError:
            return "is nested too deeply"
        return None
