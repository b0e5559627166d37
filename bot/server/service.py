"""What the routes share. It outlives a change of settings."""

import threading

import structlog
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy.exc import SQLAlchemyError

from bot.forge.connect import connect
from bot.forge.protocol import Call
from bot.server.metrics import Metrics
from bot.server.running import Running
from bot.server.worker import give_way
from bot.settings import Settings
from bot.store.notes import Store

log = structlog.get_logger()


class Service:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics(self._gauges)
        # None until there are credentials.
        self.running: Running | None = None
        self._changing = threading.RLock()

    def start(self) -> None:
        if self.settings.has_credentials:
            self.apply(self.settings)
            return
        # A bad database should show now, and not half-way through the set-up.
        Store(self.settings).close()
        log.warning("not connected to a forge")

    def apply(self, settings: Settings) -> None:
        """Starts working under these settings, with no restart. Blocks; raises `CannotRun`."""
        with self._changing:
            forge = connect(settings, self._observe)
            self.stop()
            self.running = Running(settings, forge, self.metrics)
            self.settings = settings
        if settings.webhook_secret is None:
            log.warning("ONRECORD_WEBHOOK_SECRET is not set, so every webhook is refused")

    def stop(self) -> None:
        with self._changing:
            running, self.running = self.running, None
            if running:
                running.stop()

    def why_not_ready(self) -> str | None:
        """Ready is able to store a webhook. A forge that is down changes nothing about that."""
        if (running := self.running) is None:
            return "not connected to a forge"
        try:
            running.store.check()
        except SQLAlchemyError:
            return "the database cannot be written"
        return None

    def _observe(self, call: Call) -> None:
        self.metrics.observe(call)
        give_way()

    def _gauges(self) -> list[Metric]:
        gauges, running = [], self.running
        try:
            gauges = list(running.gauges()) if running else []
        except SQLAlchemyError as error:
            # Left out rather than zero: "could not look" is not "nothing is exposed".
            log.error("database unavailable", exc_info=error)
        meaning = "1 if the bot has credentials and can read its database."
        return [GaugeMetricFamily("onrecord_up", meaning, value=bool(gauges)), *gauges]
