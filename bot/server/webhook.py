"""Answer `POST /webhook`: verify the event, reduce it to jobs, and store them."""

import asyncio
import hmac
import json
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any
from urllib.parse import unquote_to_bytes

import structlog
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from bot.context.job import Job
from bot.jobs.runner import jobs_for
from bot.server.runtime import AppState

log = structlog.get_logger()

MAX_BODY_BYTES = 25 * 2**20
# GitHub hangs up after ten.
STORE_SECONDS = 8
# A larger body takes long enough to read that it would hold up other answers.
_INLINE_BYTES = 2**18
# Headers are not signed, so only what looks like an id or an event's name is logged.
_LOGGABLE = re.compile(r"[\w-]{1,64}", re.ASCII)
_OUTCOMES = {400: "bad_body", 401: "bad_signature", 413: "too_large", 503: "not_stored"}


class Rejected(Exception):
    def __init__(self, status: int, reason: str) -> None:
        self.status, self.reason = status, reason


class Webhook:
    def __init__(self, state: AppState) -> None:
        self._state = state
        # Few, because writers that contend for the database make the slowest answers slower.
        self._writers = ThreadPoolExecutor(2, "webhook")
        # Not the loop's own threads: it joins them at exit, and dbos may wait for ever in one.
        self._flip_writers = ThreadPoolExecutor(8, "webhook-flip")
        self._count = {
            outcome: state.metrics.deliveries.labels(outcome).inc
            for outcome in ("queued", "ignored", *_OUTCOMES.values())
        }

    async def receive(self, request: Request) -> Response:
        event = _loggable(request.headers.get("x-github-event", ""))
        delivery = _loggable(request.headers.get("x-github-delivery", ""))
        try:
            jobs = await self._read(request, event)
            if jobs:
                await self._store(jobs, delivery)
        except Rejected as rejected:
            self._count[_OUTCOMES[rejected.status]]()
            log.warning("webhook refused", delivery=delivery, webhook=event, reason=rejected.reason)
            return PlainTextResponse(f"{rejected.reason}\n", rejected.status)
        if not jobs:
            self._count["ignored"]()
            return PlainTextResponse("Nothing to do.\n", 202)
        self._count["queued"]()
        log.info("webhook queued", delivery=delivery, webhook=event, jobs=len(jobs))
        return PlainTextResponse("Queued.\n", 202)

    async def _read(self, request: Request, event: str) -> list[Job]:
        secret = self._state.settings.webhook_secret
        if secret is None:
            raise Rejected(401, "ONRECORD_WEBHOOK_SECRET is not set, so every webhook is refused.")
        body = await _body(request)
        signature = request.headers.get("x-hub-signature-256", "")
        arguments = body, signature, secret.get_secret_value(), event
        if len(body) > _INLINE_BYTES:
            return await asyncio.to_thread(self._jobs, *arguments)
        return self._jobs(*arguments)

    def _jobs(self, body: bytes, signature: str, secret: str, event: str) -> list[Job]:
        is_signed = _is_signed(body, signature, secret)
        if not is_signed and self._state.settings.forge == "gitea":
            # Of a form, Gitea signs only the JSON inside.
            is_signed = _is_signed(_unwrapped(body), signature, secret)
        if not is_signed:
            raise Rejected(401, "X-Hub-Signature-256 does not match ONRECORD_WEBHOOK_SECRET.")
        payload = _object(_unwrapped(body))
        if not event:
            raise Rejected(400, "X-GitHub-Event does not name an event.")
        if (runtime := self._state.runtime) is None:
            raise Rejected(503, "The bot is not connected to a forge.")
        try:
            events = runtime.forge.read_event(event, payload)
        except ValueError:
            raise Rejected(400, f"The body lacks what the event {event} should hold.") from None
        return list(dict.fromkeys(job for each in events for job in jobs_for(each)))

    async def _store(self, jobs: list[Job], delivery: str) -> None:
        if (runtime := self._state.runtime) is None:
            raise Rejected(503, "The bot is not connected to a forge.")
        # A flip does not wait behind a burst.
        threads = self._flip_writers if any(job.kind == "flip" for job in jobs) else self._writers
        try:
            with runtime.worker.bursts.storing_webhook():
                async with asyncio.timeout(STORE_SECONDS):
                    await asyncio.get_running_loop().run_in_executor(
                        threads, runtime.worker.schedule, jobs, delivery
                    )
        except Exception as error:
            log.error("database unavailable", delivery=delivery, exc_info=error)
            raise Rejected(503, "The event could not be stored. Send it again.") from None


async def _body(request: Request) -> bytes:
    too_large = Rejected(413, f"The body is larger than {MAX_BODY_BYTES // 2**20} MB.")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    if "x-hub-signature-256" not in request.headers:
        raise Rejected(401, "X-Hub-Signature-256 is missing. Give the webhook a secret.")
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            chunks.append(chunk)
            if (size := size + len(chunk)) > MAX_BODY_BYTES:
                raise too_large
    except ClientDisconnect:
        raise Rejected(400, "The body was cut off.") from None
    return b"".join(chunks)


def _is_signed(body: bytes, signature: str, secret: str) -> bool:
    expected = b"sha256=" + hmac.digest(secret.encode(), body, "sha256").hex().encode()
    return hmac.compare_digest(expected, signature.encode())


def _unwrapped(body: bytes) -> bytes:
    """Take the JSON out of a form's `payload` field, if the body is a form."""
    if not body.startswith(b"payload="):
        return body
    return unquote_to_bytes(body.removeprefix(b"payload=").replace(b"+", b" "))


def _object(text: bytes) -> dict[str, Any]:
    try:
        payload = json.loads(text)
    except (ValueError, RecursionError):
        raise Rejected(400, "The body is not JSON, nor a form with JSON in `payload`.") from None
    if not isinstance(payload, dict):
        raise Rejected(400, "The body is not a JSON object.")
    return payload


def _loggable(header: str) -> str:
    return header if _LOGGABLE.fullmatch(header) else ""
