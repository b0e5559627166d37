"""Read a repository's documents, and find the paths that they name and that have gone."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from bot.cache import Cache
from bot.contract.config import Config
from bot.contract.documents import (
    ADR_DIR,
    SORTS,
    Correction,
    GonePath,
    GonePaths,
    Sort,
    find_documents,
)
from bot.contract.limits import MAX_DOCUMENT_BYTES, MAX_DOCUMENTS
from bot.contract.memory import Memory
from bot.contract.paths import matches
from bot.contract.secrets import Redactor
from bot.contract.tree import Tree
from bot.drift.files import Files, base_name
from bot.drift.pin_states import Step
from bot.freeform.in_place import DocumentFile
from bot.freeform.mentions import Mention, Reading, exists, has_line, readings, respelled
from bot.git.run import GitFailed
from bot.repository.checkout import Checkout
from bot.repository.clone import WORK_TREE, CloneReader
from bot.repository.document_history import DocumentHistory, with_folders
from bot.repository.reader import Reader
from bot.scanner import scan

# By document, the mentions that were true once, each with the reading that was.
_Lost = Mapping[str, Mapping[Mention, Reading]]


def read_documents(
    reader: Reader, entries: Tree, kept: Cache[DocumentFile] | None = None
) -> dict[str, DocumentFile]:
    """Read these files. One that cannot be read has no text, and says why."""
    blobs = {path: entries[path].blob for path in list(entries)[:MAX_DOCUMENTS]}
    files = {path: it for path in blobs if kept and (it := kept.get((path, blobs[path])))}
    read = reader.read({blobs[path] for path in blobs.keys() - files.keys()}, MAX_DOCUMENT_BYTES)
    for path, blob in blobs.items():
        if blob in read and path not in files:
            files[path] = DocumentFile.of(path, read[blob])
            if kept:
                kept.put((path, blob), files[path], len(files[path].text) + 500)
    too_many = f"is past the first {MAX_DOCUMENTS:,} documents. Narrow `documents` in the config"
    return {
        path: files.get(path)
        or DocumentFile(path, problem="cannot be opened" if path in blobs else too_many)
        for path in entries
    }


@dataclass
class Documents:
    """These are the documents of one commit, or of the work tree."""

    reader: Reader
    commit: str
    config: Config
    # An entry that was imported into it counts only as its record.
    memory: Memory
    # The bot keeps what it has read, by path and blob, so that it need not ask the forge again.
    kept: Cache[DocumentFile] | None = None

    @classmethod
    def of(cls, checkout: Checkout, memory: Memory) -> "Documents":
        """Open a checkout under git. A partial clone fetches nothing for it."""
        return cls(checkout.reader(may_fetch=False), WORK_TREE, checkout.config, memory)

    @cached_property
    def sorts(self) -> dict[str, Sort]:
        tree, config = self.reader.tree(self.commit), self.config
        paths = [path for path, entry in tree.items() if not entry.is_symlink]
        named = [it for it in paths if base_name(it) == ADR_DIR and config.documents is None]
        adr_dirs = {path: file.text for path, file in self.read(named).items()}
        return find_documents(paths, config.documents, config.memory, adr_dirs)

    def read(self, paths: Collection[str], commit: str | None = None) -> dict[str, DocumentFile]:
        tree = self.reader.tree(commit or self.commit)
        wanted = {path: tree[path] for path in paths if path in tree}
        return read_documents(self.reader, wanted, self.kept)

    @cached_property
    def files(self) -> dict[str, DocumentFile]:
        return self.read(sorted(self.sorts, key=lambda path: SORTS.index(self.sorts[path])))

    @cached_property
    def _listing(self) -> Files:
        return self.reader.listing(self.commit)

    @property
    def _skipped(self) -> dict[str, str]:
        return {path: file.problem for path, file in self.files.items() if file.problem}

    def _missing(self, file: DocumentFile) -> list[Mention]:
        missing = [it for it in file.mentions if not exists(it, file.path, self._listing)]
        # A link that works may keep the old path as its text.
        working = {it for it in file.mentions if it.is_link}.difference(missing)
        linked = {(it.line, base_name(it.written)) for it in working}
        return [
            it for it in missing if it.is_link or (it.line, base_name(it.written)) not in linked
        ]

    def outdated_since(self, merge_base: str | None, tip: str | None) -> GonePaths:
        """Find what the step from a merge base removes or moves. This needs no history."""
        before = self.reader.listing(merge_base)
        removed = Files({p: it for p, it in before.blobs.items() if not self._listing.blob(p)})
        lost = {
            path: found
            for path, file in self.files.items()
            if (found := dict(_readings_in(self._missing(file), path, removed.has)))
        }
        step = Step(before, self._listing, self.reader.texts)
        former = {path: step.former_path(path) or path for path in lost}
        # A line that the change writes knows of it, and the base branch may have mended one.
        for commit in dict.fromkeys([merge_base, tip or merge_base]):
            earlier = self.read([former[path] for path in lost], commit)
            lost = {
                path: self._still_in(earlier[former[path]].text, path, found)
                for path, found in lost.items()
                if former[path] in earlier
            }
        hider = cache(lambda path: Redactor(scan(self.files[path].text)))
        quoted = [
            it._replace(title=hider(it.file).word(it.title), quote=hider(it.file).word(it.quote))
            for it in self._gone(lost, step.current_path)
        ]
        return GonePaths(quoted, self._skipped)

    def gone(self, clone_with: Callable[[str], CloneReader] | None = None) -> GonePaths:
        """Find the paths that were there when their line was last written, and are not now."""
        missing = {path: it for path, file in self.files.items() if (it := self._missing(file))}
        if not missing:
            return GonePaths([], self._skipped)
        clone = clone_with(self.commit) if clone_with else self.reader
        assert isinstance(clone, CloneReader)
        if clone.is_shallow:
            why = "This clone is shallow. Run `git fetch --unshallow`."
            return GonePaths([], self._skipped, f"Could not look for paths that have gone. {why}")
        try:
            past = DocumentHistory(clone, self.commit, missing)
            found = self._gone(self._lost(past, missing), past.current_path)
            traced = [it._replace(commit=past.removed_by(it.path)) for it in found]
            return GonePaths(traced, self._skipped)
        except GitFailed as error:
            return GonePaths([], self._skipped, f"Could not look for paths that have gone: {error}")

    def _lost(self, past: DocumentHistory, missing: Mapping[str, list[Mention]]) -> _Lost:
        """Keep the mentions that were true in the commit that last wrote their line."""
        waiting = {
            path: dict(_readings_in(it, path, past.was_removed)) for path, it in missing.items()
        }
        written_in: dict[tuple[str, Mention], str] = {}
        for path, commit, text in past.versions([path for path in waiting if waiting[path]]):
            waiting[path] = self._still_in(text, path, waiting[path])
            written_in |= {(path, mention): commit for mention in waiting[path]}
        asked = {
            (path, mention, reading): (commit, reading.path)
            for (path, mention), commit in written_in.items()
            for reading in readings(mention, path)
            if past.was_removed(reading.path)
        }
        there = past.existing(set(asked.values()))
        lost: dict[str, dict[Mention, Reading]] = {path: {} for path in missing}
        for (path, mention, reading), place in asked.items():
            if place in there:
                lost[path].setdefault(mention, reading)
        return lost

    def _still_in(
        self, text: str, path: str, mentions: Mapping[Mention, Reading]
    ) -> dict[Mention, Reading]:
        lines, there = self.files[path].lines, set(text.split("\n") if mentions else ())
        return {
            m: it for m, it in mentions.items() if has_line(there, lines[m.line - 1], m.written)
        }

    def _gone(self, lost: _Lost, current_path: Callable[[str], str | None]) -> Iterator[GonePath]:
        """Give one finding for each line and path, however often the line spells it."""
        ignored = self._ignored({it.path for found in lost.values() for it in found.values()})
        for path, found in lost.items():
            sort, mentions = self.sorts[path], [it for it in found if found[it].path not in ignored]
            file, files = self.files[path], self._listing
            claims = file.claims(sorted(mentions), sort, self.memory, files) if mentions else {}
            on_lines: dict[tuple[int, str], list[Mention]] = {}
            for mention in claims:
                on_lines.setdefault((mention.line, found[mention].path), []).append(mention)
            for (line, gone), same in on_lines.items():
                now = current_path(gone)
                corrections = tuple(
                    Correction(line, it.column, it.written, new)
                    for it in same
                    # A decision tells what was decided then, so only a person may reword it.
                    if now and sort != "decision"
                    if (new := respelled(it, found[it], now, path, files))
                )
                title, words = claims[same[0]].title.text, file.words_around(same[0])
                yield GonePath(path, line, sort, gone, now, title, words, corrections)

    def _ignored(self, paths: Collection[str]) -> set[str]:
        """Select the paths that git ignores now. A build or a developer may well make them."""
        folders = {posixpath.dirname(place) for path in paths for place in with_folders(path)}
        lists = self.read([posixpath.join(folder, ".gitignore") for folder in sorted(folders)])
        rules = [rule for file in lists.values() for rule in _ignore_rules(file)]
        # A forge's tree does not list a folder that has become a submodule.
        for file in self.read([".gitmodules"] if paths else []).values():
            rules += (
                (f"{it}/**", True) for it in re.findall(r"(?m)^\s*path *= *(.*\S)", file.text)
            )
        return {
            path
            for path in paths
            if next((ignores for it, ignores in reversed(rules) if matches(path, it)), False)
        }


def _ignore_rules(file: DocumentFile) -> Iterator[tuple[str, bool]]:
    """Give each line of a `.gitignore` as a pattern from the root, and whether it ignores."""
    for line in map(str.strip, file.text.split("\n")):
        rule, folder = line.removeprefix("!"), posixpath.dirname(file.path)
        # A list that starts by ignoring everything says nothing of one path.
        if rule.strip("/*") and line[0] != "#":
            pattern = posixpath.join(folder, "" if "/" in rule[:-1] else "**", rule.strip("/"))
            # To take a folder back is not to take back all that is in it.
            yield (f"{pattern}/**", True) if rule == line else (pattern, False)


def _readings_in(
    mentions: list[Mention], file: str, is_among: Callable[[str], bool]
) -> Iterator[tuple[Mention, Reading]]:
    for mention in mentions:
        if reading := next((it for it in readings(mention, file) if is_among(it.path)), None):
            yield mention, reading
