"""Run the checks of `onrecord doctor` that are the same on every forge."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from bot.audit.clones import Clones, free_bytes
from bot.context.repo import Bot, RepoContext
from bot.contract.inheritance import OWNERS_REPOSITORY, is_locked, overridden
from bot.contract.paths import CONFIG_PATH
from bot.contract.text import code, counted, listed
from bot.errors import CannotRun
from bot.forge.diagnosis import Diagnosis, Inspector
from bot.forge.errors import ForgeError, NotFound, Refused, RepositoryGone, TooOld, Untrusted
from bot.forge.protocol import Forge
from bot.forge.values import FULL_NAME, Repository, User
from bot.git.run import GitFailed
from bot.settings import Settings
from bot.tls import CA_VARIABLE

Results = Iterator[tuple[str, Diagnosis]]

_LOW_DISK_BYTES = 2**30
_AGAIN = "Fix the errors above, or try again later."
_INIT = "Run onrecord init in a clone, and push what it adds."
_TRUST = f"Add its certificate authority to the system's, or name its PEM file in {CA_VARIABLE}."


def diagnose(looks: Mapping[str, Callable[[], Diagnosis | None]]) -> Results:
    for name, look in looks.items():
        try:
            diagnosis = look()
        except ForgeError as error:
            diagnosis = Diagnosis("unknown", f"Could not tell: {error}.", _AGAIN)
        if diagnosis:
            yield name, diagnosis


def credentials(forge: Forge) -> Diagnosis:
    try:
        return Diagnosis("ok", f"The bot is {forge.me().login}.")
    except TooOld as error:
        return Diagnosis("error", f"{error}.", "Upgrade it.")
    except Refused as error:
        remedy = "Check ONRECORD_FORGE, ONRECORD_FORGE_URL, and the token or the App's key."
        return Diagnosis("error", f"{error}.", remedy)
    except Untrusted as error:
        return Diagnosis("error", f"{error}.", _TRUST)
    except ForgeError as error:
        return Diagnosis("unknown", f"Could not tell: {error}.", "Check ONRECORD_FORGE_URL.")


def installation(forge: Forge, inspector: Inspector, name: str | None) -> Results:
    """Say where an App is installed on repositories, also if it cannot see the named one."""

    def look() -> Diagnosis | None:
        if (url := inspector.install_url()) is None:
            return None
        try:
            if name and FULL_NAME.fullmatch(name):
                forge.find(name)
        except (NotFound, RepositoryGone):
            raise CannotRun(
                f"{name} does not exist, or the bot may not see it. Install the App at {url}"
            ) from None
        return Diagnosis("ok", f"To add repositories, open {url}")

    return diagnose({"install": look})


def examine_bot(settings: Settings, forge: Forge, inspector: Inspector) -> Results:
    def served() -> Diagnosis:
        if count := len(forge.repositories()):
            return Diagnosis("ok", f"It serves {counted(count, 'repository', 'repositories')}.")
        remedy = "Install the App, or give the token's account write access to a repository."
        return Diagnosis("error", "It serves no repository.", remedy)

    yield from diagnose({"repositories": served, "disk": lambda: _disk(settings)})
    yield from _connection(settings, inspector, None)


def _disk(settings: Settings) -> Diagnosis:
    free = free_bytes(settings)
    message = f"The disk for clones has {free / 2**30:,.1f} GiB free."
    if free >= _LOW_DISK_BYTES:
        return Diagnosis("ok", message)
    remedy = (
        "Make room. A push that cannot be fetched makes the audit unknown, so the guard reverts."
    )
    return Diagnosis("warning", message, remedy)


def _connection(settings: Settings, inspector: Inspector, repository: Repository | None) -> Results:
    def webhook() -> Diagnosis | None:
        found = inspector.webhook(repository)
        if settings.webhook_secret or (found and found.state == "warning"):
            return found
        message = "ONRECORD_WEBHOOK_SECRET is not set here, so the bot would refuse every webhook."
        return Diagnosis("error", message, "Set it, and give the webhook the same secret.")

    return diagnose(
        {
            "permissions": lambda: inspector.permissions(repository),
            "events": lambda: inspector.events(repository),
            "webhook": webhook,
        }
    )


def examine_owner(bot: Bot, owner: User) -> Results:
    def look() -> Diagnosis:
        found = bot.owner_configs.renew(owner)
        holder = f"{owner.login}/{OWNERS_REPOSITORY}"
        place = f"{CONFIG_PATH} in {holder}"
        if not found.is_served and found.problem:
            remedy = f"Let the bot serve {holder} again. An empty one drops those keys."
            return Diagnosis("error", f"{place} {found.problem}.", remedy)
        if found.problem:
            remedy = (
                "Fix it. Until then the last readable version applies, or else the guard reverts."
            )
            return Diagnosis("error", f"{place} {found.problem}.", remedy)
        if not found.given:
            lack = f"{holder} sets none" if found.is_served else f"the bot serves no {holder}"
            return Diagnosis("ok", f"The owner gives no defaults: {lack}.")
        locks = f" It locks {', '.join(found.config.locked)}." * bool(found.config.locked)
        return Diagnosis("ok", f"{place} gives the defaults.{locks}")

    return diagnose({"owner-config": look})


def can_revert(context: RepoContext, inspector: Inspector) -> Diagnosis:
    return _Doctor(context, inspector).revert()


def examine_repository(settings: Settings, context: RepoContext, inspector: Inspector) -> Results:
    doctor, repository = _Doctor(context, inspector), context.info
    yield from examine_owner(context.bot, repository.owner)
    yield from diagnose({"repository": doctor.repository})
    yield from _connection(settings, inspector, repository)
    yield from diagnose(
        {
            "git": doctor.git,
            "config": doctor.config,
            "labels": doctor.labels,
            "required-check": lambda: inspector.required_check(repository),
            "disk": lambda: _disk(settings),
            "guard-prevent": lambda: doctor.if_closed(doctor.prevent),
            "guard-revert": lambda: doctor.if_closed(doctor.revert),
            "guard-report": lambda: doctor.if_closed(doctor.report),
        }
    )


@dataclass
class _Doctor:
    context: RepoContext
    inspector: Inspector

    def repository(self) -> Diagnosis:
        found = self.context.info
        if found.archived:
            return Diagnosis("error", "It is archived, so no job runs.", "Unarchive it.")
        if self.context.is_public:
            if not self.context.config.public:
                message = "It is public, and the config does not say so for those who work offline."
                return Diagnosis("warning", message, f"Set `public: true` in {CONFIG_PATH}.")
            return Diagnosis("ok", "It is public already, so the guard has nothing to stop.")
        if parts := self.context.api.exposure.open_to_anonymous():
            message = f"It is {found.visibility}, but anyone can read its {' and '.join(parts)}."
            return Diagnosis("error", message, "Switch that off under Settings, Public Access.")
        return Diagnosis("ok", f"It is {found.visibility}.")

    def git(self) -> Diagnosis:
        context = self.context
        try:
            with Clones(context.bot, context.key, is_kept=False) as clones:
                clones.open("code", context.api.exposure.code_remote()).remote_refs()
        except GitFailed as error:
            remedy = (
                "Let git reach the forge from here. Until then every audit is unknown. "
                f"Git also trusts the certificate authorities in the file that {CA_VARIABLE} names."
            )
            return Diagnosis("error", f"{error}.", remedy)
        return Diagnosis("ok", "Git can fetch it, as the audit must.")

    def config(self) -> Diagnosis:
        context = self.context
        if problem := context.config_problem:
            remedy = "Fix it. Until then every check fails, and the digest waits."
            return Diagnosis("error", f"{CONFIG_PATH} {problem}.", remedy)
        if not context.uses_contract:
            message = "There is no config, memory file or handoff, so the bot leaves it alone."
            return Diagnosis("warning", message, _INIT)
        files = counted(len(context.memory_entries(context.default_tip)), "memory file")
        own, owners = context.configs_at(context.default_tip)
        if own.locked and not context.holds_owners_config:
            remedy = f"Move it to {context.info.owner.login}/{OWNERS_REPOSITORY}."
            return Diagnosis("warning", "`locked` counts only in the owner's config.", remedy)
        if keys := list(map(code, overridden(own, owners))):
            message = f"The owner's config locks {listed(keys)}, so the value here does not count."
            return Diagnosis("warning", message, f"Remove it from {CONFIG_PATH}.")
        has_config = CONFIG_PATH in context.files.tree(context.default_tip)
        return Diagnosis("ok", f"The {'config finds' if has_config else 'defaults find'} {files}.")

    def labels(self) -> Diagnosis:
        repository, label = self.context.info, self.context.config.handoff.label
        if not repository.has_issues:
            message = "Issues are switched off, so there are no handoffs and no digest."
            return Diagnosis("warning", message, "Switch them on in the repository's settings.")
        if label.lower() in map(str.lower, self.inspector.labels(repository)):
            return Diagnosis("ok", f"The label {code(label)} exists.")
        message = f"The label {code(label)} does not exist, so the form cannot apply it."
        return Diagnosis("warning", message, "Create it, or let the bot, at the first handoff.")

    def if_closed(self, look: Callable[[], Diagnosis]) -> Diagnosis | None:
        return None if self.context.is_public else look()

    def prevent(self) -> Diagnosis:
        return self.inspector.policy(self.context.info, self.context.config.guard.property)

    def revert(self) -> Diagnosis:
        if (mode := self.context.config.guard.mode) != "revert":
            remedy = f"Set it to revert in {self._where_mode_is_set}."
            return Diagnosis("warning", f"guard.mode is {mode}, so nothing is reverted.", remedy)
        if not self.context.uses_contract:
            message = "It has no config, record or handoff yet, so it is not guarded."
            return Diagnosis("warning", message, _INIT)
        return self.inspector.revert(self.context.info)

    def report(self) -> Diagnosis:
        context, name = self.context, self.context.bot.settings.report_repo
        remedy = "Set ONRECORD_REPORT_REPO to a private repository with issues that the bot serves."
        if context.config.guard.mode == "off":
            message = "guard.mode is off, so nothing is reported."
            remedy = f"Set it to revert or alert in {self._where_mode_is_set}."
            return Diagnosis("warning", message, remedy)
        if name and not self._takes_alerts(name):
            return Diagnosis("error", f"{name} cannot take alerts.", remedy)
        if name:
            return Diagnosis("ok", f"While it is public, an alert's detail goes to {name}.")
        if context.info.has_issues:
            return Diagnosis(
                "ok", "Reports go to an issue here, with no detail while it is public."
            )
        return Diagnosis("warning", "Issues are switched off, so only the log would tell.", remedy)

    @property
    def _where_mode_is_set(self) -> str:
        is_fixed = is_locked("guard.mode", self.context.owners.config)
        return "the owner's config, which locks it" if is_fixed else CONFIG_PATH

    def _takes_alerts(self, name: str) -> bool:
        try:
            found = self.context.bot.forge.find(name)
        except (NotFound, RepositoryGone):
            return False
        return found.visibility == "private" and found.has_issues and not found.archived
