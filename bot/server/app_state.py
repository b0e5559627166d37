"""Hold the settings, metrics and runtime that the routes share across a change of settings."""

import threading

import structlog
from prometheus_client import Metric
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy.exc import SQLAlchemyError

from bot.forge.connect import connect
from bot.server.metrics import Metrics
from bot.server.runtime import Runtime
from bot.settings import Settings
from bot.store.key_value import Store

log = structlog.get_logger()


class AppState:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.metrics = Metrics(self._gauges)
        # None until there are credentials.
        self.runtime: Runtime | None = None
        self._changing = threading.RLock()

    def start(self) -> None:
        if self.settings.has_credentials:
            self.apply(self.settings)
            return
        # A bad database should show now, and not half-way through the set-up.
        Store(self.settings).close()
        log.warning("not connected to a forge")

    def apply(self, settings: Settings) -> None:
        """Start working under these settings, with no restart. Blocks, and raises `CannotRun`."""
        with self._changing:
            forge = connect(settings, self.metrics.observe)
            self.stop()
            self.runtime = Runtime(settings, forge, self.metrics)
            self.settings = settings
        if settings.webhook_secret is None:
            log.warning("ONRECORD_WEBHOOK_SECRET is not set, so every webhook is refused")

    def stop(self) -> None:
        with self._changing:
            runtime, self.runtime = self.runtime, None
            if runtime:
                runtime.stop()

    def why_not_ready(self) -> str | None:
        """Say why a webhook could not be stored now. A forge that is down is no such reason."""
        if (runtime := self.runtime) is None:
            return "not connected to a forge"
        if runtime.store.is_deleted:
            return "the database was deleted or replaced: start the bot again"
        try:
            runtime.store.check()
        except SQLAlchemyError:
            return "the database cannot be written"
        return None

    def _gauges(self) -> list[Metric]:
        gauges, runtime = [], self.runtime
        try:
            gauges = list(runtime.gauges()) if runtime else []
        except SQLAlchemyError as error:
            # Left out rather than zero: "could not look" is not "nothing is exposed".
            log.error("database unavailable", exc_info=error)
        meaning = "1 if the bot has credentials and can read its database."
        return [GaugeMetricFamily("onrecord_up", meaning, value=bool(gauges)), *gauges]
