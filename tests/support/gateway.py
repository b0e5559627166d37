"""A reverse proxy on loopback in front of a test's forge."""

from contextlib import closing, contextmanager

import httpx

from tests.support.fake_github.server import Listener
from tests.support.fake_github.web import Response

_NOT_PASSED_ON = {"host", "content-length", "content-encoding", "transfer-encoding", "date"}


@contextmanager
def gateway(forge_url, *, tls=None, rewrite=lambda target, body: body):
    """Gives its URL. `tls` is a server's context, and `rewrite` may change each answer's body."""

    def passed_on(headers):
        return {name.title(): it for name, it in headers.items() if name not in _NOT_PASSED_ON}

    def answer(method, target, headers, body):
        found = client.request(method, forge_url + target, headers=passed_on(headers), content=body)
        return Response(found.status_code, rewrite(target, found.content), passed_on(found.headers))

    with httpx.Client(trust_env=False) as client, closing(Listener(answer, tls)) as listener:
        yield listener.url
