"""Find a project's folders and files, and replace a file atomically.

The hook imports this at every edit, so it loads no library.
"""

import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from bot.contract.documents import ADR_DIR, Sort, find_documents
from bot.contract.paths import CONFIG_PATH, fixed_folder, hides_memory, is_memory_path, is_pattern

ROOT_MARKERS = (".git", CONFIG_PATH, ".oss-oo")


def project_root(folder: Path) -> Path:
    folder = folder.resolve()
    roots = (
        up for mark in ROOT_MARKERS for up in (folder, *folder.parents) if (up / mark).exists()
    )
    return next(roots, folder)


def is_in_inner_repository(root: Path, name: str) -> bool:
    """Tell whether a file is in a submodule or a clone of its own, which has another remote."""
    return project_root((root / name).parent) != root.resolve()


def git_folder(root: Path) -> Path | None:
    """Find a checkout's own git folder. In a worktree or a submodule, `.git` names it."""
    place = root / ".git"
    if place.is_file():
        place = root / os.fsdecode(place.read_bytes()).removeprefix("gitdir:").strip()
    return place if place.is_dir() else None


def walk(start: str) -> Iterator[str]:
    """Yield the files and links under a path. A folder that cannot be listed raises."""
    if Path(start).is_dir():
        with os.scandir(start) as listing:
            children = list(listing)
        for child in children:
            if child.is_symlink() or (child.is_file() and child.name != ".git"):
                yield child.path
            elif child.name != ".git":
                yield from walk(child.path)
    elif Path(start).is_file() or Path(start).is_symlink():
        yield start


def memory_files(root: Path, patterns: Sequence[str]) -> dict[str, os.stat_result]:
    """List the memory files on disk, and the links that stand in place of any, in order."""
    found = {}
    # Names are cut from strings, because `Path` takes longer than reading a small file does.
    prefix = len(str(root / "x")) - 1
    for start in {fixed_folder(p) if is_pattern(p) else p for p in patterns}:
        path = root / start
        links = [str(p) for p in (path, *path.parents) if root in p.parents and p.is_symlink()]
        for place in links[-1:] or walk(str(path)):
            name, status = place[prefix:].replace(os.sep, "/"), os.lstat(place)
            if (hides_memory if stat.S_ISLNK(status.st_mode) else is_memory_path)(name, patterns):
                found[name] = status
    return dict(sorted(found.items()))


def tracked_files(root: Path) -> list[str]:
    if not (root / ".git").exists():
        return []
    from bot.git.run import git  # It is slow to load.

    return os.fsdecode(git(root, "ls-files", "-z")).split("\0")[:-1]


def document_files(
    root: Path, paths: Sequence[str], patterns: Sequence[str] | None, memory: Sequence[str]
) -> dict[str, Sort]:
    """Pick the decisions and notes among paths. Agents load their instructions themselves."""
    adr_dirs = {}
    for path in (path for path in paths if f"/{path}".endswith(f"/{ADR_DIR}")):
        with suppress(OSError):
            adr_dirs[path] = (root / path).read_text("utf-8-sig", "replace")
    found = find_documents(paths, patterns, memory, adr_dirs)
    return {path: sort for path, sort in found.items() if sort != "instruction"}


def replace_file(path: Path, data: bytes) -> None:
    """Write a draft and rename it. A draft that a killed process leaves is one that git ignores."""
    if private := git_folder(project_root(path.parent)):
        # The git folder may be read-only in a sandbox, or on another file system.
        with suppress(OSError):
            _replace_from(private, path, data)
            return
    scratch = path.with_name(f".onrecord-{os.urandom(4).hex()}")
    ignore = scratch / ".gitignore"
    scratch.mkdir()
    try:
        ignore.write_bytes(b"*\n")
        _replace_from(scratch, path, data)
    finally:
        ignore.unlink(missing_ok=True)
        scratch.rmdir()


def _replace_from(folder: Path, path: Path, data: bytes) -> None:
    draft = folder / f"onrecord-{os.urandom(8).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            copy_owner(path if path.exists() else path.parent, draft)
            if path.exists():
                draft.chmod(stat.S_IMODE(path.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    """Create a folder and those above it, each with the owner of the one that holds it."""
    if not folder.exists():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        copy_owner(folder.parent, folder)


def copy_owner(source: Path, target: Path) -> None:
    """Give `target` the owner of `source`, so that a user can still write what root created.

    It does nothing if this process may not change owners.
    """
    if hasattr(os, "chown"):
        with suppress(OSError):
            status = source.stat()
            os.chown(target, status.st_uid, status.st_gid, follow_symlinks=False)
