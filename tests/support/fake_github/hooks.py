"""Signed webhooks: kept for a test to take, or sent to a URL one after the other."""

import hmac
import json
import random
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime

import httpx

from tests.support.driver_values import Delivery
from tests.support.fake_github.web import to_json


@dataclass
class Attempt:
    id: int
    delivery: Delivery
    delivered_at: datetime
    redelivery: bool = False
    # None while on its way; 0 if no answer came.
    status_code: int | None = None

    @property
    def guid(self):
        return self.delivery.headers["x-github-delivery"]

    @property
    def action(self):
        return json.loads(self.delivery.body).get("action")


class Hooks:
    def __init__(self, hub, secret):
        self.secret = secret
        self.url = None
        # False for an organisation's own webhook, whose payloads name no installation.
        self.are_the_apps = True
        self.attempts = []
        self._hub = hub
        self._lock = threading.RLock()
        self._inbox = []
        self._held = None
        self._late = []
        self._sender = ThreadPoolExecutor(1, "fake-github-hooks")
        self._client = httpx.Client(timeout=10, trust_env=False, verify=False)
        self.at_random(seed=0)

    def at_random(self, seed, drop=0.0, duplicate=0.0, reorder=0.0):
        """The share of webhooks that is lost, sent twice, or overtaken by later ones."""
        self._random = random.Random(seed)
        self._drop, self._duplicate, self._reorder = drop, duplicate, reorder

    @contextmanager
    def dropped(self):
        """They fail, and so can be listed and asked for again."""
        before, self._drop = self._drop, 1
        yield
        self._drop = before

    @contextmanager
    def duplicated(self):
        before, self._duplicate = self._duplicate, 1
        yield
        self._duplicate = before

    def hold(self, *events):
        """These events, or all, wait for `release`."""
        self._held, self._held_events = [], events

    def release(self, reverse=False):
        with self._lock:
            held, self._held = self._held, None
            for attempt in reversed(held) if reverse else held:
                self._dispatch(attempt)

    def redeliver(self, attempt):
        with self._lock:
            again = replace(
                attempt,
                id=len(self.attempts) + 1,
                delivered_at=self._hub.clock.now(),
                redelivery=True,
                status_code=None,
            )
            self.attempts.append(again)
            self._dispatch(again)

    def emit(self, event, payload):
        body = to_json(payload)
        headers = {
            "content-type": "application/json",
            "user-agent": "GitHub-Hookshot/fake",
            "x-github-event": event,
            "x-github-delivery": str(uuid.uuid4()),
            "x-hub-signature-256": "sha256="
            + hmac.new(self.secret.encode(), body, "sha256").hexdigest(),
        }
        with self._lock:
            attempt = Attempt(
                len(self.attempts) + 1, Delivery(headers, body), self._hub.clock.now()
            )
            self.attempts.append(attempt)
            if self._random.random() < self._drop:
                attempt.status_code = 0
            elif self._held is not None and event in (self._held_events or [event]):
                self._held.append(attempt)
            elif self._random.random() < self._reorder:
                self._late.append(attempt)
            else:
                self._dispatch(attempt)
                if self._random.random() < self._duplicate:
                    self.redeliver(attempt)
                if self._late and self._random.random() < 0.5:
                    self._dispatch(self._late.pop())

    def take(self):
        """Waits for those on their way to the URL. Returns those that had none to go to."""
        with self._lock:
            while self._late:
                self._dispatch(self._late.pop())
            taken, self._inbox = self._inbox, []
        self._sender.submit(bool).result()
        return taken

    def close(self):
        self._sender.shutdown(cancel_futures=True)
        self._client.close()

    def _dispatch(self, attempt):
        if self.url:
            self._sender.submit(self._post, self.url, attempt)
        else:
            attempt.status_code = 202
            self._inbox.append(attempt.delivery)

    def _post(self, url, attempt):
        delivery = attempt.delivery
        try:
            attempt.status_code = self._client.post(
                url, content=delivery.body, headers=delivery.headers
            ).status_code
        except httpx.HTTPError:
            attempt.status_code = 0
