"""Authenticate to GitHub with a given token, or as an App with one for each installation."""

import re
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from bot.errors import CannotRun
from bot.forge import http
from bot.forge.errors import Refused, RepositoryGone
from bot.forge.github.client import Client, error_mentions
from bot.forge.shapes import Shape, Time
from bot.settings import Settings

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey

# A token is handed to git too, which cannot come back for another half-way through a clone.
RENEW_BEFORE = timedelta(minutes=10)


@dataclass(frozen=True, slots=True)
class Token:
    text: str = field(repr=False)


class _Minted(Shape):
    token: str
    expires_at: Time


class App:
    def __init__(self, client: Client, app_id: str, private_key: "RSAPrivateKey") -> None:
        self.id = app_id
        self._client = client
        self._key = private_key
        self._minted: dict[int, _Minted] = {}
        self._locks: dict[int, threading.Lock] = {}

    def jwt(self) -> str:
        import jwt

        # GitHub allows ten minutes, and its clock may be behind this one.
        issued = datetime.now(UTC) - timedelta(minutes=1)
        claims = {"iss": self.id, "iat": issued, "exp": issued + timedelta(minutes=10)}
        return jwt.encode(claims, self._key, "RS256")

    def token(self, installation: int) -> str:
        with self._lock(installation):
            minted = self._minted.get(installation)
            if minted is None or minted.expires_at - datetime.now(UTC) < RENEW_BEFORE:
                minted = self._minted[installation] = self._mint(installation)
            return minted.token

    def evict(self, installation: int, token: str) -> None:
        """Forget this token, unless another thread has already replaced it."""
        with self._lock(installation):
            minted = self._minted.get(installation)
            if minted and minted.token == token:
                del self._minted[installation]

    def installations_in_use(self) -> list[int]:
        return list(self._minted)

    def _lock(self, installation: int) -> threading.Lock:
        return self._locks.setdefault(installation, threading.Lock())

    def _mint(self, installation: int) -> _Minted:
        self._minted.pop(installation, None)
        path = f"/app/installations/{installation}/access_tokens"
        response = self._client.send(
            "POST", path, f"Bearer {self.jwt()}", installation=installation
        )
        if response.status_code == 404 or error_mentions(response, "suspended"):
            raise RepositoryGone(f"Installation {installation} was removed or suspended")
        if response.status_code == 401:
            raise app_rejected()
        return http.body_of(_Minted, response)


def app_rejected() -> Refused:
    return Refused(
        "GitHub answered 401 to the App. Check ONRECORD_APP_ID, its key and this machine's clock"
    )


def credentials_from(settings: Settings, client: Client) -> App | Token:
    """Choose the credentials. An App wins over a token, which may be a leftover."""
    has_key = bool(settings.private_key or settings.private_key_path)
    if settings.app_id and has_key:
        return App(client, settings.app_id.strip(), _private_key(settings))
    if settings.app_id:
        raise CannotRun(
            "ONRECORD_APP_ID needs the App's key. "
            "Set ONRECORD_PRIVATE_KEY_PATH or ONRECORD_PRIVATE_KEY."
        )
    if has_key or not settings.token:
        raise CannotRun("ONRECORD_APP_ID is not set. It stands on the App's settings page.")
    token = settings.token.get_secret_value().strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise CannotRun("ONRECORD_TOKEN holds a space or another character that no token has.")
    return Token(token)


def _private_key(settings: Settings) -> "RSAPrivateKey":
    # These are slow to load, and a token needs none of them.
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
    from cryptography.hazmat.primitives.serialization import load_pem_private_key

    if settings.private_key:
        variable = "ONRECORD_PRIVATE_KEY"
        # Where a variable must be one line, people write the line ends as \n.
        pem = settings.private_key.get_secret_value().replace("\\n", "\n")
    else:
        variable = "ONRECORD_PRIVATE_KEY_PATH"
        assert settings.private_key_path
        try:
            pem = settings.private_key_path.expanduser().read_text("utf-8-sig", "replace")
        except OSError as error:
            # Not the path: a common slip is to put the key itself in this variable.
            raise CannotRun(f"{variable} cannot be read: {error.strerror}.") from None
    try:
        key = load_pem_private_key(pem.encode(), password=None)
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise CannotRun(
            f"{variable} is not an unencrypted RSA private key in PEM form. "
            "Use the .pem file from the App's settings page."
        )
    return key
