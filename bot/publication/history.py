"""Auditing a git history: every version of every file, and every commit and tag message."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache, partial

from bot.contract.limits import MAX_MEMORY_FILE_BYTES, size
from bot.contract.paths import CONFIG_PATH, hides_memory, is_memory_path
from bot.contract.text import content_hash
from bot.git import GitFailed
from bot.publication import limits
from bot.publication.archives import in_file, too_large
from bot.publication.finds import Find, Finds, Place, unread
from bot.publication.memory_paths import named_in
from bot.publication.objects import Addition, GitFolder
from bot.publication.reach import refs_by_commit
from bot.publication.sieve import Sieve
from bot.publication.signs import is_archive, is_worth_reading
from bot.publication.versions import Versions

# Told how many bytes have been read, and of how many.
Progress = Callable[[int, int], None]

_PROGRESS_STEP = 2**21
# So small an object costs little even if it turns out to be a memory file, and is read again.
_SMALL = 2**15
_LARGEST_CUT = 8 * 2**20


@dataclass
class History:
    """What the audits of one history have come to so far."""

    # Of memory files. There are none in a wiki.
    patterns: list[str]
    tips: list[str] = field(default_factory=list)
    source_files: list[str] = field(default_factory=list)
    uses_contract: bool = False


class HistoryAudit:
    """Brings `history` up to `refs`, which maps names to objects, the default branch first."""

    def __init__(
        self,
        git: GitFolder,
        history: History,
        refs: Mapping[str, str],
        progress: Progress | None = None,
        *,
        dropped: Collection[str] = (),
    ) -> None:
        self._git = git
        self._history = history
        self._refs = refs
        self._tips = sorted({*refs.values(), *dropped})
        self._progress = progress
        self._finds = Finds()
        self._sieve = Sieve(git)
        self._additions: dict[str, list[Addition]] = defaultdict(list)
        self._commits: list[str] = []
        self._is_continued = bool(history.tips)

    def of_every_object(self) -> list[Find]:
        """Those on no ref too. A failure becomes a find, after all that could be read."""
        objects: dict[str, tuple[str, int]] = {}

        def take_stock() -> None:
            rows = self._git.inventory()
            objects.update((name, (kind, size)) for name, kind, size in rows)
            most = min(_SMALL, limits.MAX_FILE_BYTES)
            self._sieve.offer({name: size for name, (_, size) in objects.items() if size <= most})
            self._list_additions([name for name, (kind, _) in objects.items() if kind == "commit"])

        def confirm_whole() -> None:
            wanted = [*self._additions.keys() - objects.keys(), *self._tips]
            if any(kind == "missing" for _, kind, _ in self._git.inventory(wanted)):
                raise GitFailed("some objects are missing, as they are in a partial clone")

        def read() -> None:
            self._learn_patterns()
            self._read(objects)

        with self._sieve, ThreadPoolExecutor(1) as pool:
            refs = pool.submit(refs_by_commit, self._git, self._refs, [])
            for step in (take_stock, confirm_whole, read):
                try:
                    step()
                except GitFailed as error:
                    self._finds.add([unread("the git history", str(error))])
            self._find_source_files((), is_whole=True)
            return self._with_refs(refs.result)

    def of_what_is_new(self, source_files: Collection[str] = ()) -> list[Find]:
        """`source_files` are those that records outside this history name. Raises `GitFailed`."""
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
            with self._sieve:
                self._read({name: (kind, size) for name, kind, size in rows})
        if self._find_source_files(source_files, is_whole=not self._is_continued):
            known = []
        history.tips = tips
        return self._with_refs(partial(refs_by_commit, self._git, self._refs, known))

    def _commits_of(self, tips: Iterable[str], known: Iterable[str]) -> list[str]:
        return self._git.lines("rev-list", "--stdin", given=[*tips, *(f"^{tip}" for tip in known)])

    def _beside_commits(self, tips: list[str]) -> list[str]:
        """Tags, and the trees and blobs that a ref names directly."""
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
        versions = Versions(self._finds)
        self._recall_replaced(versions, memory)
        wanted = [name for name, (_, size) in objects.items() if size <= limits.MAX_FILE_BYTES]
        for name in objects.keys() - set(wanted):
            self._add(name, "blob", [(unread(f"blob {name[:12]}", too_large(), name), 0)])
        total, done = sum(objects[name][1] for name in wanted), 0

        def advance(count: int) -> None:
            nonlocal done
            if self._progress and (done + count) // _PROGRESS_STEP > done // _PROGRESS_STEP:
                self._progress(min(done + count, total), total)
            done += count

        def read(names: list[str]) -> None:
            for name, data in self._git.contents(names):
                if name in memory:
                    self._read_memory(versions, name, data, is_memory)
                elif is_worth_reading(data):
                    self._read_other(versions, name, objects[name][0], data)
                advance(len(data))

        likely = memory | {it.blob for it in self._each_addition() if it.path.endswith(".md")}
        sieve = self._sieve
        sieve.offer(
            {it: objects[it][1] for it in wanted if not (it in likely or it in sieve.taken)}
        )
        try:
            read([name for name in wanted if name in likely or name not in sieve.taken])
            read([name for name in sieve.kept(advance) if name not in likely])
        finally:
            versions.finish()

    def _recall_replaced(self, versions: Versions, memory: set[str]) -> None:
        """So that of a file that has gained a record, that record alone is read."""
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
        usable = [name for name, kind, size in rows if kind == "blob" and size <= _LARGEST_CUT]
        for name, data in self._git.contents(usable) if usable else ():
            versions.take_as_read(data, earlier[name], is_memory=True)

    def _read_memory(
        self, versions: Versions, blob: str, data: bytes, is_memory: Callable[[str], bool]
    ) -> None:
        for each in self._additions[blob]:
            if each.is_symlink:
                continue
            if is_memory(each.path) and len(data) > MAX_MEMORY_FILE_BYTES:
                self._refuse(each, f"it is larger than {size(MAX_MEMORY_FILE_BYTES)}")
            else:
                versions.read(data, _place(each), is_memory=is_memory(each.path))

    def _read_other(self, versions: Versions, name: str, kind: str, data: bytes) -> None:
        additions = self._additions.get(name, [])
        is_markdown = additions and all(each.path.endswith(".md") for each in additions)
        if is_markdown and len(data) <= _LARGEST_CUT and not (is_archive(data) or b"\0" in data):
            for each in additions:
                versions.read(data, _place(each), is_memory=False)
        else:
            content = data if kind == "blob" else data.partition(b"\n\n")[2]
            self._add(name, kind, list(in_file(content, f"{kind} {name[:12]}", name)))

    def _add(self, name: str, kind: str, hits: list[tuple[Find, int]]) -> None:
        ref = next((ref for ref, target in self._refs.items() if target == name), "")
        places = [_place(each) for each in self._additions.get(name, [])] or [
            Place("commit message", commit=name)
            if kind == "commit"
            else Place("tag message" if kind == "tag" else "blob", ref, name)
        ]
        self._finds.add(find.at(replace(at, line=line)) for find, line in hits for at in places)

    def _refuse(self, file: Addition, why: str) -> None:
        find = Find("unreadable-file", file.path, content_hash("unreadable", file.blob), why=why)
        self._finds.add([find.at(_place(file))])

    def _find_source_files(self, elsewhere: Collection[str], *, is_whole: bool) -> bool:
        """Whether a path is newly named, and so was sought in the whole history."""
        history = self._history
        named = {find.source_file for find in self._finds.listed()} | set(elsewhere)
        new = named - {"", *history.source_files}
        history.source_files += sorted(new)
        additions = self._each_addition()
        if new and not is_whole:
            additions = self._git.additions(self._commits_of(self._tips, ()))
        wanted = set(history.source_files)
        self._finds.add(
            Find("source-file", it.path, content_hash("source", it.path, it.blob), (_place(it),))
            for it in (additions if wanted else ())
            if it.path in wanted
        )
        return bool(new)

    def _with_refs(self, refs: Callable[[], dict[str, str]]) -> list[Find]:
        refs = cache(refs)

        def located(place: Place) -> Place:
            return place if place.ref else replace(place, ref=refs().get(place.commit, ""))

        finds = self._finds.listed()
        return [replace(find, places=tuple(map(located, find.places))) for find in finds]


def _place(addition: Addition) -> Place:
    return Place("file", commit=addition.commit, path=addition.path)
