"""The routes. None shows anything about a repository."""

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bot.server.service import Service
from bot.server.setup.flow import Setup
from bot.server.setup.home import Home
from bot.server.webhook import Webhook


def build_app(service: Service, setup: Setup | None = None) -> Starlette:
    async def alive(request: Request) -> Response:
        return PlainTextResponse("ok\n")

    def ready(request: Request) -> Response:
        problem = service.why_not_ready()
        return PlainTextResponse(f"{problem or 'ok'}\n", 503 if problem else 200)

    def metrics(request: Request) -> Response:
        return Response(service.metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    return Starlette(
        routes=[
            Route("/webhook", Webhook(service).receive, methods=["POST"]),
            Route("/healthz", alive),
            Route("/readyz", ready),
            Route("/metrics", metrics),
            Route("/", Home(service).answer, methods=["GET", "POST"]),
            *(setup or Setup(service)).routes(),
        ]
    )
