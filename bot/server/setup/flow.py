"""`/setup`: creates the GitHub App or takes a Gitea token, stores it, and starts the bot."""

import asyncio
import json
import re
import secrets
import shlex
import shutil
import sysconfig
import threading
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from bot.errors import CannotRun
from bot.forge.connect import connect
from bot.forge.errors import ForgeError, NotFound, Unavailable
from bot.forge.gitea.doctor import SCOPES
from bot.forge.github import manifest
from bot.server.app_state import AppState
from bot.server.setup import addresses
from bot.server.setup.session import SetupSession
from bot.server.setup.web import Form, page, read_form
from bot.settings import Stored, store_credentials, with_stored

# With no webhook, the poll and the sweep are all that the bot has.
WITHOUT_WEBHOOK = {"poll_seconds": 30, "sweep_minutes": 5}
_MAX_FORM_BYTES = 8 * 2**10

Step = Callable[[Request, Form], Response]


class Setup:
    def __init__(self, state: AppState) -> None:
        self.session = SetupSession()
        self._state = state
        # What was chosen for each manifest that went to GitHub, by its `state`.
        self._sent: dict[str, Stored] = {}
        self._one_at_a_time = threading.Lock()

    @property
    def is_open(self) -> bool:
        settings = self._state.settings
        return not (settings.has_credentials or settings.credentials_file.exists())

    def routes(self) -> list[Route]:
        return [
            Route("/setup", self._guarded(self._choose)),
            Route("/setup/github", self._guarded(self._send_manifest), methods=["POST"]),
            Route("/setup/github/created", self._guarded(self._take_app)),
            Route("/setup/gitea", self._guarded(self._take_token), methods=["POST"]),
        ]

    def _guarded(self, step: Step) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            if not self.is_open:
                return page("closed", 410)
            if not self.session.knows(request):
                entered = self.session.enter(request.query_params.get("token", ""))
                return entered or page("locked", 403, is_used=self.session.token is None)
            form: Form = {}
            if request.method == "POST":
                form = await read_form(request, _MAX_FORM_BYTES) or {}
                if not self.session.issued(form.get("key", "")):
                    problem = "That form was too large, or not from this page. Fill it in again."
                    return self._form(request, 403, {}, problem)
            trimmed = {name: value.strip() for name, value in form.items()}
            return await asyncio.to_thread(self._take, step, request, trimmed)

        return endpoint

    def _take(self, step: Step, request: Request, form: Form) -> Response:
        with self._one_at_a_time:
            try:
                return step(request, form) if self.is_open else page("closed", 410)
            except CannotRun as error:
                return self._form(request, 400, form, str(error))

    def _choose(self, request: Request, form: Form) -> Response:
        if "token" in request.query_params:
            return RedirectResponse("/setup", 303)
        return self._form(request, 200, form)

    def _form(self, request: Request, status: int, form: Form, problem: str = "") -> Response:
        origin = _origin(request)
        is_public = addresses.is_reachable(urlsplit(origin).hostname or "", from_internet=True)
        usual = {manifest.ADMINISTRATION: "on", "webhook": f"{origin}/webhook" * is_public}
        is_gitea = "gitea" in (form.get("forge"), self._state.settings.forge)
        return page(
            "choose",
            status,
            form=form if form.get("forge") == "github" else usual | form,
            problem=problem,
            forge=request.query_params.get("forge", "gitea" if is_gitea else "github"),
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
            raise CannotRun("Give the organisation's name as it stands in its address.")
        hook = addresses.webhook_url(form["webhook"], api_url) if form.get("webhook") else None
        chosen: Stored = {"forge": "github", "forge_url": api_url}
        chosen |= {} if hook else WITHOUT_WEBHOOK
        # A clash with the environment must show before GitHub has created anything.
        with_stored(settings, chosen)
        state = secrets.token_urlsafe(24)
        self._sent[state] = chosen
        asked = manifest.filled_in(
            home=origin,
            redirect_url=f"{origin}/setup/github/created",
            webhook_url=hook,
            without=[name for name in manifest.OPTIONAL if name not in form],
        )
        return page(
            "confirm",
            target=manifest.form_target(api_url, organisation, state),
            manifest=json.dumps(asked),
            organisation=organisation,
            webhook_url=hook,
            can_revert=manifest.ADMINISTRATION in form,
        )

    def _take_app(self, request: Request, form: Form) -> Response:
        chosen = self._sent.get(request.query_params.get("state", ""))
        code = request.query_params.get("code", "")
        if chosen is None or not re.fullmatch(r"[\w-]+", code, re.ASCII):
            raise CannotRun("This answer belongs to no request from this page, so it was ignored.")
        try:
            app = manifest.convert(str(chosen["forge_url"]), code)
        except Unavailable:
            raise CannotRun("GitHub did not answer. Reload this page to try again.") from None
        except ForgeError:
            raise CannotRun(
                "GitHub refused the code, which lasts an hour. Delete that App and start again."
            ) from None
        secret: Stored = {"webhook_secret": app.webhook_secret} if app.webhook_secret else {}
        stored = chosen | secret | {"app_id": str(app.id), "private_key": app.pem}
        has_webhook = WITHOUT_WEBHOOK.keys().isdisjoint(chosen)
        return self._finish(stored, forge="github", app=app, has_webhook=has_webhook)

    def _take_token(self, request: Request, form: Form) -> Response:
        settings = self._state.settings
        url = settings.forge_url or addresses.gitea_root(form.get("url", ""))
        if not re.fullmatch(r"[!-~]+", token := form.get("token", "")):
            raise CannotRun("Paste the token as Gitea showed it, with no space.")
        stored: Stored = {"forge": "gitea", "forge_url": url, "token": token}
        if settings.webhook_secret is None:
            stored["webhook_secret"] = secrets.token_hex(32)
        with closing(connect(with_stored(settings, stored))) as forge:
            try:
                login, count = forge.me().login, len(forge.repositories())
            except (NotFound, Unavailable) as error:
                raise CannotRun(f"No Gitea answered at {url}: {error}.") from None
            except ForgeError as error:
                raise CannotRun(f"{error}. Check the address, the token and its scopes.") from None
        return self._finish(stored, forge="gitea", login=login, count=count, home=_origin(request))

    def _finish(self, stored: Stored, **shown: object) -> Response:
        settings = with_stored(self._state.settings, stored)
        done = partial(page, "done", settings=settings, program=_program())
        try:
            # First, since GitHub hands the key out once.
            store_credentials(settings, stored)
        except OSError as error:
            raise CannotRun(
                f"{settings.credentials_file} cannot be written: {error.strerror}. Mend that, "
                "delete the App if GitHub created one, and start again."
            ) from None
        try:
            self._state.apply(settings)
        except CannotRun as error:
            return done(500, problem=f"{error} Then start the bot again.", **shown)
        return done(**shown)


def _program() -> str:
    """Give the command to type. After `make run` it is in a venv that is not on PATH."""
    own = shutil.which("onrecord", path=sysconfig.get_path("scripts"))
    return shlex.quote(own) if own and not shutil.which("onrecord") else "onrecord"


def _origin(request: Request) -> str:
    """Give the bot's address as the browser sees it, which a proxy may have changed."""
    origin = request.headers.get("origin", "")
    return origin if origin.startswith("http") else str(request.base_url).rstrip("/")
