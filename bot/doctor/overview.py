"""Sum up each of an owner's repositories in a row, for `onrecord doctor OWNER`."""

import time
from contextlib import suppress
from dataclasses import dataclass

from bot.contract.paths import CONFIG_PATH
from bot.doctor.checks import can_revert
from bot.forge.diagnosis import Inspector, State
from bot.forge.errors import ForgeError, RateLimited, Refused
from bot.forge.rate_limits import at_priority
from bot.forge.values import Repository, Visibility
from bot.jobs.audit.auditor import audit_in_full
from bot.jobs.audit.cached_verdict import CachedVerdict
from bot.jobs.audit.waivers import rebuild
from bot.jobs.context import Bot, RepoContext
from bot.store.key_value import RepoStore, Store

_LONGEST_WAIT = 65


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
        mode, revert = context.config.guard.mode, can_revert(context, inspector)
        row.guard = mode
        if mode == "revert" and revert.state != "ok":
            row.guard = {"manual": mode, "unknown": None}.get(revert.state, "alert")
            row.state, row.remark = revert.state, revert.message
        row.verdict = (known and CachedVerdict.load(known).verdict) or _audited(context)
        if row.verdict == "unknown":
            row.state = "unknown"
            row.remark = f"onrecord audit --repo {row.repository} tells what was not read."
    if problem := context.config_problem:
        row.state, row.remark = "error", f"{CONFIG_PATH} {problem}."


def _audited(context: RepoContext) -> str:
    # The audit meets the same refusal, and reports it.
    with suppress(Refused):
        rebuild(context)
    return audit_in_full(context).verdict
