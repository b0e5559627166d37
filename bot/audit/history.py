"""Audit a git history: every version of every file, and every commit and tag message."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial

from bot import scanner
from bot.audit import limits
from bot.audit.commit_refs import refs_by_commit
from bot.audit.detections import Detection, Detections, Place, unread
from bot.audit.files import in_file, too_large
from bot.audit.markdown_versions import MarkdownVersions
from bot.audit.memory_paths import named_in
from bot.audit.prefilter import is_archive, is_worth_reading, may_hold_handoff
from bot.contract.limits import MAX_MEMORY_FILE_BYTES, size
from bot.contract.paths import CONFIG_PATH, hides_memory, is_memory_path
from bot.contract.secrets import Scan
from bot.contract.text import content_hash
from bot.git.objects import LARGEST_HELD, Addition, GitFolder
from bot.git.run import GitFailed

# Told how many bytes have been read, and of how many.
Progress = Callable[[int, int], None]

_PROSE = re.compile(r"(?:\.(?:md|markdown|mdx|txt|rst)|(?:^|/)[A-Z]+)$")
_PROGRESS_STEP = 2**21


@dataclass
class HistoryProgress:
    """This records how far earlier audits have read one git history."""

    # Of memory files. There are none in a wiki.
    patterns: list[str]
    tips: list[str] = field(default_factory=list)
    source_files: list[str] = field(default_factory=list)
    uses_contract: bool = False


class HistoryAudit:
    """This audits a history up to `refs`, a map of names to objects, default branch first."""

    def __init__(
        self,
        git: GitFolder,
        history: HistoryProgress,
        refs: Mapping[str, str],
        progress: Progress | None = None,
        *,
        dropped: Collection[str] = (),
        scan: Scan = scanner.scan,
    ) -> None:
        self._git = git
        self._scan = scan
        self._history = history
        self._refs = refs
        self._tips = sorted({*refs.values(), *dropped})
        self._progress = progress
        self._detections = Detections()
        self._additions: dict[str, list[Addition]] = defaultdict(list)
        self._commits: list[str] = []
        self._is_continued = bool(history.tips)

    def of_every_object(self) -> list[Detection]:
        """Audit every object, on a ref or not. A failure is reported as an unread part."""
        objects: dict[str, tuple[str, int]] = {}

        def list_objects() -> None:
            rows = self._git.inventory()
            objects.update((name, (kind, size)) for name, kind, size in rows)
            self._list_additions([name for name, (kind, _) in objects.items() if kind == "commit"])

        def confirm_whole() -> None:
            wanted = [*self._additions.keys() - objects.keys(), *self._tips]
            if any(kind == "missing" for _, kind, _ in self._git.inventory(wanted)):
                raise GitFailed("some objects are missing, as they are in a partial clone")

        def read() -> None:
            self._learn_patterns()
            self._read(objects)

        with ThreadPoolExecutor(1) as pool:
            refs = pool.submit(refs_by_commit, self._git, self._refs, [])
            for step in (list_objects, confirm_whole, read):
                try:
                    step()
                except GitFailed as error:
                    self._detections.add([unread("the git history", str(error))])
            self._find_source_files((), is_whole=True)
            return self._with_refs(refs.result)

    def of_what_is_new(self, source_files: Collection[str] = ()) -> list[Detection]:
        """Audit the commits that earlier audits have not read. Raises `GitFailed`.

        `source_files` are the paths that records outside this history were imported from.
        """
        history, tips = self._history, self._tips
        new_tips, known = sorted(set(tips) - set(history.tips)), list[str]()
        if new_tips:
            # Another replica, or a clone since removed, may have had a tip that this one lacks.
            known = [
                name for name, kind, _ in self._git.inventory(history.tips) if kind != "missing"
            ]
            self._list_additions(self._commits_of(new_tips, known))
            if self._learn_patterns() and self._is_continued:
                # Files that were judged as any other may be memory files by the new pattern.
                known, new_tips, self._is_continued = [], tips, False
                self._list_additions(self._commits_of(tips, known))
            wanted = [*self._commits, *self._additions, *self._beside_commits(new_tips)]
            rows = self._git.inventory(wanted)
            self._read({name: (kind, size) for name, kind, size in rows})
        if self._find_source_files(source_files, is_whole=not self._is_continued):
            known = []
        history.tips = tips
        return self._with_refs(partial(refs_by_commit, self._git, self._refs, known))

    def _commits_of(self, tips: Iterable[str], known: Iterable[str]) -> list[str]:
        return self._git.lines("rev-list", "--stdin", given=[*tips, *(f"^{tip}" for tip in known)])

    def _beside_commits(self, tips: list[str]) -> list[str]:
        """List the tags among these tips, and the trees and blobs that a ref names directly."""
        direct = {name for name, kind, _ in self._git.inventory(tips) if kind == "commit"}
        others = sorted(set(tips) - direct)
        if not others:
            return []
        peeled = self._git.inventory(f"{name}^{{}}" for name in others)
        commits = [f"^{name}" for name, kind, _ in peeled if kind == "commit"]
        options = ("--objects", "--no-object-names", "--stdin")
        return others + self._git.lines("rev-list", *options, given=others + commits)

    def _list_additions(self, commits: list[str]) -> None:
        self._commits = commits
        self._additions.clear()
        for addition in self._git.additions(commits):
            self._additions[addition.blob].append(addition)

    def _each_addition(self) -> Iterator[Addition]:
        return (addition for additions in self._additions.values() for addition in additions)

    def _learn_patterns(self) -> bool:
        history = self._history
        configs = {each.blob for each in self._each_addition() if each.path == CONFIG_PATH}
        if not (history.patterns and configs):
            return False
        history.uses_contract = True
        new = sorted(named_in(self._git, configs) - set(history.patterns))
        history.patterns += new
        return bool(new)

    def _read(self, objects: dict[str, tuple[str, int]]) -> None:
        patterns = self._history.patterns
        is_memory = cache(lambda path: is_memory_path(path, patterns))
        memory = {each.blob for each in self._each_addition() if is_memory(each.path)}
        self._history.uses_contract |= bool(memory)
        for each in self._each_addition():
            if each.is_symlink and hides_memory(each.path, patterns):
                self._refuse(each, "it is a symbolic link")
        versions = MarkdownVersions(self._detections, self._scan)
        self._recall_replaced(versions, memory)
        most = min(LARGEST_HELD, limits.MAX_FILE_BYTES)
        wanted = [
            name
            for name, (_, size) in objects.items()
            if size <= most or (name in memory and size <= MAX_MEMORY_FILE_BYTES)
        ]
        total, done = sum(size for _, size in objects.values()), 0

        def advance(count: int) -> None:
            nonlocal done
            if self._progress and (done + count) // _PROGRESS_STEP > done // _PROGRESS_STEP:
                self._progress(min(done + count, total), total)
            done += count

        try:
            for name, data in self._git.contents(wanted):
                if name in memory:
                    self._read_memory(versions, name, data, is_memory)
                elif is_worth_reading(data):
                    self._read_other(versions, name, objects[name][0], data)
                advance(len(data))
            for name in sorted(objects.keys() - set(wanted)):
                self._read_large(name, *objects[name], is_memory)
                advance(objects[name][1])
        finally:
            versions.finish()

    def _read_large(
        self, name: str, kind: str, length: int, is_memory: Callable[[str], bool]
    ) -> None:
        for each in self._additions.get(name, ()):
            if is_memory(each.path):
                self._refuse(each, f"it is larger than {size(MAX_MEMORY_FILE_BYTES)}")
        what = f"{kind} {name[:12]}"
        if length > limits.MAX_FILE_BYTES:
            self._add(name, kind, [(unread(what, too_large(), name), 0)])
        else:
            self._add(name, kind, list(in_file(self._git.chunks(name, kind), what, name)))

    def _recall_replaced(self, versions: MarkdownVersions, memory: set[str]) -> None:
        """Load the versions that new commits replace, so that only new records are parsed."""
        earlier = {
            each.replaced: each.path
            for blob in memory
            for each in self._additions[blob]
            if self._is_continued
            and each.replaced.strip("0")
            and each.replaced not in self._additions
            and is_memory_path(each.path, self._history.patterns)
        }
        rows = self._git.inventory(earlier) if earlier else ()
        usable = [name for name, kind, size in rows if kind == "blob" and size <= LARGEST_HELD]
        for name, data in self._git.contents(usable) if usable else ():
            versions.take_as_read(data, earlier[name], is_memory=True)

    def _read_memory(
        self, versions: MarkdownVersions, blob: str, data: bytes, is_memory: Callable[[str], bool]
    ) -> None:
        for each in self._additions[blob]:
            if not each.is_symlink:
                versions.read(data, _place(each), is_memory=is_memory(each.path))

    def _read_other(self, versions: MarkdownVersions, name: str, kind: str, data: bytes) -> None:
        additions = self._additions.get(name, [])
        is_prose = additions and all(_PROSE.search(each.path) for each in additions)
        # The sections of a handoff say nothing one by one.
        if is_prose and not (is_archive(data) or b"\0" in data or may_hold_handoff(data)):
            for each in additions:
                versions.read(data, _place(each), is_memory=False)
        else:
            content = data if kind == "blob" else data.partition(b"\n\n")[2]
            self._add(name, kind, list(in_file([content], f"{kind} {name[:12]}", name)))

    def _add(self, name: str, kind: str, located: list[tuple[Detection, int]]) -> None:
        ref = next((ref for ref, target in self._refs.items() if target == name), "")
        places = [_place(each) for each in self._additions.get(name, [])] or [
            Place("commit message", commit=name)
            if kind == "commit"
            else Place("tag message" if kind == "tag" else "blob", ref, name)
        ]
        self._detections.add(
            detection.at(replace(at, line=line)) for detection, line in located for at in places
        )

    def _refuse(self, file: Addition, why: str) -> None:
        detection = Detection(
            "unreadable-file", file.path, content_hash("unreadable", file.blob), why=why
        )
        self._detections.add([detection.at(_place(file))])

    def _find_source_files(self, elsewhere: Collection[str], *, is_whole: bool) -> bool:
        """Report the files that private records were imported from.

        Returns whether a path was newly named, and so was sought in the whole history.
        """
        history = self._history
        named = {detection.source_file for detection in self._detections.listed()} | set(elsewhere)
        new = named - {"", *history.source_files}
        history.source_files += sorted(new)
        additions = self._each_addition()
        if new and not is_whole:
            additions = self._git.additions(self._commits_of(self._tips, ()))
        wanted = set(history.source_files)
        self._detections.add(
            Detection(
                "source-file", it.path, content_hash("source", it.path, it.blob), (_place(it),)
            )
            for it in (additions if wanted else ())
            if it.path in wanted
        )
        return bool(new)

    def _with_refs(self, refs: Callable[[], dict[str, str]]) -> list[Detection]:
        refs = cache(refs)

        def located(place: Place) -> Place:
            return place if place.ref else replace(place, ref=refs().get(place.commit, ""))

        detections = self._detections.listed()
        return [
            replace(detection, places=tuple(map(located, detection.places)))
            for detection in detections
        ]


def _place(addition: Addition) -> Place:
    return Place("file", commit=addition.commit, path=addition.path)
