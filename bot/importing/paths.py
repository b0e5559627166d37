"""Find the paths in an entry's text: links that must still work, and files that it is about."""

import posixpath
import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote, unquote

from bot.contract.markdown import outline
from bot.freeform.entries import Entry

# A code span is matched first, so that a link inside one stays as it is.
_RELATIVE_LINK = re.compile(
    r"(?P<ticks>`++).*?(?P=ticks)"
    r"|(?P<lead>\]\(<?|^ {0,3}\[[^\[\]^]+\]: +<?(?=\S*[./]\w)|<\w[^<>]*\b(?:src|href)=[\"'])"
    r"(?![a-zA-Z][\w+.-]*:|[/#<])(?P<target>[^\s()<>\"'#?]+)"
)
_PATH = re.compile(r"(?<![\w./:@-])(?:\./)?([\w.@-]+(?:/[\w.@-]+)*/?)")
_LINK_TARGET = re.compile(r"\]\(([^\s()#?:]+)[^()]*\)")
_MOST_PATHS = 10


def with_moved_links(text: str, source: str, target: str) -> str:
    """Rewrite the relative links of text that moves from the file `source` to `target`."""
    way = posixpath.relpath(f"/{posixpath.dirname(source)}", f"/{posixpath.dirname(target)}")

    def moved(match: re.Match[str]) -> str:
        if not match["lead"]:
            return match[0]
        path = posixpath.normpath(posixpath.join(quote(way), match["target"]))
        return match["lead"] + path + "/" * match["target"].endswith("/")

    if way == "." or source.startswith("../") or not re.search(r"\][(:]|(?:src|href)=", text):
        return text
    code_lines = outline(text).code_lines
    return "\n".join(
        line if number in code_lines else _RELATIVE_LINK.sub(moved, line)
        for number, line in enumerate(text.split("\n"), 1)
    )


def paths_named(root: Path, entry: Entry) -> list[str]:
    """List the existing files and folders that an entry names outside its own folder."""
    folder = posixpath.dirname(entry.path)
    linked = (posixpath.join(folder, unquote(it)) for it in _LINK_TARGET.findall(entry.statement))
    words = (word.rstrip(".") for word in _PATH.findall(_LINK_TARGET.sub("]", entry.statement)))
    names = (*(word for word in words if "/" in word or "." in word), *linked)
    found = []
    for name in dict.fromkeys(map(posixpath.normpath, names)):
        is_neighbour = name == entry.path or (folder and f"{name}/".startswith(f"{folder}/"))
        is_inside = name.split("/")[0] not in ("", ".", "..", ".git") and "," not in name
        if is_inside and not is_neighbour and _exists(root / name):
            found.append(f"{name}/" if (root / name).is_dir() else name)
    return found[:_MOST_PATHS]


def _exists(path: Path) -> bool:
    # A word can be longer than a file's name may be.
    with suppress(OSError, ValueError):
        return path.exists()
    return False
