import pytest

from tests.support.process import Server


@pytest.fixture
def servers(tmp_path):
    """Makes servers that are not started yet, and ends them after the test."""
    made = []

    def make(environment, **options):
        made.append(Server(tmp_path / "cwd", environment, **options))
        return made[-1]

    yield make
    for server in made:
        server.close()
        if server.process:
            print(server.log[-20_000:])


@pytest.fixture
def serve(servers):
    """Starts a server that gets a world's webhooks, and waits for its first sweep."""

    def start(world, **options):
        server = servers(world.environment, **options).start()
        world.send_webhooks_to(f"{server.url}/webhook")
        server.await_round("sweep", since=0)
        server.settle(world)
        return server

    return start
