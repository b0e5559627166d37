import pytest

from tests.cli.conftest import folder as folder


@pytest.fixture
def records(onrecord):
    return lambda: {r["id"]: r for r in onrecord("list", "--all", "--format=json").json["records"]}


@pytest.fixture
def preview(folder, onrecord):
    def run(files, *flags):
        folder.write(files)
        return onrecord("import", *files, *flags, "--format=json").json

    return run
