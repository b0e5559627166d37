from tests.agents.conftest import pipe as pipe
from tests.cli.conftest import folder as folder
