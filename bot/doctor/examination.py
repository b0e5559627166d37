"""Gather all that `onrecord doctor` reports: of the bot, of an owner, or of one repository."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field

from bot.audit.auditor import audit_afresh
from bot.audit.cached_verdict import CachedVerdict
from bot.context.repo import Bot, RepoContext
from bot.contract.inheritance import Setting, settings_of
from bot.contract.paths import CONFIG_PATH, FULL_NAME
from bot.doctor import checks as doctor
from bot.errors import CannotRun
from bot.forge.connect import connect, find_repository
from bot.forge.diagnosis import Diagnosis, Inspector, State, inspect
from bot.forge.errors import ForgeError, PartlyListed, RateLimited
from bot.forge.protocol import Forge
from bot.forge.rate_limits import at_priority
from bot.forge.values import Repository, Visibility
from bot.jobs.session import open_bot
from bot.settings import Settings
from bot.store.engine import has_database
from bot.store.key_value import RepoStore, Store

_LONGEST_WAIT = 65
_CONNECT = "Run this where the bot runs, with its settings. onrecord serve prints a set-up link."


@dataclass
class Overview:
    """This is one repository's row.

    A field is None if it does not apply, or if `state` is `unknown` and it could not be read.
    """

    repository: str
    visibility: Visibility
    uses_contract: bool | None = None
    verdict: str | None = None
    check_required: bool | None = None
    # `revert`, `alert` or `off`, as far as the bot is able to.
    guard: str | None = None
    state: State = "ok"
    remark: str = ""


def overview_of(
    bot: Bot, inspector: Inspector, repository: Repository, known: Store | None
) -> Overview:
    """Examine one repository. What the running bot's database knows is not asked again."""
    row = Overview(repository.full_name, repository.visibility)
    if repository.archived:
        row.remark = "It is archived."
        return row
    while True:
        try:
            # The running bot has the same allowance, and must keep its reserve.
            with at_priority("background"):
                context = RepoContext.of_described(bot, repository)
                _fill(row, context, inspector, known.of(repository.key.id) if known else None)
            return row
        except ForgeError as error:
            if not (isinstance(error, RateLimited) and error.retry_after <= _LONGEST_WAIT):
                row.state, row.remark = "unknown", f"Could not tell: {error}."
                return row
            time.sleep(error.retry_after)


def _fill(
    row: Overview, context: RepoContext, inspector: Inspector, known: RepoStore | None
) -> None:
    if known and known.get("uses_contract"):
        context.note_use_of_contract()
    is_bystander = known and known.get("looked_for_handoffs") and not known.get("uses_contract")
    row.uses_contract = not is_bystander and context.uses_contract
    if not row.uses_contract:
        return
    row.check_required = inspector.required_check(context.info).state == "ok"
    if not context.is_public:
        mode, revert = context.config.guard.mode, doctor.can_revert(context, inspector)
        row.guard = mode
        if mode == "revert" and revert.state != "ok":
            row.guard = {"manual": mode, "unknown": None}.get(revert.state, "alert")
            row.state, row.remark = revert.state, revert.message
        row.verdict = (known and CachedVerdict.load(known).verdict) or audit_afresh(context).verdict
        if row.verdict == "unknown":
            row.state = "unknown"
            row.remark = f"onrecord audit --repo {row.repository} tells what was not read."
    if problem := context.config_problem:
        row.state, row.remark = "error", f"{CONFIG_PATH} {problem}."


@dataclass
class Examination:
    settings: Settings
    # The address and the secret of a webhook to create first.
    hook: tuple[str, str] | None
    tell: Callable[[str], None]
    checks: dict[str, Diagnosis] = field(default_factory=dict)
    config: list[Setting] = field(default_factory=list)
    repositories: list[Overview] = field(default_factory=list)

    def run(self, name: str | None) -> None:
        try:
            forge = connect(self.settings)
        except CannotRun as error:
            self.checks["credentials"] = Diagnosis("error", str(error), _CONNECT)
            return
        with closing(forge), closing(inspect(self.settings)) as inspector:
            self.checks["credentials"] = signed_in = doctor.credentials(forge)
            if signed_in.state != "ok":
                return
            self.checks.update(doctor.installation(forge, inspector, name))
            if name is None:
                self.checks.update(doctor.examine_bot(self.settings, forge, inspector))
            elif is_owner(name):
                self._owner(name, inspector)
            else:
                self._repository(name, inspector)

    def _repository(self, name: str, inspector: Inspector) -> None:
        with self._bot() as (bot, _):
            context = RepoContext(bot, find_repository(bot.forge, name).key)
            if self.hook:
                inspector.create_webhook(context.info, *self.hook)
                self.tell("Created the webhook.")
            self.checks.update(doctor.examine_repository(self.settings, context, inspector))
            # The check named `config` has told of a failure.
            with suppress(ForgeError):
                self.config = settings_of(*context.configs_at(context.default_tip))

    def _owner(self, name: str, inspector: Inspector) -> None:
        if self.hook:
            inspector.create_webhook(name, *self.hook)
            self.tell(f"Created the webhook for all of {name}.")
            # The token may be an owner's, and its rights say nothing of the bot's.
            self.tell(f"With the bot's own token, `onrecord doctor {name}` lists the repositories.")
            return
        with self._bot() as (bot, known):
            served = _served_of(bot.forge, name)
            self.checks.update(doctor.examine_owner(bot, served[0].owner))
            self.repositories = [overview_of(bot, inspector, each, known) for each in served]

    @contextmanager
    def _bot(self) -> Iterator[tuple[Bot, Store | None]]:
        """Give a bot with a temporary database, and the running bot's database if there is one."""
        with ExitStack() as stack:
            (bot, _), known = stack.enter_context(open_bot(keeps_data=False)), None
            try:
                if has_database(self.settings):
                    known = stack.enter_context(closing(Store(self.settings)))
                    bot.owner_configs.copy_from(known)
            except (CannotRun, OSError) as error:
                self.tell(f"onrecord: The bot's database was not read. {error}")
            yield bot, known


def _served_of(forge: Forge, owner: str) -> list[Repository]:
    failure = CannotRun(f"The bot serves no repository of {owner}. Check the name.")
    try:
        listed = forge.repositories()
    except PartlyListed as error:
        # Another owner's installation may be suspended.
        listed = [it for it in error.listed if it.key.installation not in error.failures]
        failure = error
    if not (served := [it for it in listed if it.owner.login.lower() == owner.lower()]):
        raise failure
    return sorted(served, key=lambda repository: repository.full_name.lower())


def is_owner(name: str) -> bool:
    return FULL_NAME.fullmatch(f"{name}/name") is not None
