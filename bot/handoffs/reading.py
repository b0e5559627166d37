"""Read handoffs from the forge: their comments, their holders and what has changed since."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cache

from bot.contract.handoff import NEXT_STEPS, STATE, UNCERTAINTY, Handoff, is_handoff, read_handoff
from bot.contract.limits import MAX_LOOKUPS
from bot.contract.paths import CONFIG_PATH, PathIndex
from bot.contract.pickups import is_pickup
from bot.contract.secrets import Redactor, Scan
from bot.contract.text import code, listed, normalise, unwrap
from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.forge.credentials import user_settings
from bot.forge.errors import ForgeError, NotFound, Refused, RepositoryGone, Unavailable
from bot.forge.protocol import Forge, Repo
from bot.forge.values import FULL_NAME, Comment, Issue, Lookup, Repository, ResolvedObject
from bot.git.remotes import origin_of
from bot.jobs.strangers import Strangers, holder_among
from bot.repository.checkout import Checkout
from bot.scanner import scan
from bot.views.handoffs import HandoffComment, HandoffList, HandoffView
from bot.views.posts import marker_of

_NEW_STEP = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+(?:\[ \][ \t]+)?|\n[ \t]*\n", re.MULTILINE)


class Handoffs:
    """These are the handoffs of one repository, for the length of one command."""

    def __init__(
        self, checkout: Checkout, forge: Forge, repository: Repository, scan: Scan = scan
    ) -> None:
        self.repository = repository
        self.api = forge.open(repository.key, repository.full_name)
        self.me = forge.me
        self.strangers = Strangers(self.api, is_public=repository.visibility == "public")
        self._checkout, self._scan = checkout, scan
        self._changes = EvidenceChanges(self.api, repository)

    def are_public(self) -> bool:
        """Tell whether anyone can read the issues, which Gitea allows in a private repository."""
        is_public = self.repository.visibility == "public"
        return is_public or "issues" in self.api.exposure.open_to_anonymous()

    def open_issues(self) -> list[Issue]:
        """List the open issues that are handoffs, whoever wrote them, the latest first."""
        issues = self.api.issues(state="open") if self.repository.has_issues else []
        return sorted(self._among(issues), key=lambda it: (it.updated_at, it.number), reverse=True)

    def issue(self, number: int) -> Issue:
        try:
            issue = self.api.issue(number)
        except NotFound:
            raise CannotRun(f"{self.repository.full_name} has no issue #{number}.") from None
        if not self._among([issue]):
            raise CannotRun(f"#{number} is not a handoff.")
        if issue.author in self.strangers:
            raise CannotRun(f"A stranger to this public repository wrote #{number}: {issue.url}")
        return issue

    def readings(self) -> Iterator[HandoffList]:
        """Yield the open handoffs ever more fully: bare, with comments, and with what changed."""
        every = self.open_issues()
        issues = [issue for issue in every if issue.author not in self.strangers]
        views = list(map(self._bare, issues))
        yield HandoffList(list(views), len(every) - len(issues))
        for complete in (self._with_comments, self._with_changes):
            for place, issue in enumerate(issues):
                views[place] = complete(views[place], issue)
                yield HandoffList(list(views), len(every) - len(issues))

    def read_all(self) -> HandoffList:
        *_, whole = self.readings()
        return whole

    def read(self, number: int) -> HandoffView:
        issue = self.issue(number)
        return self._with_changes(self._with_comments(self._bare(issue), issue), issue)

    def _among(self, issues: list[Issue]) -> list[Issue]:
        read: list[tuple[Issue, Handoff]] = [
            (issue, read_handoff(issue.body))
            for issue in issues
            if not issue.is_pull and not self._is_bots(issue)
        ]
        checkout, config = self._checkout, self._checkout.config
        is_used = (
            (checkout.root / CONFIG_PATH).exists()
            or bool(checkout.memory_entries(config.memory))
            or any(handoff.has_the_form for _, handoff in read)
        )
        label = config.handoff.label
        return [
            issue
            for issue, handoff in read
            if is_handoff(handoff, issue.title, issue.labels, label=label, uses_contract=is_used)
        ]

    @staticmethod
    def _is_bots(post: Issue | Comment) -> bool:
        # The marker alone tells, since a person's token cannot ask which account the bot has.
        return marker_of(post.body) is not None

    def _safe(self, text: str) -> str:
        text = normalise(text)
        return _lines_without(Redactor(self._scan(text)), text)

    def _bare(self, issue: Issue) -> HandoffView:
        handoff, body = read_handoff(issue.body), normalise(issue.body)
        steps = filter(None, map(unwrap, _NEW_STEP.split(handoff.text(NEXT_STEPS))))
        # An index is often committed, and git would keep a credential that an issue can lose.
        hide = Redactor(self._scan(f"{issue.title}\n{body}"))
        return HandoffView(
            number=issue.number,
            url=issue.url,
            author=issue.author.login,
            created=issue.created_at.astimezone().date(),
            updated=issue.updated_at.date(),
            is_open=issue.is_open,
            is_public=handoff.is_public,
            title=hide.word(issue.title),
            body=_lines_without(hide, body),
            state=_lines_without(hide, handoff.text(STATE)),
            uncertainty=_lines_without(hide, handoff.text(UNCERTAINTY)),
            next_steps=list(map(hide.word, steps)),
            comments=None if issue.comment_count else [],
        )

    def _with_comments(self, view: HandoffView, issue: Issue) -> HandoffView:
        every = self.api.comments(issue.number) if issue.comment_count else []
        said = [comment for comment in every if not self._is_bots(comment)]
        kept = [comment for comment in said if comment.author not in self.strangers]
        comments = [
            HandoffComment(c.author.login, c.created_at.date(), c.url, self._safe(c.body))
            for c in kept
            if not is_pickup(c.body)
        ]
        holder, left_out = holder_among(said, self.strangers), len(said) - len(kept)
        return replace(view, comments=comments, holder=holder, strangers_comments=left_out)

    def _with_changes(self, view: HandoffView, issue: Issue) -> HandoffView:
        return replace(view, since=self._changes.since(read_handoff(view.body), issue.created_at))


def _lines_without(secrets: Redactor, text: str) -> str:
    return "\n".join(map(secrets.word, text.split("\n")))


@contextmanager
def handoffs_of(
    checkout: Checkout,
    full_name: str | None,
    scan: Scan = scan,
    before_asking: Callable[[], None] = lambda: None,
) -> Iterator[Handoffs]:
    """Open the named repository, or else the checkout's `origin`, with the user's own token."""
    origin = None if full_name else origin_of(checkout.root)
    name = origin.full_name if origin else full_name or ""
    if not FULL_NAME.fullmatch(name):
        raise CannotRun(f"{name!r} is not a repository's name. Write it as OWNER/NAME.")
    with closing(connect(user_settings(checkout.root, origin))) as forge:
        before_asking()
        try:
            yield Handoffs(checkout, forge, forge.find(name), scan)
        except ForgeError as error:
            raise CannotRun(_explained(error, name)) from None


def _explained(error: ForgeError, name: str) -> str:
    if isinstance(error, NotFound | RepositoryGone):
        return f"{name} does not exist, or the token has no rights in it ({error})."
    if isinstance(error, Refused):
        return f"The forge refused the token ({error}). Check that it is valid and may use issues."
    return (
        f"The forge {'is out of reach' if isinstance(error, Unavailable) else 'failed'} ({error})."
    )


class EvidenceChanges:
    def __init__(self, api: Repo, repository: Repository) -> None:
        self._api, self._repository = api, repository
        self._tree, self._tip = cache(api.tree), cache(api.branch_tip)

    def since(self, handoff: Handoff, filed: datetime) -> list[str]:
        """Say what has happened since the handoff was filed, a sentence each."""
        lines: list[str] = []
        for subject, look in (("pull requests", self._pulls), ("files", self._files)):
            try:
                lines += look(handoff, filed)
            except ForgeError as error:
                lines.append(f"The cited {subject} could not be looked up ({error}).")
        return lines

    def _pulls(self, handoff: Handoff, filed: datetime) -> Iterator[str]:
        numbers = handoff.cited_numbers(self._repository.full_name, self._repository.url)
        wanted = [Lookup("number", number) for number in numbers[:MAX_LOOKUPS]]
        answers = self._api.look_up(wanted) if wanted else {}
        for lookup in wanted:
            found = answers.get(lookup, "unchecked")
            if found == "unchecked":
                yield f"`#{lookup.name}` could not be looked up."
            if not (isinstance(found, ResolvedObject) and (pull := found.issue)):
                continue
            if pull.is_pull and not pull.is_open and pull.updated_at >= filed:
                yield f"PR {pull.number} was {'merged' if found.commit else 'closed unmerged'}."

    def _files(self, handoff: Handoff, filed: datetime) -> Iterator[str]:
        paths = dict.fromkeys(pin.name for pin in handoff.pins if pin.kind == "path")
        branch = self._repository.default_branch
        tip = self._tip(branch) if paths else None
        earlier = self._api.commit_before(branch, filed) if tip else None
        if not tip or earlier == tip:
            return
        then, now = self._tree(earlier) if earlier else {}, self._tree(tip)
        changed = PathIndex(path for path in {*then, *now} if then.get(path) != now.get(path))
        if names := [code(path) for path in paths if changed.has(path)]:
            yield f"{listed(names)} changed on {code(branch)}."
