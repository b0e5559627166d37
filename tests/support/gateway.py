"""A reverse proxy on loopback in front of a test's forge."""

from contextlib import closing, contextmanager

import httpx

from tests.support.fake_github.server import Listener
from tests.support.fake_github.web import Response

_NOT_PASSED_ON = {"host", "content-length", "content-encoding", "transfer-encoding", "date"}


@contextmanager
def gateway(forge_url, *, tls=None, rewrite=lambda target, body: body, ask=lambda target: target):
    """Gives its URL. `tls` is a server's context. `rewrite` gives each answer's body, or all of it.

    `ask` gives the path and query that the forge is asked for.
    """

    def passed_on(headers):
        return {name.title(): it for name, it in headers.items() if name not in _NOT_PASSED_ON}

    def answer(method, target, headers, body):
        url = forge_url + ask(target)
        found = client.request(method, url, headers=passed_on(headers), content=body)
        if isinstance(rewritten := rewrite(target, found.content), Response):
            return rewritten
        return Response(found.status_code, rewritten, passed_on(found.headers))

    with httpx.Client(trust_env=False) as client, closing(Listener(answer, tls)) as listener:
        yield listener.url
