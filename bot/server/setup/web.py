"""Read a posted form, and answer with a page."""

from urllib.parse import parse_qsl

from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse

from bot import resource
from bot.views.templates import policy_hash, render

Form = dict[str, str]

_SCRIPT = (resource("templates") / "setup/forms.js").read_text(encoding="utf-8")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        f"default-src 'none'; script-src {policy_hash(_SCRIPT)}; style-src 'unsafe-inline';"
        " img-src data:; base-uri 'none'; frame-ancestors 'none'"
    ),
    # An address may hold the link's token or GitHub's code.
    "Referrer-Policy": "strict-origin",
    "X-Content-Type-Options": "nosniff",
}


def page(name: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(render(f"setup/{name}.html", script=_SCRIPT, **values), status, _HEADERS)


async def read_form(request: Request, most_bytes: int) -> Form | None:
    """Read a posted form, or return None if it is too large or was cut off."""
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > most_bytes:
                return None
    except ClientDisconnect:
        return None
    return dict(parse_qsl(body.decode(errors="replace")))
