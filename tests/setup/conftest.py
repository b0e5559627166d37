from contextlib import closing

import pytest

from tests.support.process import Server


@pytest.fixture
def unconnected(tmp_path):
    """Starts a real server with no credentials, for the forge at this URL."""
    started = []

    def start(forge_url, **settings):
        started.append(Server(tmp_path / "cwd", {"ONRECORD_FORGE_URL": forge_url}, **settings))
        return started[-1].start()

    yield start
    for server in started:
        server.close()


@pytest.fixture
def page(browser):
    with closing(browser.new_context(viewport={"width": 900, "height": 700})) as context:
        context.set_default_timeout(90_000)
        yield context.new_page()
