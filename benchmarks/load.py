"""Sending webhooks to loopback with so little work that the server is what is measured.

Run as a program, it is the baseline: a bare starlette route on the given port.
"""

import asyncio
import re
import sys
import time
from dataclasses import dataclass

import uvicorn
import uvloop
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route


@dataclass
class Burst:
    # For each delivery: when it was sent, how long its answer took, and its status.
    sent: list
    seconds: list
    statuses: list

    @property
    def rate(self):
        return len(self.sent) / (self.sent[-1] + self.seconds[-1] - min(self.sent))

    def percentile(self, share):
        return sorted(self.seconds)[int(share * (len(self.seconds) - 1))]


def send(port, deliveries, connections=1):
    requests = iter([_request(delivery) for delivery in deliveries])
    burst = Burst([], [], [])

    async def connection():
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for request in requests:
            sent = time.perf_counter()
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            burst.sent.append(sent)
            burst.seconds.append(time.perf_counter() - sent)
            burst.statuses.append(int(head.split()[1]))
        writer.close()

    async def all_of_them():
        async with asyncio.timeout(120):
            await asyncio.gather(*(connection() for _ in range(connections)))

    uvloop.run(all_of_them())
    return burst


def _request(delivery):
    headers = delivery.headers | {"host": "127.0.0.1", "content-length": len(delivery.body)}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"POST /webhook HTTP/1.1\r\n{lines}\r\n".encode() + delivery.body


async def _bare(request):
    await request.body()
    return PlainTextResponse("Nothing to do.\n", 202)


if __name__ == "__main__":
    app = Starlette(routes=[Route("/webhook", _bare, methods=["POST"])])
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="error", access_log=False)
