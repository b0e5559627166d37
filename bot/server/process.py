"""Run the server process with its HTTP routes. No route shows anything about a repository."""

import os
import signal
import socket
import threading
from typing import NoReturn

import structlog
import uvicorn
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bot.errors import CannotRun
from bot.server.runtime import GRACE_SECONDS, AppState
from bot.server.setup.flow import Setup
from bot.server.setup.home import Home
from bot.server.webhook import Webhook
from bot.settings import Settings

log = structlog.get_logger()


def build_app(state: AppState, setup: Setup | None = None) -> Starlette:
    setup = setup or Setup(state)

    async def alive(request: Request) -> Response:
        return PlainTextResponse("ok\n")

    def ready(request: Request) -> Response:
        problem = state.why_not_ready()
        return PlainTextResponse(f"{problem or 'ok'}\n", 503 if problem else 200)

    def metrics(request: Request) -> Response:
        return Response(state.metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return Starlette(
        routes=[
            Route("/webhook", Webhook(state).receive, methods=["POST"]),
            Route("/healthz", alive),
            Route("/readyz", ready),
            Route("/metrics", metrics),
            Route("/", Home(state, setup.session).answer, methods=["GET", "POST"]),
            *setup.routes(),
        ]
    )


def serve(settings: Settings, host: str, port: int) -> NoReturn:
    listener = _listen(host, port)
    state = AppState(settings)
    setup = Setup(state)
    server = uvicorn.Server(
        uvicorn.Config(
            build_app(state, setup),
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=1,
        )
    )
    # uvicorn raises the signal again once it has stopped, which must not cut the jobs short.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, server.handle_exit)
    state.start()
    name = f"[{host}]" if ":" in host else host
    log.info("listening", url=f"http://{name}:{listener.getsockname()[1]}/")
    if setup.is_open:
        # On stdout and not in the log, which is often kept where more people can read it.
        local = "localhost" if host in ("", "0.0.0.0", "::") else name
        link = f"http://{local}:{listener.getsockname()[1]}/setup?token={setup.session.token}"
        advice = "To connect the bot to GitHub or Gitea, open this link. It works in one browser."
        print(f"\n{advice}\n\n    {link}\n", flush=True)
    server.run([listener])
    log.info("stopping")
    # dbos waits without end for a database that is gone.
    stopping = threading.Thread(target=state.stop)
    stopping.start()
    stopping.join(GRACE_SECONDS + 2)
    log.info("stopped")
    # A job that is still running is stored, and an ordinary exit would wait for its thread.
    os._exit(0)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CannotRun(
            f"Cannot listen on {host}:{port}: {cause}. Choose another --host or --port."
        ) from None
