"""A loopback address at which webhooks arrive and are kept."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue
from threading import Thread

from tests.support.driver_values import Delivery


class Inbox(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Receiver)
        self.url = f"http://127.0.0.1:{self.server_port}/webhook"
        self.arrived = SimpleQueue()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def take(self):
        return [self.arrived.get() for _ in range(self.arrived.qsize())]

    def close(self):
        self.shutdown()
        self.server_close()


class _Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.arrived.put(Delivery(headers, self.rfile.read(int(headers["content-length"]))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *arguments):
        """Stays out of the tests' output."""
