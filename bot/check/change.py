"""Check a change: the step from one commit to another, or to the work tree."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from bot.contract.change import Change
from bot.contract.checker import Report, Verify, check_change
from bot.contract.config import Config
from bot.contract.documents import GonePaths
from bot.contract.evidence import CodeChange
from bot.contract.inheritance import inherited
from bot.contract.limits import MAX_MEMORY_FILE_BYTES
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH, MISNAMED_CONFIG_PATH
from bot.contract.rules.subjects import EditedEntry, Facts
from bot.drift.change import ChangedCode
from bot.repository.clone import WORK_TREE, CloneReader
from bot.repository.drift import Drift
from bot.repository.reader import Reader
from bot.scanner import scan

# The readers of documents take time to load, and most changes remove no file.
if TYPE_CHECKING:
    from bot.repository.documents import Documents

# Gives a clone that has a commit. On a server that takes a fetch, so few changes ask for it.
CloneWith = Callable[[str], CloneReader]


@dataclass(frozen=True)
class Commits:
    merge_base: str | None
    head: str
    # Of the base branch.
    tip: str | None
    # The commit whose config counts. A change does not get to set its own rules.
    config: str | None
    # Those that only the change's branch has.
    own: frozenset[str] = frozenset()


@dataclass
class ChangeCheck:
    files: Reader
    commits: Commits
    # The owner's config, from which the repository's inherits.
    owners: Config
    # What the change does to the code, once it has been worked out.
    code: CodeChange = field(default_factory=CodeChange, init=False)

    @cached_property
    def changed_paths(self) -> list[str]:
        before, after = self.files.tree(self.commits.merge_base), self.files.tree(self.commits.head)
        return [
            path for path in before.keys() | after.keys() if before.get(path) != after.get(path)
        ]

    @property
    def touches_config(self) -> bool:
        return not {CONFIG_PATH, MISNAMED_CONFIG_PATH}.isdisjoint(self.changed_paths)

    def _config_at(self, commit: str | None) -> Config:
        return inherited(*self.files.configs_at(commit, self.owners))

    @cached_property
    def config(self) -> Config:
        files, commits = self.files, self.commits
        config = self._config_at(commits.config)
        is_broken = isinstance(files.config_at(commits.config), str)
        is_new = is_broken or CONFIG_PATH not in files.tree(commits.config)
        # With no config of its own, a first record at the owner's patterns makes those count.
        may_add = self.touches_config or (is_new and CONFIG_PATH not in files.tree(commits.head))
        if self._config_problem or not may_add:
            return config
        proposed = self._config_at(commits.head)
        # A first or a mended config says where the memory is, and nothing else yet.
        return (config.with_memory_of(proposed) if is_new else config).with_shared_of(proposed)

    @cached_property
    def _config_problem(self) -> str | None:
        """Say what is wrong with the config that the merge would leave."""
        commits, is_changed = self.commits, self.touches_config
        resulting = self.files.config_at(commits.head if is_changed else commits.config)
        if isinstance(resulting, Config):
            return None
        return resulting if is_changed else f"on the default branch {resulting}"

    @cached_property
    def touches_memory(self) -> bool:
        entries, patterns = self.files.memory_entries, self.config.memory
        return entries(self.commits.merge_base, patterns) != entries(self.commits.head, patterns)

    @cached_property
    def change(self) -> Change:
        if not self.touches_memory:
            return Change(Memory(), Memory(), Memory())
        merge_base, tip = self.commits.merge_base, self.commits.tip
        before, after = self._memory_at(merge_base), self._memory_at(self.commits.head)
        return Change(before, after, before if tip == merge_base else self._memory_at(tip))

    def _memory_at(self, commit: str | None) -> Memory:
        return self.files.memory_at(commit, self.config.memory, scan)

    @cached_property
    def merged(self) -> Memory:
        """Give the memory as the merge would leave it, also if the change does not touch it."""
        return self.change.merged if self.touches_memory else self._memory_at(self.commits.tip)

    @cached_property
    def at_head(self) -> Memory:
        return self.change.after if self.touches_memory else self._memory_at(self.commits.head)

    def report(self, facts: Facts, pins: Verify, clone_with: CloneWith) -> Report:
        self.code = self.effects_on_code(clone_with)
        facts = replace(
            facts,
            config_problem=(self._config_problem, "") if self._config_problem else None,
            edited_entries=self._edited_entries(),
            code=self.code,
            documents=self._outdated_documents(),
        )
        return check_change(self.change, self.config, facts, pins)

    def effects_on_code(self, clone_with: CloneWith) -> CodeChange:
        commits, patterns = self.commits, self.config.memory
        versions = (commits.merge_base, commits.head, commits.tip)
        before, after, tip = (self.files.listing(commit, patterns) for commit in versions)

        @cache
        def drift(commit: str, head: str) -> Drift:
            return Drift(clone_with(head), commit, patterns, head)

        start = commits.merge_base or commits.head
        has_steps = commits.head == WORK_TREE or len(commits.own) > 1
        return ChangedCode(
            self.change,
            self.merged,
            self.at_head,
            patterns,
            before,
            after,
            tip,
            self.files.texts,
            at_merge_base=partial(drift, start, commits.tip or start),
            at_head_commit=partial(drift, commits.head, commits.head) if has_steps else None,
        ).effects()

    @cached_property
    def documents(self) -> "Documents":
        from bot.repository.documents import Documents

        return Documents(self.files, self.commits.head, self.config, self.merged)

    def _outdated_documents(self) -> GonePaths:
        commits = self.commits
        if self.files.tree(commits.merge_base).keys() <= self.files.tree(commits.head).keys():
            return GonePaths()
        return self.documents.outdated_since(commits.merge_base, commits.tip)

    def _edited_entries(self) -> list[EditedEntry]:
        before, after = self.files.tree(self.commits.merge_base), self.files.tree(self.commits.head)
        versions = {
            path: (before[path].blob, after[path].blob)
            for path in sorted(self.merged.source_files.intersection(self.changed_paths))
            if path in before and path in after
        }
        if not versions:
            return []
        # The readers take time to load, and most memories have nothing imported.
        from bot.freeform.matching import edited_entries

        wanted = [blob for pair in versions.values() for blob in pair]
        blobs = self.files.read(wanted, MAX_MEMORY_FILE_BYTES)
        return [
            entry
            for path, pair in versions.items()
            if (old := blobs.get(pair[0])) and (new := blobs.get(pair[1])) is not None
            for entry in edited_entries(self.merged, path, old, new)
        ]
