"""Choose the file that a new record goes in."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from bot.contract.memory import Memory
from bot.contract.paths import fixed_folder, is_memory_path, is_pattern
from bot.contract.text import code, listed
from bot.errors import Refusal
from bot.git.run import GitFailed, git
from bot.repository.checkout import Checkout
from bot.repository.files import project_root, tracked_files
from bot.scanner import scan

_LONGEST_SLUG = 40
_IMPORTED = re.compile(r"(?:^|/)imported/[^/]*$|-imported\.md$")


def file_named(checkout: Checkout, given: str) -> str:
    """Find the memory file at a path from here or from the root, or by its bare name."""
    if name := _memory_name(checkout, given):
        return name
    patterns = listed([code(pattern) for pattern in checkout.config.memory])
    lacks_suffix = not Path(given).suffix and _memory_name(checkout, f"{given}.md")
    hint = f" Did you mean {code(f'{given}.md')}?" if lacks_suffix else ""
    raise Refusal(f"{code(given)} is not a memory file. Those are {patterns}.{hint}")


def _memory_name(checkout: Checkout, given: str) -> str | None:
    patterns = checkout.config.memory
    starts = [Path.cwd(), checkout.root]
    if "/" not in given:
        starts += [checkout.root / fixed_folder(pattern) for pattern in patterns]
    for start in starts:
        path = Path(os.path.normpath(start / given))
        name = Path(os.path.relpath(path, checkout.root)).as_posix()
        if _is_writable_name(name) and is_memory_path(name, patterns):
            return name
    return None


def _is_writable_name(name: str) -> bool:
    return name.isprintable() and {"..", ".git"}.isdisjoint(name.split("/"))


def usual_file(checkout: Checkout, memory: Memory) -> str:
    """Choose the only file with records, if there is one. Files of imports do not count."""
    with_records = [
        file.path
        for file in memory.files
        if not (all(r.source_file for r in file.records) or _IMPORTED.search(file.path))
    ]
    return with_records[0] if len(with_records) == 1 else new_file(checkout, "records.md")


def gets_own_file(checkout: Checkout, given: str | None) -> bool:
    """Tell whether a new record gets a file of its own. `--file` may still name one for it."""
    return checkout.config.layout == "file-per-record" and not (given and Path(given).suffix)


def own_file(checkout: Checkout, record_id: str, words: str, topic: str | None) -> str:
    """Name a file for one record, in the topic's folder or else at the top of the memory."""
    # A refusal names the file, and must not repeat a secret.
    slug = "" if scan(words) else "-".join(re.findall(r"[^\W_]+", words.lower()))
    if len(slug) > _LONGEST_SLUG:
        slug = slug[: _LONGEST_SLUG + 1].rpartition("-")[0] or slug[:_LONGEST_SLUG]
    name = "-".join(filter(None, [record_id, slug])) + ".md"
    if topic is None:
        folders = [fixed_folder(pattern) for pattern in checkout.config.memory]
    else:
        folders = [f"{start}{topic}/" for start in ("", *map(fixed_folder, checkout.config.memory))]
    for folder in folders:
        if path := _memory_name(checkout, f"{folder or './'}{name}"):
            return path
    patterns = listed([code(pattern) for pattern in checkout.config.memory])
    raise Refusal(
        f"With `layout: file-per-record`, {code(folders[0] + name)} would be no memory file. "
        f"Those are {patterns}."
    )


def new_file(checkout: Checkout, *names: str) -> str:
    """Choose the first of these names that the config allows, or else the file that it names."""
    patterns = checkout.config.memory
    candidates = [fixed_folder(pattern) + name for pattern in patterns for name in names]
    for name in (*candidates, *(pattern for pattern in patterns if not is_pattern(pattern))):
        if is_memory_path(name, patterns):
            return name
    raise Refusal("The config's `memory` suggests no name for a new file. Give one with --file.")


def why_ignored(checkout: Checkout, names: Iterable[str]) -> str:
    """Name the rule by which git would never commit one of these files, if there is one."""
    by_root: dict[Path, list[str]] = defaultdict(list)
    root_of = cache(project_root)
    for place in (checkout.root / name for name in names):
        # Only a submodule's own git knows its rules.
        root = root_of(place.parent)
        by_root[root].append(f"./{os.path.relpath(place, root)}\0")
    for root, inside in by_root.items():
        given = os.fsencode("".join(inside))
        # Git fails when no rule matches.
        with suppress(GitFailed):
            # With the index, git would compare each name with every tracked file.
            found = git(root, "check-ignore", "--no-index", "-vz", "--stdin", stdin=given)
            tracked = set(tracked_files(root))
            fields = iter(os.fsdecode(found).split("\0"))
            for source, line, rule, name in zip(fields, fields, fields, fields, strict=False):
                if not rule.startswith("!") and name.removeprefix("./") not in tracked:
                    name, source = (checkout.name_of(root / it) for it in (name, source))
                    return (
                        f"Git ignores {code(name)}, so its records would never be committed. "
                        f"Change the rule {code(rule)} in {code(source)}, line {line}."
                    )
    return ""
