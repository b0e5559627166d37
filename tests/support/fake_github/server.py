"""The HTTP side: finds the route, the caller and the repository, applies faults, logs the call."""

import gzip
import re
import socket
import ssl
import threading
import time
import traceback
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

# Importing these fills the table of routes.
from tests.support.fake_github import (  # noqa: F401
    graph,
    rest_app,
    rest_checks,
    rest_git,
    rest_issues,
    rest_manifest,
    rest_pulls,
    rest_releases,
    rest_repos,
    rest_settings,
    smart_http,
)
from tests.support.fake_github.allowance import Allowances
from tests.support.fake_github.faults import Faults, HangUp
from tests.support.fake_github.hub import Hub
from tests.support.fake_github.web import REPOSITORY, ROUTES, ApiError, Request, Response, not_found

SERVER_ROOT = "/api/v3"
APP_ROUTES = re.compile(r"/app(/.*)?|.*/installation")


@dataclass
class Call:
    """One of the bot's requests. In `path`, `~` stands for the repository."""

    method: str
    path: str
    query: dict
    body: bytes = field(repr=False)
    installation: int | None
    route: object = field(repr=False)
    at: float = field(default_factory=time.perf_counter, repr=False)
    fault: str | None = None
    # 0 until it is answered, and if it never is.
    status: int = 0
    # What it took from the allowance.
    cost: int = 0
    # Whether it was refused because a limit had really been reached.
    was_limited: bool = False

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def resource(self):
        """The allowance that it is counted in. Git and the App's own routes use neither."""
        if ".git/" in self.path or APP_ROUTES.fullmatch(self.path):
            return None
        return "graphql" if self.path == "/graphql" else "core"

    @property
    def is_mint(self):
        return self.path.endswith("/access_tokens")

    @property
    def is_write(self):
        return (
            self.method != "GET"
            and not self.is_mint
            and not self.path.endswith(("/graphql", "-pack"))
        )


class FakeGitHub(Hub):
    def __init__(self, folder, webhook_secret, enterprise_server=False):
        super().__init__(folder, webhook_secret)
        self.faults = Faults()
        self.calls = []
        # The fake's own failures, which would otherwise pass for a 500 that the bot retried.
        self.crashes = []
        self.allowances = Allowances(self)
        self._prefix = SERVER_ROOT if enterprise_server else ""
        self._listeners = [Listener(self.answer), Listener(self._answer_from_storage)]
        # Downloads are sent on to another origin, which must never see a token.
        self.url, self.storage_url = (listener.url for listener in self._listeners)
        self.api_url = self.url + self._prefix
        self.stored = {}
        self.tokens_sent_to_storage = []

    def close(self):
        for listener in self._listeners:
            listener.close()
        self.hooks.close()

    def answer(self, method, target, headers, body):
        url = urlsplit(target)
        path = url.path.removeprefix(self._prefix)
        if self._prefix:
            path = {"/api/graphql": "/graphql", "/graphql": "/no-such-route"}.get(path, path)
        request = Request(
            self, method, path, self.api_url, dict(parse_qsl(url.query)), headers, body
        )
        request.caller = caller = self.tokens.caller(headers.get("authorization"))
        matches = ((each, each.pattern.fullmatch(path)) for each in ROUTES if each.method == method)
        route, match = next((pair for pair in matches if pair[1]), (None, None))
        if not caller.is_under_test:
            return self._handle(request, route, match)
        installation = caller.installation and caller.installation.id
        call = Call(
            method,
            unquote(re.sub(f"^{REPOSITORY}", "~", path)),
            request.query,
            body,
            installation,
            route,
        )
        with self.lock:
            self.calls.append(call)
            response = self.allowances.refusal(request, call)
            call.was_limited = response is not None
            call.fault = self.faults.next_for(str(call), caller)
        if not call.was_limited and (not call.fault or call.fault.endswith("_after")):
            response = self._handle(request, route, match)
        if call.fault:
            response = self.faults.answer(call.fault, request)
        with self.lock:
            response = self.allowances.charge(request, call, response)
        time.sleep(self.faults.latency_seconds)
        call.status = response.status
        response.headers["Date"] = format_datetime(request.now, usegmt=True)
        return response

    def _handle(self, request, route, match):
        try:
            self._admit(request)
            if route is None:
                raise not_found()
            named = {name: unquote(value) for name, value in match.groupdict().items() if value}
            with self.lock if route.is_locked else nullcontext():
                if route.template.startswith("~"):
                    self._open_repository(
                        request, route, named.pop("repo_name", None), named.pop("repo_id", 0)
                    )
                answer = route.handler(request, **named)
                response = answer if isinstance(answer, Response) else Response(200, answer)
                response.body = response.content()
            return response
        except ApiError as error:
            return error.response
        except Exception:
            self.crashes.append(traceback.format_exc())
            return Response(500, {"message": self.crashes[-1]})

    def _admit(self, request):
        caller = request.caller
        if caller.expires <= time.time():
            raise ApiError(401, "Bad credentials")
        if (caller.kind == "app") != bool(APP_ROUTES.fullmatch(request.path)):
            raise ApiError(401, "A JSON web token could not be decoded")
        if caller.installation and caller.installation.suspended_at:
            raise ApiError(403, "This installation has been suspended")
        known = ("2022-11-28",) if self._prefix else ("2022-11-28", "2026-03-10")
        if request.headers.get("x-github-api-version", known[0]) not in known:
            raise ApiError(400, "The version you specified is not a supported version.")

    def _open_repository(self, request, route, name, repo_id):
        request.repo = repo = self.named(name) if name else self.repos.get(int(repo_id))
        is_app = request.caller.kind == "app"
        if not (name or self.routes_by_id):
            raise not_found()
        if repo is None or not (is_app or request.caller.sees(repo)):
            raise not_found()
        if name and name.lower() != repo.full_name.lower():
            rest = re.sub(f"^{REPOSITORY}", "", request.path)
            query = "&".join(f"{key}={value}" for key, value in request.query.items())
            location = f"{self.api_url}/repositories/{repo.id}{rest}?{query}".rstrip("?")
            raise ApiError(301, "Moved Permanently", {"Location": location})
        if not is_app:
            request.caller.require(repo, route.needs, route.role)
        if route.template.startswith("~/pulls") and not repo.has_pull_requests:
            raise not_found()
        if repo.archived and request.method != "GET" and route.template not in ("~", "~/forks"):
            raise ApiError(403, "Repository was archived so is read-only.")

    def _answer_from_storage(self, method, target, headers, body):
        if "authorization" in headers:
            self.tokens_sent_to_storage.append(target)
            return Response(400, b"Only one auth mechanism allowed")
        if target not in self.stored:
            return Response(404)
        return Response(200, self.stored[target], {"Content-Type": "application/octet-stream"})


class Listener(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, answer, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        if tls:
            self.socket = tls.wrap_socket(self.socket, True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self._thread = threading.Thread(target=self._accept, name="fake-github", daemon=True)
        self._is_closing = False
        self._thread.start()

    def _accept(self):
        # `serve_forever` polls, which would add its interval to the end of every test.
        while not self._is_closing:
            self.handle_request()

    def close(self):
        self._is_closing = True
        socket.create_connection(self.server_address).close()
        self._thread.join()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # A bot that is killed leaves in the middle of anything.
        with suppress(ConnectionError, HangUp, ssl.SSLError):
            super().handle()

    def respond(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        response = self.server.answer(self.command, self.path, headers, self._body(headers))
        content = response.content()
        self.send_response_only(response.status)
        for name, value in (
            {"Content-Type": "application/json; charset=utf-8"} | response.headers
        ).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = respond  # noqa: N815

    def log_message(self, *arguments):
        pass

    def _body(self, headers):
        if headers.get("transfer-encoding") == "chunked":
            chunks = []
            while size := int(self.rfile.readline() or b"0", 16):
                chunks.append(self.rfile.read(size + 2)[:-2])
            self.rfile.readline()
            body = b"".join(chunks)
        else:
            length = int(headers.get("content-length", 0))
            if len(body := self.rfile.read(length)) < length:
                raise HangUp
        return gzip.decompress(body) if headers.get("content-encoding") == "gzip" else body
