"""Run the check of a change on the forge: of a pull request, a merge group or a push."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from bot.audit.freshness import fresh_verdict
from bot.audit.waivers import waived_hashes
from bot.check.change import ChangeCheck, Commits
from bot.context.job import Postponed
from bot.context.repo import RepoContext
from bot.contract.checker import Report
from bot.contract.findings import tag_for_quotes
from bot.contract.limits import MAX_CONFIG_BYTES
from bot.contract.paths import SETTINGS_PATH
from bot.contract.records import Record
from bot.contract.rules.privacy import asks_for_public
from bot.contract.rules.subjects import Facts
from bot.contract.signing import Signers
from bot.forge.errors import NotFound, RateLimited, Refused, RepositoryGone, Unavailable
from bot.forge.values import MAX_BODY_BYTES, Annotation, Branch, CheckResult, Conclusion
from bot.jobs.history_clone import history_of
from bot.jobs.pins import ForgePins
from bot.reading.documents import entries_near
from bot.repository.documents import Documents
from bot.views.findings import Links, Summary, check_summary, check_title, summarise
from bot.views.templates import render

_MAX_ANNOTATIONS = 200


class ForgeCheck(ChangeCheck):
    """This adds what only a forge knows to the check, and words its result for the forge."""

    def __init__(
        self, context: RepoContext, commits: Commits, branch: Branch | None = None
    ) -> None:
        super().__init__(context.files, commits, context.owners.config)
        self._context = context
        # Links go to a branch if there is one, since a file at a commit cannot be edited.
        self._place = branch or commits.head
        self.pins = ForgePins(context, [commits.head, commits.tip, commits.merge_base], commits.own)

    @cached_property
    def documents(self) -> Documents:
        return replace(super().documents, kept=self._context.bot.file_caches.documents)

    @cached_property
    def publishing_settings(self) -> bytes | None:
        """Give the settings file, if the change makes it ask for a public repository."""
        entry = self.files.tree(self.commits.head).get(SETTINGS_PATH)
        if not entry or SETTINGS_PATH not in self.changed_paths or self._context.is_public:
            return None
        data = self.files.read([entry.blob], MAX_CONFIG_BYTES)[entry.blob]
        data = b"\0" if data is None else data
        return data if asks_for_public(data) and self._context.uses_contract else None

    def run(self, taken: Mapping[str, Sequence[int]], signers: Signers | None = None) -> Report:
        context = self._context
        if self.touches_memory:
            context.note_use_of_contract()
        settings = self.publishing_settings
        facts = Facts(
            context.today,
            context.is_public,
            waived_hashes(context) if context.is_public and self.touches_memory else frozenset(),
            taken,
            changed_files={SETTINGS_PATH: settings} if settings else {},
            audit_verdict=fresh_verdict(context) if settings else "unknown",
            signers=signers,
            time_of_day=context.bot.now().time(),
        )
        with history_of(context) as clone_with:
            return self.report(facts, self.pins, clone_with)

    @cached_property
    def summary(self) -> Summary:
        public = self._context.is_public
        paths = self.changed_paths
        documents = entries_near(self.documents, paths)
        return summarise(self.change, self.merged, paths, documents, public=public)

    @cached_property
    def links(self) -> Links:
        tree, url = self.files.tree(self.commits.head), self._context.api.file_url

        def to_record(record: Record) -> str:
            if own := self.at_head.get(record.key):
                return url(self.commits.head, own.path, own.line)
            return url(self.commits.tip or self.commits.head, record.path, record.line)

        return Links(
            lambda path, line: url(self._place, path, line) if path in tree else None, to_record
        )

    def result(self, report: Report, url: str | None = None, *, offers_code: bool) -> CheckResult:
        conclusion: Conclusion = (
            "failure" if report.at("error") else "neutral" if report.problems else "success"
        )
        tree = self.files.tree(self.commits.head)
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
