"""The Action's steps, with a Python that finds its library only by `LD_LIBRARY_PATH`.

So does setup-python's on a runner whose tool cache is not where the build expected it.
"""

import os
import subprocess

import yaml

from bot import resource

PYTHON = """#!/bin/sh
case ":$LD_LIBRARY_PATH:" in *:"$LIBRARY":*) ;; *) exit 127 ;; esac
mkdir -p onrecord/bin
for name in pip onrecord; do [ -e "onrecord/bin/$name" ] || cp "$0" "onrecord/bin/$name"; done
echo "${0##*/} $LD_LIBRARY_PATH"
"""


def test_each_step_shows_python_its_library_and_keeps_the_runners_own(tmp_path):
    python, library = tmp_path / "x64/bin/python", tmp_path / "x64/lib"
    python.parent.mkdir(parents=True)
    python.write_text(PYTHON)
    python.chmod(0o755)
    steps = yaml.safe_load(resource("action.yml").read_text())["runs"]["steps"]
    started = []
    for step in (each for each in steps if "run" in each):
        given = {
            name: value.replace("${{ steps.python.outputs.python-path }}", str(python))
            for name, value in step["env"].items()
        }
        runner = {"PATH": os.environ["PATH"], "LIBRARY": str(library), "LD_LIBRARY_PATH": "/own"}
        started += subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=tmp_path,
            env=runner | given,
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        ).stdout.splitlines()
    assert started == [f"{name} {library}:/own" for name in ("python", "pip", "onrecord")]
