"""What can be told of the image without building it."""

import json
import re
import subprocess
import sys
import tomllib
from contextlib import closing

import yaml

from bot import resource
from bot.settings import Settings
from tests.support.process import Server


def test_the_build_context_has_all_that_the_wheel_is_built_from():
    project = tomllib.loads(resource("pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["packages"], *wheel["force-include"], project["project"]["readme"]}
    assert needed <= set(re.findall(r"^!(.+)", resource(".dockerignore").read_text(), re.MULTILINE))


def test_compose_sets_only_settings_that_exist():
    given = yaml.safe_load(resource("compose.yml").read_text())["services"]["onrecord"]
    own = {name for name in given["environment"] if name.startswith("ONRECORD_")}
    assert own and own <= {f"ONRECORD_{name.upper()}" for name in Settings.model_fields}


def test_the_health_check_passes_before_set_up_and_fails_once_the_bot_is_gone(tmp_path, dead_url):
    command = json.loads(
        re.search(r"HEALTHCHECK .*CMD (.+)", resource("Dockerfile").read_text())[1]
    )
    with closing(Server(tmp_path, {"ONRECORD_FORGE_URL": dead_url})) as server:
        script = command[2].replace("8000", str(server.start().port))
        check = [sys.executable, command[1], script]
        assert subprocess.run(check).returncode == 0
        server.stop()
        assert subprocess.run(check, capture_output=True).returncode == 1
