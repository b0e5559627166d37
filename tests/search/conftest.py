import pytest

from tests.cli.conftest import folder as folder


@pytest.fixture
def found(onrecord):
    """Gives the ids that a search finds, best first."""

    def search(*arguments):
        done = onrecord("search", "--format=json", *arguments)
        assert done.code == 0, done.err
        return [result["id"] for result in done.json["results"]]

    return search
