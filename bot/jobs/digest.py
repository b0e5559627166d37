"""The digest job: one issue for each month, late rather than never, and never twice."""

from zoneinfo import ZoneInfo

from bot.contract.checker import check_handoff
from bot.contract.memory import Memory
from bot.contract.paths import CONFIG_PATH
from bot.contract.rules.subjects import Facts
from bot.contract.secrets import Redactor
from bot.contract.tree import memory_version
from bot.errors import CannotRun
from bot.forge.values import MAX_BODY_BYTES, Issue, Label
from bot.jobs import guard
from bot.jobs.comments import keep_comment, own_comments
from bot.jobs.context import OVERLAP, Visit
from bot.jobs.job import Job
from bot.scanner import scan
from bot.views.digest import Digest, FiledHandoff, digest_text
from bot.views.markers import marked
from bot.views.months import Month
from bot.views.pages import CONTINUED, paginate
from bot.views.templates import render

LABEL = Label("digest", "c5def5", "A month's handoffs and records")
_MONTHS_BACK = 3
_DONE = "digest/"


def reconcile(visit: Visit, job: Job) -> None:
    for month in months_due(visit):
        post(visit, month)


def months_due(visit: Visit) -> list[Month]:
    """With a broken config the time zone is unknown, so the digest waits."""
    is_wanted = visit.config.digest.enabled and not visit.config_problem
    if not (is_wanted and visit.repository.has_issues and visit.uses_contract):
        return []
    done, this_month = visit.notes.all(_DONE), Month.of(visit.today)
    ended = (this_month.plus(-back) for back in range(_MONTHS_BACK, 0, -1))
    return [month for month in ended if done.get(str(month)) not in ("posted", _empty(visit))]


def _empty(visit: Visit) -> str:
    """A record dated in a month can be merged after it, so "empty" holds for one memory only."""
    return f"empty {visit.circumstances} {memory_version(visit.entries(visit.default_tip))}"


def post(visit: Visit, month: Month) -> Issue | None:
    """The month's digest, whether it is new or not. None if there is nothing to tell."""
    issues = _issues_since(visit, month)
    posted = _own(visit, issues, month)
    pages: list[str] = []
    if not posted:
        digest = gather(visit, month, issues)
        if digest.is_empty:
            visit.notes.put(f"{_DONE}{month}", _empty(visit))
            return None
        pages, started = _pages(visit, digest), visit.bot.now()
        body = marked(f"digest:{month}", pages[0])
        created = visit.repo.create_issue(f"Handoff digest {month}", body, [LABEL])
        # A run that shares no database with this one may have posted at the same moment.
        recent = visit.repo.issues(state="all", since=started - OVERLAP, author=created.author)
        posted = _own(visit, recent, month) or [created]
    for twin in posted[1:]:
        _retract(visit, twin, posted[0])
    if CONTINUED in posted[0].body:
        _continue(visit, posted[0], pages or _pages(visit, gather(visit, month, issues)))
    visit.notes.put(f"{_DONE}{month}", "posted")
    return posted[0]


def _issues_since(visit: Visit, month: Month) -> list[Issue]:
    if visit.config_problem:
        raise CannotRun(f"{CONFIG_PATH} {visit.config_problem}.")
    if not visit.repository.has_issues:
        return []
    return visit.repo.issues(state="all", since=month.start(_zone(visit)) - OVERLAP)


def _zone(visit: Visit) -> ZoneInfo:
    return ZoneInfo(visit.config.digest.timezone)


def _own(visit: Visit, issues: list[Issue], month: Month) -> list[Issue]:
    return [issue for issue in issues if visit.wrote(issue.author, issue.body, f"digest:{month}")]


def _pages(visit: Visit, digest: Digest) -> list[str]:
    return paginate(digest_text(digest, verdict_for(visit)), MAX_BODY_BYTES - 500)


def verdict_for(visit: Visit) -> str | None:
    """In a public repository a verdict would only tell readers that there is something to find."""
    return None if visit.is_public else guard.fresh_verdict(visit)


def _continue(visit: Visit, issue: Issue, pages: list[str]) -> None:
    comments = visit.repo.comments(issue.number)
    for number, page in enumerate(pages[1:], 2):
        kind = f"digest-more:{number}"
        if not (own := own_comments(visit, comments, kind)):
            keep_comment(visit, issue.number, comments, kind, page)
        elif CONTINUED not in own[0].body:
            return


def _retract(visit: Visit, twin: Issue, first: Issue) -> None:
    """No token may delete an issue."""
    title, _, text = render("duplicate.md", number=first.number).partition("\n")
    visit.repo.remove_label(twin.number, LABEL.name)
    visit.repo.edit_issue(twin.number, title=title, body=marked("duplicate", text), is_open=False)


def gather(visit: Visit, month: Month, issues: list[Issue] | None = None) -> Digest:
    zone, filed = _zone(visit), []
    for issue in _issues_since(visit, month) if issues is None else issues:
        day = issue.created_at.astimezone(zone).date()
        if Month.of(day) == month and (handoff := visit.handoff_in(issue)):
            report = check_handoff(handoff, visit.memory, visit.config, Facts(visit.today))
            filed.append(
                FiledHandoff(
                    number=issue.number,
                    title=issue.title,
                    login=issue.author.login,
                    is_by_bot=issue.author.is_bot,
                    day=day,
                    is_open=issue.is_open,
                    is_public=handoff.is_public,
                    is_complete=not report.to_mend,
                )
            )
    tip, titles = visit.default_tip or "", "\n".join(handoff.title for handoff in filed)
    return Digest(
        month,
        zone.key,
        visit.today,
        visit.config.unexamined_after_days,
        visit.memory,
        filed,
        _withdrawn_in(visit, month),
        public=visit.is_public,
        link=lambda record: visit.repo.file_url(tip, record.path, record.line),
        hide=Redactor([*visit.memory.secrets, *scan(titles)]),
    )


def _withdrawn_in(visit: Visit, month: Month) -> set[str]:
    """A withdrawal carries no date, so the history has to tell."""
    if not _withdrawn(visit.memory):
        return set()
    branch, zone = visit.repository.default_branch, _zone(visit)
    before, after = (
        _withdrawn(visit.load(visit.entries(visit.repo.commit_before(branch, each.start(zone)))))
        for each in (month, month.plus(1))
    )
    return after - before


def _withdrawn(memory: Memory) -> set[str]:
    return {record.key for record in memory.records if record.written_status == "withdrawn"}
