"""Serve `/setup`, which creates a GitHub App or takes a Gitea token, and then starts the bot."""

import asyncio
import json
import re
import secrets
import shlex
import shutil
import sysconfig
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from bot.errors import CannotRun
from bot.forge.errors import ForgeError, NotFound, Unavailable
from bot.forge.gitea.doctor import SCOPES
from bot.forge.github import manifest
from bot.server.runtime import AppState
from bot.server.setup import addresses, gitea
from bot.server.setup.session import COOKIE_DAYS, SetupSession
from bot.server.setup.web import Form, page, read_form
from bot.settings import Stored, store_credentials, with_stored

# With no webhook, the poll and the sweep are all that the bot has.
WITHOUT_WEBHOOK = {"poll_seconds": 30, "sweep_minutes": 5}
_MAX_FORM_BYTES = 8 * 2**10
_FROM_GITHUB = "/setup/github/created"

Step = Callable[[Request, Form], Response]


class Setup:
    def __init__(self, state: AppState) -> None:
        self.session = SetupSession(state.settings)
        self._state = state
        self._one_at_a_time = threading.Lock()
        # The last values of each forge's form, and why the last one was refused.
        self._forms: dict[str, Form] = {}
        self._problem = ""
        self._confirmation: dict[str, object] | None = None
        # GitHub hands a key out once, so it is kept by its code until it is stored.
        self._apps: dict[str, manifest.CreatedApp] = {}

    @property
    def is_open(self) -> bool:
        settings = self._state.settings
        return not (settings.has_credentials or settings.credentials_file.exists())

    def routes(self) -> list[Route]:
        return [
            Route("/setup", self._guarded(self._choose)),
            Route("/setup/github", self._guarded(self._send_manifest), methods=["POST"]),
            Route("/setup/github", self._guarded(self._confirm)),
            Route(_FROM_GITHUB, self._guarded(self._take_app)),
            Route("/setup/gitea", self._guarded(self._take_token), methods=["POST"]),
            Route("/setup/gitea", self._guarded(lambda *_: _redirect("/setup?forge=gitea"))),
        ]

    def _guarded(self, step: Step) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            form: Form = {}
            if request.method == "POST" and self.session.knows(request):
                form = await read_form(request, _MAX_FORM_BYTES) or {}
            trimmed = {name: value.strip() for name, value in form.items()}
            return await asyncio.to_thread(self._take, step, request, trimmed)

        return endpoint

    def _take(self, step: Step, request: Request, form: Form) -> Response:
        with self._one_at_a_time:
            if not self.is_open:
                return self._closed(request)
            if refusal := self._admit(request):
                return refusal
            if request.method != "POST":
                return step(request, form)
            forge = request.url.path.rpartition("/")[2]
            if not self.session.issued(form.get("key", "")):
                problem = "That form was too large, or not from this page. Fill it in again."
                return self._refuse(request, forge, 403, problem)
            self._forms[forge] = {name: value for name, value in form.items() if name != "token"}
            try:
                return step(request, form)
            except CannotRun as error:
                return self._refuse(request, forge, 400, str(error))

    def _admit(self, request: Request) -> Response | None:
        """Return None if the request may go on, or else the answer that it gets."""
        session, is_from_github = self.session, request.url.path == _FROM_GITHUB
        # After a restart, the earlier browser may only finish what it began on GitHub.
        if session.knows(request) and (session.is_link_used or is_from_github):
            return None
        return session.enter(request.query_params.get("token", "")) or page(
            "locked", 403, is_used=session.is_link_used, is_from_github=is_from_github
        )

    def _closed(self, request: Request) -> Response:
        is_ours = self.session.knows(request) and self.session.progress.done is not None
        if is_ours and request.method == "GET" and request.url.path == "/setup":
            return self._done()
        return _redirect("/setup") if is_ours and _is_browser(request) else page("closed", 410)

    def _refuse(self, request: Request, forge: str, status: int, problem: str) -> Response:
        self._problem = problem
        if _is_browser(request):
            return _redirect(f"/setup?forge={forge}")
        return self._form(request, forge, status)

    def _choose(self, request: Request, form: Form) -> Response:
        if "token" in request.query_params:
            return _redirect("/setup")
        settings = self._state.settings
        forge: str = settings.forge
        if settings.forge_url and "forge" not in settings.model_fields_set:
            forge = addresses.forge_at(settings.forge_url)
        return self._form(request, request.query_params.get("forge", forge))

    def _form(self, request: Request, forge: str, status: int = 200) -> Response:
        origin = _origin(request)
        is_public = addresses.is_reachable(urlsplit(origin).hostname or "", from_internet=True)
        usual = {manifest.ADMINISTRATION: "on", "webhook": f"{origin}/webhook" * is_public}
        problem, self._problem = self._problem, ""
        return page(
            "choose",
            status,
            form=self._forms.get(forge, usual),
            problem=problem,
            forge=forge,
            key=self.session.form_key,
            fixed_url=self._state.settings.forge_url,
            needs=manifest.needs(),
            optional=manifest.OPTIONAL,
            scopes=SCOPES,
            **WITHOUT_WEBHOOK,
        )

    def _send_manifest(self, request: Request, form: Form) -> Response:
        settings, origin = self._state.settings, _origin(request)
        api_url = settings.forge_url or addresses.github_api_root(form.get("server", ""))
        organisation = form.get("organisation", "").removeprefix("@")
        if not re.fullmatch(r"[\w-]{0,100}", organisation, re.ASCII):
            raise CannotRun("Give the organisation's name as it is spelled in its URL.")
        hook = (
            addresses.webhook_for_github(typed, api_url) if (typed := form.get("webhook")) else None
        )
        chosen: Stored = {"forge": "github", "forge_url": api_url}
        chosen |= {} if hook else WITHOUT_WEBHOOK
        # A clash with the environment must show before GitHub has created anything.
        with_stored(settings, chosen)
        state = secrets.token_urlsafe(24)
        self.session.progress.sent[state] = chosen
        with self._writing():
            self.session.save()
        asked = manifest.filled_in(
            home=origin,
            redirect_url=origin + _FROM_GITHUB,
            webhook_url=hook,
            without=[name for name in manifest.OPTIONAL if name not in form],
        )
        self._confirmation = {
            "target": manifest.form_target(api_url, organisation, state),
            "manifest": json.dumps(asked),
            "organisation": organisation,
            "webhook_url": hook,
            "can_revert": manifest.ADMINISTRATION in form,
        }
        return _redirect("/setup/github") if _is_browser(request) else self._confirm(request, form)

    def _confirm(self, request: Request, form: Form) -> Response:
        if self._confirmation is None:
            return _redirect("/setup?forge=github")
        return page("confirm", **self._confirmation)

    def _take_app(self, request: Request, form: Form) -> Response:
        chosen = self.session.progress.sent.get(request.query_params.get("state", ""))
        code = request.query_params.get("code", "")
        failed = partial(page, "returned", 400)
        if chosen is None or not re.fullmatch(r"[\w-]+", code, re.ASCII):
            problem = "This answer belongs to no request from this bot, so it was ignored."
            return failed(problem=problem, can_retry=False)
        try:
            return self._store_app(request, chosen, code)
        except Unavailable:
            return failed(problem="GitHub did not answer.", can_retry=True)
        except NotFound:
            return failed(problem="GitHub refused the code, which lasts an hour.", can_retry=True)
        except ForgeError:
            problem = "The request for the key was refused. Is a proxy or a firewall in the way?"
            return failed(problem=problem, can_retry=True)
        except CannotRun as error:
            return failed(problem=str(error), can_retry=True)

    def _store_app(self, request: Request, chosen: Stored, code: str) -> Response:
        if code not in self._apps:
            # The code works once, so it is not spent while the key could not be stored.
            with self._writing():
                self.session.save()
            self._apps[code] = manifest.convert(str(chosen["forge_url"]), code)
        app = self._apps[code]
        secret: Stored = {"webhook_secret": app.webhook_secret} if app.webhook_secret else {}
        return self._finish(
            request,
            chosen | secret | {"app_id": str(app.id), "private_key": app.pem},
            app_name=app.name,
            install_url=app.install_url,
            has_webhook=WITHOUT_WEBHOOK.keys().isdisjoint(chosen),
        )

    def _take_token(self, request: Request, form: Form) -> Response:
        settings, home = self._state.settings, _origin(request)
        url = settings.forge_url or addresses.gitea_root(form.get("url", ""))
        if not re.fullmatch(r"[!-~]+", token := form.get("token", "")):
            raise CannotRun("Paste the token as Gitea showed it, with no space.")
        stored: Stored = {"forge": "gitea", "forge_url": url, "token": token}
        if settings.webhook_secret is None:
            stored["webhook_secret"] = secrets.token_hex(32)
        login, count = gitea.try_token(with_stored(settings, stored))
        allowed = addresses.for_allowed_host_list(urlsplit(home).hostname or "")
        return self._finish(
            request,
            stored,
            login=login,
            count=count,
            home=home,
            allowed_host=allowed,
            has_own_secret="webhook_secret" not in stored,
        )

    def _finish(self, request: Request, stored: Stored, **shown: str | int | bool) -> Response:
        settings = with_stored(self._state.settings, stored)
        progress = self.session.progress
        with self._writing():
            store_credentials(settings, stored)
        progress.sent, progress.done = {}, {"forge": stored["forge"], **shown}
        # The credentials are safe, so a failure here costs only the last page after a restart.
        with suppress(OSError):
            self.session.save()
        try:
            self._state.apply(settings)
        except CannotRun as error:
            self._problem = f"{error} Then start the bot again."
        return _redirect("/setup") if _is_browser(request) else self._done()

    def _done(self) -> Response:
        settings = self._state.settings
        problem = "" if settings.has_credentials else self._problem
        doctor = f"{_program()} doctor"
        if "data_dir" in settings.model_fields_set:
            doctor = f"ONRECORD_DATA_DIR={shlex.quote(str(settings.data_dir.absolute()))} {doctor}"
        return page(
            "done",
            500 if problem else 200,
            problem=problem,
            settings=settings,
            program=_program(),
            doctor=doctor,
            days=COOKIE_DAYS,
            **self.session.progress.done or {},
        )

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            folder = self._state.settings.data_dir.absolute()
            raise CannotRun(
                f"The bot cannot write to {folder}: {error.strerror}. Fix that, and try again."
            ) from None


def _is_browser(request: Request) -> bool:
    """Tell a browser from a script. A browser is redirected, so that Back and reload work."""
    return "text/html" in request.headers.get("accept", "")


def _redirect(path: str) -> Response:
    return RedirectResponse(path, 303)


def _program() -> str:
    """Give the command to type. After `make run` it is in a venv that is not on PATH."""
    own = shutil.which("onrecord", path=sysconfig.get_path("scripts"))
    return shlex.quote(own) if own and not shutil.which("onrecord") else "onrecord"


def _origin(request: Request) -> str:
    """Give the bot's address as the browser sees it, which a proxy may have changed."""
    origin = request.headers.get("origin", "")
    if origin.startswith("http"):
        return origin
    # uvicorn believes this only from 127.0.0.1. It just fills in a field, so any proxy may say it.
    is_secure = request.headers.get("x-forwarded-proto", "").startswith("https")
    url = request.base_url.replace(scheme="https") if is_secure else request.base_url
    return str(url).rstrip("/")
