"""The dashboard job keeps one issue that lists what is open, and what would clear it."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial

from bot.audit.waivers import in_public_view
from bot.context.job import Job
from bot.context.posts import OwnIssue
from bot.context.repo import JobType, RepoContext
from bot.contract.documents import GonePaths
from bot.contract.evidence import has_drifted, needs_baseline
from bot.contract.handoff import Handoff
from bot.contract.pickups import Pickup
from bot.contract.secrets import Redactor
from bot.contract.text import content_hash
from bot.contract.tree import memory_version
from bot.drift.comparer import Comparer
from bot.drift.pin_states import Step
from bot.forge.errors import NotFound
from bot.forge.values import MAX_BODY_BYTES, Branch, Event, Issue
from bot.jobs.history_clone import history_of
from bot.jobs.strangers import Strangers, holder_among
from bot.repository.documents import Documents
from bot.repository.drift import Drift, citing
from bot.scanner import scan
from bot.store.values import StoredModel
from bot.views.dashboard import MOST_IN_A_SECTION, Dashboard, Evidence, OpenHandoff, dashboard_text

# When more cited files differ from their fingerprints, a fetch is cheaper than reading each.
_MOST_READ_THROUGH_THE_API = 20


class Posted(StoredModel):
    NAME = "dashboard"

    number: int = 0
    is_open: bool = True
    # Of all that its text was drawn from.
    stamp: str = ""
    # The open issues whose change is news.
    handoffs: tuple[int, ...] = ()


def _own_issue(context: RepoContext) -> OwnIssue:
    return OwnIssue(context, "dashboard", "Memory dashboard")


def _is_wanted(context: RepoContext) -> bool:
    return context.config.dashboard.enabled and context.info.has_issues and context.uses_contract


def reconcile(context: RepoContext, job: Job) -> None:
    if not _is_wanted(context):
        return
    own, issue = _own_issue(context), _find(context)
    if issue is None or issue.is_open:
        text = dashboard_text(_gather(context), MAX_BODY_BYTES - 100)
        if issue:
            own.update(issue, text)
        else:
            issue = own.create_once(text)
    handoffs = tuple(each.number for each in _handoffs(context))
    Posted(
        number=issue.number,
        is_open=issue.is_open,
        stamp=_stamp(context, is_open=issue.is_open),
        handoffs=handoffs,
    ).save(context.store)


def _find(context: RepoContext) -> Issue | None:
    own, number = _own_issue(context), Posted.load(context.store).number
    found = own.find(context.open_issues)
    if number and not found:
        with suppress(NotFound):
            found = own.find([context.api.issue(number)])
    found = found or own.find()
    return own.first_of(found) if found else None


def url(context: RepoContext) -> str | None:
    issue = _find(context) if _is_wanted(context) else None
    return issue.url if issue and issue.is_open else None


def schedule(context: RepoContext) -> None:
    if _is_wanted(context):
        context.bot.schedule(Job("dashboard", context.key))


def schedule_if_about(context: RepoContext, number: int) -> None:
    """Queue the job if the dashboard lists this issue, or is this one and was closed."""
    posted = Posted.load(context.store)
    if number in (posted.handoffs if posted.is_open else [posted.number]):
        context.bot.schedule(Job("dashboard", context.key))


def _outdated(context: RepoContext, everything: bool) -> Iterator[Job]:
    """Give the job if it has news, judging by what a sweep has read anyway."""
    if _is_wanted(context):
        stamp = _stamp(context, is_open=bool(_own_issue(context).find(context.open_issues)))
        if everything or stamp != Posted.load(context.store).stamp:
            yield Job("dashboard", context.key)


def _job_for(event: Event) -> Job | None:
    # It may be a pickup, or a handoff that was closed.
    return Job("dashboard", event.repository, event.number) if event.number else None


def _prepare(context: RepoContext, job: Job) -> bool:
    # Most comments are not on a handoff, and must cost no call.
    if job.number:
        schedule_if_about(context, job.number)
    return not job.number


def _handoffs(context: RepoContext) -> list[Issue]:
    return [issue for issue in context.open_issues if context.handoff_in(issue)]


def _stamp(context: RepoContext, *, is_open: bool) -> str:
    if not is_open:
        return "closed"
    memory, tip = context.memory, context.default_tip
    follows_code = citing(memory) or (tip and _documents(context, tip).sorts)
    return content_hash(
        context.config_stamp,
        *sorted(in_public_view(context)),
        str(tip) if follows_code else memory_version(context.memory_entries(tip)),
        *(record.key for record in memory.records if memory.is_due(record, context.today)),
        *(f"{_version(issue)} {issue.title} {issue.body}" for issue in _handoffs(context)),
    )


def _version(issue: Issue) -> str:
    return f"{issue.number} {issue.updated_at} {issue.comment_count}"


def _gather(context: RepoContext) -> Dashboard:
    strangers = Strangers(context.api, is_public=context.is_public)

    def holder(issue: Issue) -> Pickup | None:
        key, holders = (context.key.id, _version(issue)), context.bot.file_caches.holders
        if issue.comment_count and holders.get(key) is None:
            holders.put(key, [holder_among(context.api.comments(issue.number), strangers)])
        return (holders.get(key) or [None])[0]

    def is_readable(handoff: Handoff) -> bool:
        return handoff.is_public or handoff.hash in released

    released = in_public_view(context)
    handoffs = [
        OpenHandoff(issue.number, issue.url, issue.title, is_readable(handoff), holder(issue))
        for issue in context.open_issues
        if (handoff := context.handoff_in(issue)) and issue.author not in strangers
    ]
    quoted = "\n".join(f"{h.title}\n{h.holder.session if h.holder else ''}" for h in handoffs)
    branch = Branch(context.info.full_name, context.info.default_branch)
    return Dashboard(
        context.memory,
        datetime.combine(context.today, context.bot.now().time()),
        handoffs,
        _evidence(context),
        _gone_paths(context),
        public=context.is_public,
        link=lambda record: context.api.file_url(branch, record.path, record.line),
        line_link=partial(context.api.file_url, branch),
        repository_url=context.info.url,
        hide=Redactor([*context.memory.secrets, *scan(quoted)]),
        released=released,
    )


def _documents(context: RepoContext, tip: str) -> Documents:
    kept = context.bot.file_caches.documents
    return Documents(context.files, tip, context.config, context.memory, kept)


def _gone_paths(context: RepoContext) -> GonePaths:
    with history_of(context) as clone_with:
        tip = context.default_tip
        return _documents(context, tip).gone(clone_with) if tip else GonePaths()


def _evidence(context: RepoContext) -> Evidence:
    """Compare the cited code through the forge, or in a clone if that takes the history."""
    tip, patterns = context.default_tip, context.config.memory
    records = citing(context.memory)
    if not (tip and records):
        return Evidence()
    files, texts = context.files.listing(tip, patterns), context.files.texts
    comparer = Comparer(files, texts, patterns, Step(files, files, texts))
    is_little = len(comparer.differing(records)) <= _MOST_READ_THROUGH_THE_API
    if is_little and not any(map(needs_baseline, records)):
        states = comparer.states(records)
        # What is gone may have moved, and edited lines are found by their earlier version.
        news = (it for pins in states.values() for it in pins if has_drifted([it]))
        if not any(it.state == "gone" or (it.seen and it.seen.length) for it in news):
            drifted = [r for r in records if has_drifted(states.get(r.key, ()))]
            return Evidence(
                states, {r: comparer.fingerprint(r) for r in drifted[:MOST_IN_A_SECTION]}
            )
    with history_of(context) as clone_with:
        drift = Drift(clone_with(tip), tip, patterns)
        states = drift.states(records)
        drifted = [r for r in records if has_drifted(states.get(r.key, ()))][:MOST_IN_A_SECTION]
        pins = {r: it for r in records if (it := states.get(r.key)) and not has_drifted(it)}
        moved = [r for r in pins if any(it.now for it in pins[r])]
        shown = list({*drifted, *moved[:MOST_IN_A_SECTION]})
        for record in shown:
            states[record.key] = list(map(drift.with_commit, states[record.key]))
        return Evidence(states, {r: drift.fingerprint(r) for r in drifted}, drift.moves(shown))


JOB = JobType(
    "dashboard", reconcile, events={"content": _job_for}, outdated=_outdated, prepare=_prepare
)
