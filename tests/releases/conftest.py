import pytest

from tests.releases.snapshot import RELEASES

assert RELEASES, "No release is pinned."


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """The folder of a pinned release."""
    return request.param
