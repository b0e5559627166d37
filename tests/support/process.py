"""A real `onrecord serve`, on a loopback port that it keeps when it is started again."""

import hmac
import json
import os
import signal
import subprocess
import sys
import time
import uuid

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.tools import free_port
from tests.support.waiting import PATIENCE, equals, eventually, is_empty


def signed(secret, event, body, delivery=None):
    """The headers of a webhook."""
    return {
        "content-type": "application/json",
        "x-github-event": event,
        "x-github-delivery": delivery or str(uuid.uuid4()),
        "x-hub-signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest(),
    }


class Server:
    """`program` stands in for `onrecord`. Settings are named as in `Settings`; None unsets one."""

    def __init__(self, folder, environment, program=None, **settings):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.program = program or [sys.executable, "-m", "bot"]
        self.log_file = folder / f"serve-{self.port}.log"
        self.environment = dict(environment)
        self.configure(**settings)
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False, verify=False)
        self.process = None

    def configure(self, **settings):
        """For the next start."""
        self.environment |= {f"ONRECORD_{name.upper()}": at for name, at in settings.items()}

    def spawn(self):
        assert self.environment["ONRECORD_FORGE_URL"].startswith("http://127.0.0.1:")
        inherited = {k: v for k, v in os.environ.items() if not k.upper().startswith("ONRECORD_")}
        own = {name: str(value) for name, value in self.environment.items() if value is not None}
        self.started_at = time.time()
        with self.log_file.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.program, "serve", "--port", str(self.port)],
                cwd=self.folder,
                env=inherited | own,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def start(self):
        return self.spawn().await_start()

    def await_start(self):
        eventually(self._health, "the server to start", until=equals(200))
        return self

    def _health(self):
        assert self.process.poll() is None, f"The server ended:\n{self.log}"
        try:
            return self.http.get("/healthz").status_code
        except httpx.TransportError as error:
            return f"{error!r}, after it logged: {self.log[-2000:]}"

    def stop(self):
        """SIGTERM. Returns the exit code."""
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def kill(self):
        """SIGKILL, for its git children too, as when a container is killed."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def close(self):
        self.kill()
        self.http.close()

    def send(self, event, payload, delivery=None):
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        headers = signed(self.environment["ONRECORD_WEBHOOK_SECRET"], event, body, delivery)
        return self.http.post("/webhook", content=body, headers=headers)

    @property
    def log(self):
        return self.log_file.read_text()

    def logged(self, event, **values):
        whole_lines = self.log.split("\n")[:-1]
        entries = [json.loads(line) for line in whole_lines if f'"{event}"' in line]
        return [each for each in entries if (values | {"event": event}).items() <= each.items()]

    def metrics(self):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        return [sample for family in families for sample in family.samples]

    def metric(self, name, samples=None, **labels):
        """The sum of `onrecord_NAME` over what has these labels."""
        return sum(
            sample.value
            for sample in samples or self.metrics()
            if sample.name == f"onrecord_{name}" and labels.items() <= sample.labels.items()
        )

    def await_round(self, chore, since=None, timeout=PATIENCE):
        """Until a `poll` or `sweep` that began after `since`, or after now, has ended well."""
        since = time.time() if since is None else since
        eventually(
            lambda: self.metric("chore_done_timestamp_seconds", chore=chore),
            f"a {chore} that began after {since}",
            until=lambda began: began > since,
            timeout=timeout,
        )

    def settle(self, world=None, timeout=PATIENCE):
        """Until no job is left, and the bot's own writes have caused no more."""

        def work_left():
            before = self.metric("deliveries_total", outcome="queued")
            samples = self.metrics()
            if not self.metric("up", samples):
                return "The server is not up."
            if jobs := [it for it in samples if it.name == "onrecord_queue_depth" and it.value]:
                return [(it.labels, it.value) for it in jobs]
            if world:
                world.deliveries()
            new = self.metric("deliveries_total", outcome="queued") - before
            return f"{new:.0f} new deliveries" if new else None

        eventually(work_left, "the queue to empty", until=is_empty, timeout=timeout)
