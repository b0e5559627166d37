"""The digest job posts one issue for each month, late rather than never, and never twice."""

from zoneinfo import ZoneInfo

from bot.audit.freshness import fresh_verdict
from bot.audit.issue import AuditIssue
from bot.audit.waivers import in_public_view
from bot.context.job import Job
from bot.context.posts import OwnIssue, own_comments, upsert_comment
from bot.context.repo import CLOCK_MARGIN, JobType, RepoContext
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH
from bot.contract.secrets import Redactor
from bot.contract.tree import memory_version
from bot.errors import CannotRun
from bot.forge.values import MAX_BODY_BYTES, Issue, Label
from bot.jobs import dashboard
from bot.jobs.handoff import is_complete
from bot.scanner import scan
from bot.store.values import Stored
from bot.views.digest import Digest, FiledHandoff, Month, digest_text
from bot.views.posts import CONTINUED, paginate

LABEL = Label("digest", "c5def5", "A month's handoffs and records")
_MONTHS_BACK = 3
# By month: `posted`, or the stamp of a month that had nothing to tell.
_DONE = Stored[str]("digest/", str)


def reconcile(context: RepoContext, job: Job) -> None:
    for month in months_due(context):
        post(context, month)


def months_due(context: RepoContext) -> list[Month]:
    """List the months that need a digest. With a broken config none do: the zone is unknown."""
    is_wanted = context.config.digest.enabled and not context.config_problem
    if not (is_wanted and context.info.has_issues and context.uses_contract):
        return []
    done, this_month = _DONE.all(context.store), Month.of(context.today)
    ended = (this_month.plus(-back) for back in range(_MONTHS_BACK, 0, -1))
    return [month for month in ended if done.get(str(month)) not in ("posted", _empty(context))]


def _outdated(context: RepoContext, everything: bool) -> list[Job]:
    return [Job("digest", context.key)] if months_due(context) else []


def _empty(context: RepoContext) -> str:
    """Give the stamp for a month with no digest. It changes if a record is merged late."""
    memory = memory_version(context.memory_entries(context.default_tip))
    return f"empty {context.config_stamp} {memory}"


def post(context: RepoContext, month: Month) -> Issue | None:
    """Post the month's digest or find the one posted. Return None if the month is empty."""
    issues = _issues_since(context, month)
    own = OwnIssue(context, f"digest:{month}", f"Handoff digest {month}", [LABEL])
    posted = own.find(issues)
    pages: list[str] = []
    if not posted:
        digest = gather(context, month, issues)
        if digest.is_empty:
            _DONE.put(context.store, _empty(context), month)
            return None
        pages = _pages(context, digest)
    issue = own.first_of(posted) if posted else own.create_once(pages[0])
    if CONTINUED in issue.body:
        _continue(context, issue, pages or _pages(context, gather(context, month, issues)))
    _DONE.put(context.store, "posted", month)
    return issue


def _issues_since(context: RepoContext, month: Month) -> list[Issue]:
    if context.config_problem:
        raise CannotRun(f"{CONFIG_PATH} {context.config_problem}.")
    if not context.info.has_issues:
        return []
    return context.api.issues(state="all", since=month.start(_zone(context)) - CLOCK_MARGIN)


def _zone(context: RepoContext) -> ZoneInfo:
    return ZoneInfo(context.config.digest.timezone)


def _pages(context: RepoContext, digest: Digest) -> list[str]:
    return paginate(text_of(context, digest), MAX_BODY_BYTES - 500)


def text_of(context: RepoContext, digest: Digest) -> str:
    """Render the digest. The verdict is news only where someone has thought of going public."""
    config = context.config
    is_of_interest = config.public or config.guard.property or AuditIssue(context).threads
    return digest_text(digest, verdict_for(context) if is_of_interest else None)


def verdict_for(context: RepoContext) -> str | None:
    """Give the audit's verdict, except in public, where it would point at something to find."""
    return None if context.is_public else fresh_verdict(context)


def _continue(context: RepoContext, issue: Issue, pages: list[str]) -> None:
    comments = context.api.comments(issue.number)
    for number, page in enumerate(pages[1:], 2):
        kind = f"digest-more:{number}"
        if not (own := own_comments(context, comments, kind)):
            upsert_comment(context, issue.number, comments, kind, page)
        elif CONTINUED not in own[0].body:
            return


def gather(context: RepoContext, month: Month, issues: list[Issue] | None = None) -> Digest:
    zone, filed, released = _zone(context), [], in_public_view(context)
    for issue in _issues_since(context, month) if issues is None else issues:
        day = issue.created_at.astimezone(zone).date()
        if Month.of(day) == month and (handoff := context.handoff_in(issue)):
            filed.append(
                FiledHandoff(
                    number=issue.number,
                    title=issue.title,
                    login=issue.author.login,
                    is_by_bot=issue.author.is_bot,
                    day=day,
                    is_open=issue.is_open,
                    is_public=handoff.is_public or handoff.hash in released,
                    is_complete=is_complete(context, issue, handoff),
                )
            )
    tip, titles = context.default_tip or "", "\n".join(handoff.title for handoff in filed)
    return Digest(
        month,
        zone.key,
        context.today,
        context.config.unexamined_after_days,
        context.memory,
        filed,
        _withdrawn_in(context, month),
        public=context.is_public,
        link=lambda record: context.api.file_url(tip, record.path, record.line),
        hide=Redactor([*context.memory.secrets, *scan(titles)]),
        identities=context.config.identities,
        dashboard_url=dashboard.url(context),
        released=released,
    )


def _withdrawn_in(context: RepoContext, month: Month) -> set[str]:
    """Find the records withdrawn in a month from the history, as a withdrawal has no date."""
    if not _withdrawn(context.memory):
        return set()
    branch, zone = context.info.default_branch, _zone(context)
    before, after = (
        _withdrawn(
            context.files.memory(
                context.memory_entries(context.api.commit_before(branch, each.start(zone)))
            )
        )
        for each in (month, month.plus(1))
    )
    return after - before


def _withdrawn(memory: Memory) -> set[str]:
    return {record.key for record in memory.records if record.written_status == "withdrawn"}


JOB = JobType("digest", reconcile, outdated=_outdated)
