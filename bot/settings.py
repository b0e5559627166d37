"""Load the operator's settings from `ONRECORD_*` variables, `.env`, and what set-up stored."""

import json
import os
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import CannotRun

GITHUB_API = "https://api.github.com"
# This file in the data folder lets the set-up pages go on after a restart.
SETUP_FILE = "setup.json"

# Settings by their names in `Settings`, as the set-up page keeps them.
Stored = dict[str, Any]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ONRECORD_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
    )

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


def load_settings() -> Settings:
    """Load the settings. Credentials in the environment replace all that set-up stored."""
    settings = from_environment()
    if settings.has_credentials or not settings.credentials_file.exists():
        return settings
    try:
        return with_stored(settings, json.loads(settings.credentials_file.read_bytes()))
    except (ValueError, TypeError):
        raise CannotRun(
            f"{settings.credentials_file} is damaged. Fix it, or delete it and set up again."
        ) from None


def with_stored(settings: Settings, stored: Stored) -> Settings:
    given = settings.model_dump(exclude_unset=True)
    if "webhook_secret" in stored:
        # The forge signs with the one that set-up agreed on.
        given.pop("webhook_secret", None)
    for name in ("forge", "forge_url"):
        # A token must never go to another forge than the one that issued it.
        if name in given and name in stored and given[name] != stored[name]:
            raise CannotRun(
                f"ONRECORD_{name.upper()} is {given[name]}, but set-up is for {stored[name]}. "
                f"Unset it, or change {settings.credentials_file}."
            )
    return Settings(_env_file=None, **(stored | given))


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


def from_environment(**given: Any) -> Settings:
    try:
        return Settings(**given)
    except UnicodeDecodeError:
        raise CannotRun(".env is not UTF-8 text. Save it as UTF-8.") from None
    except ValidationError as error:
        # Only the name and the reason: the value may be a secret.
        first = error.errors()[0]
        raise CannotRun(f"ONRECORD_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
