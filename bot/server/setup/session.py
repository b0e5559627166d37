"""Admit one browser to the set-up pages, and keep its progress across a restart."""

import hashlib
import hmac
import secrets
from contextlib import suppress

from pydantic import BaseModel, Field, ValidationError
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from bot.settings import SETUP_FILE, Settings, Stored, store_privately

_COOKIE = "onrecord_setup"
# The last page's steps take days where somebody else must install the App.
COOKIE_DAYS = 30


class Progress(BaseModel):
    """This is the part of set-up that survives a restart. It holds no secret."""

    cookie_hash: str = ""
    # What was chosen for each manifest that went to GitHub, by its `state`.
    sent: dict[str, Stored] = Field(default_factory=dict)
    # What the last page shows, once set-up has finished.
    done: dict[str, str | int | bool] | None = None


class SetupSession:
    def __init__(self, settings: Settings) -> None:
        self.token: str | None = secrets.token_urlsafe(24)
        # Every form has this key, since a page on another port could have the cookie sent.
        self.form_key = secrets.token_urlsafe(24)
        self._settings, self._file = settings, settings.data_dir / SETUP_FILE
        self.progress = Progress()
        # Without the file, the pages ask for the new link.
        with suppress(OSError, ValidationError):
            self.progress = Progress.model_validate_json(self._file.read_bytes())

    def enter(self, token: str) -> Response | None:
        """Exchange the one-time token for a cookie and a redirect. Return None if it is wrong."""
        if self.token is None or not _same(token, self.token):
            return None
        self.token, cookie = None, secrets.token_urlsafe(24)
        self.progress.cookie_hash, self.progress.done = _hash(cookie), None
        # The step that needs the folder reports that it cannot be written.
        with suppress(OSError):
            self.save()
        response = RedirectResponse("/setup", 303)
        # Lax, because the browser must bring it along when it comes back from GitHub.
        response.set_cookie(
            _COOKIE, cookie, COOKIE_DAYS * 86_400, path="/setup", httponly=True, samesite="lax"
        )
        return response

    def knows(self, request: Request) -> bool:
        """Tell whether this is the browser that last used a link, also before a restart."""
        return _same(_hash(request.cookies.get(_COOKIE, "")), self.progress.cookie_hash)

    @property
    def is_link_used(self) -> bool:
        return self.token is None

    def issued(self, form_key: str) -> bool:
        return _same(form_key, self.form_key)

    def save(self) -> None:
        store_privately(self._settings, self._file, self.progress.model_dump())


def _hash(cookie: str) -> str:
    return hashlib.sha256(cookie.encode(errors="replace")).hexdigest()


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
