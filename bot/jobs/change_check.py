"""Check the step from one commit to another: a pull request, a merge group or a push."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property

from bot.contract.change import Change
from bot.contract.checker import Report, check_change
from bot.contract.config import Config
from bot.contract.findings import tag_for_quotes
from bot.contract.limits import MAX_CONFIG_BYTES, MAX_MEMORY_FILE_BYTES
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH, MISNAMED_CONFIG_PATH, SETTINGS_PATH
from bot.contract.records import Record
from bot.contract.rules.privacy import asks_for_public
from bot.contract.rules.subjects import EditedEntry, Facts
from bot.contract.signing import Signers
from bot.forge.errors import NotFound, RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.values import MAX_BODY_BYTES, Annotation, CheckResult, Conclusion
from bot.freeform.edits import edited_entries
from bot.jobs.audit.freshness import fresh_verdict
from bot.jobs.audit.waivers import waived_hashes
from bot.jobs.changed_code import code_change
from bot.jobs.context import RepoContext
from bot.jobs.job import Postponed
from bot.jobs.pins import ForgePins
from bot.views.findings import Links, check_summary, check_title
from bot.views.summary import Summary, summarise
from bot.views.templates import render

_MAX_ANNOTATIONS = 200


@dataclass
class ChangeCheck:
    context: RepoContext
    merge_base: str | None
    head: str
    tip: str | None
    # The commit whose config counts. A change does not get to set its own rules.
    config_commit: str | None
    own_commits: frozenset[str] = frozenset()

    @cached_property
    def changed_paths(self) -> list[str]:
        before, after = self.context.files.tree(self.merge_base), self.context.files.tree(self.head)
        return [
            path for path in before.keys() | after.keys() if before.get(path) != after.get(path)
        ]

    @property
    def touches_config(self) -> bool:
        return not {CONFIG_PATH, MISNAMED_CONFIG_PATH}.isdisjoint(self.changed_paths)

    @cached_property
    def _reading(self) -> tuple[Config, str | None]:
        """Give the config to go by, and what is wrong with the one that the merge would leave."""
        context, files, is_changed = self.context, self.context.files, self.touches_config
        config, own = context.config_at(self.config_commit), files.config_at(self.config_commit)
        resulting = files.config_at(self.head) if is_changed else own
        if isinstance(resulting, str):
            return config, resulting if is_changed else f"on the default branch {resulting}"
        is_new = isinstance(own, str) or CONFIG_PATH not in files.tree(self.config_commit)
        # With no config of its own, a first record at the owner's patterns makes those count.
        if is_changed or (is_new and CONFIG_PATH not in files.tree(self.head)):
            proposed = context.config_at(self.head)
            # A first or a mended config says where the memory is, and nothing else yet.
            config = (config.with_memory_of(proposed) if is_new else config).with_shared_of(
                proposed
            )
        return config, None

    @cached_property
    def touches_memory(self) -> bool:
        entries, config = self.context.memory_entries, self._reading[0]
        return entries(self.merge_base, config) != entries(self.head, config)

    @cached_property
    def change(self) -> Change:
        if not self.touches_memory:
            return Change(Memory(), Memory(), Memory())
        self.context.note_use_of_contract()
        return Change(*map(self._memory_at, (self.merge_base, self.head, self.tip)))

    def _memory_at(self, commit: str | None) -> Memory:
        return self.context.files.memory(self.context.memory_entries(commit, self._reading[0]))

    @cached_property
    def pins(self) -> ForgePins:
        return ForgePins(self.context, [self.head, self.tip, self.merge_base], self.own_commits)

    @cached_property
    def publishing_settings(self) -> bytes | None:
        """Give the settings file, if the change makes it ask for a public repository."""
        entry = self.context.files.tree(self.head).get(SETTINGS_PATH)
        if not entry or SETTINGS_PATH not in self.changed_paths or self.context.is_public:
            return None
        is_readable = entry.size <= MAX_CONFIG_BYTES
        data = self.context.api.blobs([entry.blob])[entry.blob] if is_readable else b"\0"
        return data if asks_for_public(data) and self.context.uses_contract else None

    def _edited_entries(self) -> list[EditedEntry]:
        before, after = self.context.files.tree(self.merge_base), self.context.files.tree(self.head)
        memory = self._merged
        sources = {record.source_file for record in memory.records}
        versions = {
            path: (before[path].blob, after[path].blob)
            for path in sorted(self.changed_paths)
            if path in sources and path in before and path in after
            if max(before[path].size, after[path].size) <= MAX_MEMORY_FILE_BYTES
        }
        wanted = [blob for pair in versions.values() for blob in pair]
        blobs = self.context.api.blobs(wanted) if wanted else {}
        return [
            entry
            for path, (old, new) in versions.items()
            for entry in edited_entries(memory, path, blobs[old], blobs[new])
        ]

    def report(self, taken: Mapping[str, Sequence[int]], signers: Signers | None = None) -> Report:
        context, (config, problem) = self.context, self._reading
        change, settings = self.change, self.publishing_settings
        facts = Facts(
            context.today,
            context.is_public,
            waived_hashes(context) if context.is_public and self.touches_memory else frozenset(),
            taken,
            changed_files={SETTINGS_PATH: settings} if settings else {},
            config_problem=(problem, "") if problem else None,
            edited_entries=self._edited_entries(),
            audit_verdict=fresh_verdict(context) if settings else "unknown",
            signers=signers,
        )
        memories, commits = (self._merged, self._at_head), (self.merge_base, self.head, self.tip)
        with code_change(context, change, memories, commits, config.memory) as code:
            return check_change(change, config, replace(facts, code=code), self.pins)

    @cached_property
    def _merged(self) -> Memory:
        return self.change.merged if self.touches_memory else self._memory_at(self.tip)

    @cached_property
    def _at_head(self) -> Memory:
        return self.change.after if self.touches_memory else self._memory_at(self.head)

    @cached_property
    def summary(self) -> Summary:
        return summarise(
            self.change, self._merged, self.changed_paths, public=self.context.is_public
        )

    @cached_property
    def links(self) -> Links:
        tree, url = self.context.files.tree(self.head), self.context.api.file_url

        def to_record(record: Record) -> str:
            if own := self._at_head.get(record.key):
                return url(self.head, own.path, own.line)
            return url(self.tip or self.head, record.path, record.line)

        return Links(
            lambda path, line: url(self.head, path, line) if path in tree else None, to_record
        )

    def result(self, report: Report, url: str | None = None, *, offers_code: bool) -> CheckResult:
        conclusion: Conclusion = (
            "failure" if report.at("error") else "neutral" if report.problems else "success"
        )
        tree = self.context.files.tree(self.head)
        annotations = dict.fromkeys(
            Annotation(
                f.path, f.line, f.level, f.rule, f"{f.message} {tag_for_quotes([f])}".rstrip()
            )
            for f in report.problems
            if f.path and f.line and f.path in tree
        )
        first = next(iter([*self.summary.added, *self.summary.governing]), None)
        return CheckResult(
            conclusion,
            check_title(report, self.summary),
            check_summary(
                report, self.summary, self.links, MAX_BODY_BYTES, offers_code=offers_code
            ),
            tuple(annotations)[:_MAX_ANNOTATIONS],
            url or (self.links.record(first) if first else None),
        )


@contextmanager
def fail_check_on_error(context: RepoContext, commit: str) -> Iterator[None]:
    """Let the job be retried, and when no try is left, fail the check and say why."""
    try:
        yield
    except (RateLimited, RepositoryGone, Postponed):
        raise
    except Exception as error:
        # A webhook can be ahead of the API, so a commit that is not found may yet appear.
        is_lasting = isinstance(error, Refused) and not isinstance(error, NotFound)
        if is_lasting or context.is_last_try:
            title, _, summary = render("could_not_check.md", is_refused=is_lasting).partition("\n")
            context.api.set_check(commit, CheckResult("failure", title, summary.strip()))
        elif isinstance(error, NotFound):
            raise Unavailable(str(error)) from None
        raise
