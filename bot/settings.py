"""Load the settings from `ONRECORD_*` variables, `.env`, and what set-up stored.

Whoever wrote a checkout may also have written its `.env`. So a credential goes only to the forge
that is named in the same place.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal

from dotenv import dotenv_values
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import CannotRun
from bot.git.run import GitFailed, git

GITHUB_API = "https://api.github.com"
# This file in the data folder lets the set-up pages go on after a restart.
SETUP_FILE = "setup.json"
_GITHUB_TOKEN_PREFIXES = ("ghp_", "github_pat_", "gho_", "ghu_", "ghs_")
_SECRETS = ("token", "private_key", "private_key_path")
_FOR_USERS = ("forge", "forge_url", "token")
# These reach for a file of the user's, or send what the user's token reads to another place.
_NOT_FROM_GIT = ("private_key_path", "database_url", "report_repo")

# Settings by their names in `Settings`, as the set-up page keeps them.
Stored = dict[str, Any]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ONRECORD_", env_ignore_empty=True, extra="ignore")

    forge: Literal["github", "gitea"] = Field("github", description="`github` or `gitea`.")
    forge_url: str | None = Field(
        None,
        pattern=r"^https?://[^\s/@]+(/\S*)?$",
        description="GitHub's API root (github.com's if unset), or Gitea's server root.",
    )
    app_id: str | None = Field(None, description="The GitHub App's id.")
    private_key: SecretStr | None = Field(None, description="The App's key, as PEM text.")
    private_key_path: Path | None = Field(None, description="The App's key, as a file.")
    token: SecretStr | None = Field(
        None, description="Instead of an App. The bot serves the repositories it can write to."
    )
    webhook_secret: SecretStr | None = Field(
        None, description="Without it every webhook is refused."
    )
    commit_status: bool = Field(
        False, description="With a workflow's token, write a commit status and no check run."
    )
    data_dir: Path = Field(
        Path(".onrecord"),
        description="Where SQLite, clones and the set-up page's credentials live.",
    )
    database_url: SecretStr | None = Field(
        None, description="A `postgresql://` URL, for several replicas."
    )
    poll_seconds: float | None = Field(
        None, gt=0, description="The visibility poll: 5 on Gitea, 300 on GitHub."
    )
    sweep_minutes: float = Field(60, gt=0, description="The full sweep, which also runs at start.")
    report_repo: str | None = Field(
        None, pattern=r"^[^/\s]+/[^/\s]+$", description="A private repository for alerts."
    )

    @property
    def has_credentials(self) -> bool:
        return any((self.token, self.app_id, self.private_key, self.private_key_path))

    @property
    def credentials_file(self) -> Path:
        return self.data_dir / "credentials.json"

    @property
    def poll_interval(self) -> float:
        # Gitea sends no event for a change of visibility, so there the poll is the only signal.
        return self.poll_seconds or (5 if self.forge == "gitea" else 300)


def load_settings(folder: Path = Path(), *, for_bot: bool = True) -> Settings:
    """Load the settings. Credentials in the environment or `.env` replace all that set-up stored.

    A person's own command does not act as the bot, so it takes only a token and its forge from
    `.env`, and nothing from set-up.
    """
    in_file = _read_dotenv(folder / ".env")
    if for_bot:
        _refuse_committed(folder / ".env", in_file)
    else:
        in_file = {name: in_file[name] for name in _FOR_USERS if name in in_file}
    settings = _combined(_validated({}), in_file, for_bot=for_bot)
    if for_bot and not settings.has_credentials and settings.credentials_file.exists():
        try:
            stored = json.loads(settings.credentials_file.read_bytes())
            _refuse_committed(settings.credentials_file, {**stored})
            settings = with_stored(settings, stored)
        except (ValueError, TypeError):
            raise CannotRun(
                f"{settings.credentials_file} is damaged. Fix it, or delete it and set up again."
            ) from None
    _refuse_foreign_token(settings)
    return settings


def _read_dotenv(path: Path) -> Stored:
    """Read `.env` literally, since `${GH_TOKEN}` would hand it a token that is not its own."""
    try:
        values = dotenv_values(path, interpolate=False, encoding="utf-8-sig")
    except UnicodeDecodeError:
        # Most such files are another program's.
        if b"onrecord_" not in path.read_bytes().replace(b"\0", b"").lower():
            return {}
        raise CannotRun(".env is not UTF-8 text. Save it as UTF-8.") from None
    given = {name.lower(): value for name, value in values.items()}
    return {name: it for name in Settings.model_fields if (it := given.get(f"onrecord_{name}"))}


def _refuse_committed(path: Path, values: Stored) -> None:
    for name in filter(values.get, _NOT_FROM_GIT):
        with suppress(GitFailed):
            if git(path.parent, "ls-files", "--", path.name):
                raise CannotRun(
                    f"{path} is in git, so it may not set ONRECORD_{name.upper()}. "
                    "Move that line to the environment."
                )


def _combined(environment: Settings, in_file: Stored, *, for_bot: bool) -> Settings:
    """Lay the environment over `.env`, keeping each credential with its own forge."""
    own = environment.model_dump(exclude_unset=True)
    own_url, file_url = own.get("forge_url"), in_file.get("forge_url")
    own_secret = next(filter(own.get, _SECRETS), None)
    file_secret = next(filter(in_file.get, _SECRETS), None)
    if not (own_secret or file_secret or for_bot):
        # The token will be one of `gh`'s, which is no more the file's than the environment is.
        return environment
    if own_url == file_url:
        return _validated(in_file | own)
    if own_secret and not own_url:
        raise _split(own_secret, "the environment", "`.env`")
    if own_secret and file_secret:
        in_file = {k: v for k, v in in_file.items() if k not in (*_SECRETS, "app_id", "forge")}
    elif file_secret and not file_url:
        raise _split(file_secret, "`.env`", "the environment")
    elif file_secret:
        forge = in_file.get("forge", "github" if own_url else environment.forge)
        own |= {"forge": forge, "forge_url": file_url}
    return _validated(in_file | own)


def _split(secret: str, its_place: str, other_place: str) -> CannotRun:
    return CannotRun(
        f"ONRECORD_{secret.upper()} is in {its_place} and ONRECORD_FORGE_URL in {other_place}. "
        f"Set both in the same place: if that forge is yours, move its line to {its_place}."
    )


def _refuse_foreign_token(settings: Settings) -> None:
    """Keep another forge's token from going to github.com for want of a URL."""
    if not settings.token or settings.app_id or settings.forge_url or settings.forge != "github":
        return
    if not settings.token.get_secret_value().strip().startswith(_GITHUB_TOKEN_PREFIXES):
        raise CannotRun(
            "ONRECORD_TOKEN does not look like one of GitHub's, so it was not sent there. Set "
            f"ONRECORD_FORGE_URL beside it: {GITHUB_API}, or with ONRECORD_FORGE=gitea, your Gitea."
        )


def with_stored(settings: Settings, stored: Stored) -> Settings:
    given = settings.model_dump(exclude_unset=True)
    if "webhook_secret" in stored:
        # The forge signs with the one that set-up agreed on.
        given.pop("webhook_secret", None)
    combined = Settings(**(stored | given))
    if "forge_url" in given and "forge_url" not in stored:
        raise CannotRun(
            f"The credentials are in {settings.credentials_file}, and ONRECORD_FORGE_URL is not. "
            "Move it there, as `forge_url`."
        )
    for name in ("forge", "forge_url"):
        # A token must never go to another forge than the one that issued it.
        if name in given and name in stored and given[name] != stored[name]:
            raise CannotRun(
                f"ONRECORD_{name.upper()} is {given[name]}, but set-up is for {stored[name]}. "
                f"Unset it, or change {settings.credentials_file}."
            )
    return combined


def ensure_data_dir(settings: Settings) -> None:
    """Create the data folder if it is missing, so that only its owner can enter it."""
    if not settings.data_dir.exists():
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        # It is often made inside a checkout, and holds clones of private repositories.
        (settings.data_dir / ".gitignore").write_text("*\n")


def store_credentials(settings: Settings, stored: Stored) -> None:
    store_privately(settings, settings.credentials_file, stored)


def store_privately(settings: Settings, path: Path, values: Stored) -> None:
    """Write JSON into the data folder so that others cannot read it, not even for a moment."""
    ensure_data_dir(settings)
    if not (ignored := path.with_name(".gitignore")).exists():
        ignored.write_text(f".gitignore\n{settings.credentials_file.name}\n{SETUP_FILE}\n")
    with NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
        draft.write(json.dumps(values, indent=2) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def _validated(given: Stored) -> Settings:
    """Build the settings from these values, and from the environment for the rest."""
    try:
        return Settings(**given)
    except ValidationError as error:
        # Only the name and the reason: the value may be a secret.
        first = error.errors()[0]
        raise CannotRun(f"ONRECORD_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
