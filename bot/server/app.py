"""Define the server's HTTP routes. None shows anything about a repository."""

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bot.server.app_state import AppState
from bot.server.setup.flow import Setup
from bot.server.setup.home import Home
from bot.server.webhook import Webhook


def build_app(state: AppState, setup: Setup | None = None) -> Starlette:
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
            Route("/", Home(state).answer, methods=["GET", "POST"]),
            *(setup or Setup(state)).routes(),
        ]
    )
