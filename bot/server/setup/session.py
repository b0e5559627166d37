"""Admit one browser to the set-up pages: the first that opens the printed link."""

import hmac
import secrets

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

_COOKIE = "onrecord_setup"


class SetupSession:
    def __init__(self) -> None:
        self.token: str | None = secrets.token_urlsafe(24)
        # In every form. A page on another port of this host could have the cookie sent.
        self.form_key = secrets.token_urlsafe(24)
        self._session = secrets.token_urlsafe(24)

    def enter(self, token: str) -> Response | None:
        """Exchange the one-time token for a cookie and a redirect. Return None if it is wrong."""
        if self.token is None or not _same(token, self.token):
            return None
        self.token = None
        response = RedirectResponse("/setup", 303)
        # Lax, because the browser must bring it along when it comes back from GitHub.
        response.set_cookie(_COOKIE, self._session, path="/setup", httponly=True, samesite="lax")
        return response

    def knows(self, request: Request) -> bool:
        return _same(request.cookies.get(_COOKIE, ""), self._session)

    def issued(self, form_key: str) -> bool:
        return _same(form_key, self.form_key)


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
