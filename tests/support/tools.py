"""Finds the programs that `.ci/install-tools` installs. A test that lacks one skips, or fails in CI."""

import os
import shutil
import socket
import subprocess
from functools import cache
from pathlib import Path

import pytest

TOOLS = Path(os.environ.get("TEST_TOOLS_DIR") or "/opt/onrecord-tools")
NODE_MODULES = TOOLS / "npm" / "node_modules"


def missing(what):
    unavailable(f"{what} is not installed; run .ci/install-tools")


def unavailable(reason):
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def gitea():
    return _program("gitea") or missing("Gitea")


def actionlint():
    return _program("actionlint") or missing("actionlint")


def act():
    return _program("act") or missing("act")


def zizmor():
    return _program("zizmor") or missing("zizmor")


def chromium():
    return _program("chromium", "chromium-browser", "google-chrome") or missing("Chromium")


def node():
    found = _program("node")
    return found if found and _node_major(found) >= 24 else missing("Node 24")


def npm_package(name):
    """The package's folder."""
    folder = NODE_MODULES / name
    return folder if (folder / "package.json").is_file() else missing(f"npm's {name}")


def npm_command(name):
    """The argv that runs a package's program on Node 24, whichever Node is on PATH."""
    script = NODE_MODULES / ".bin" / name
    return [str(node()), str(script.resolve())] if script.exists() else missing(f"npm's {name}")


def agent_script(name):
    """What starts the project's own copy of a coding agent. One on PATH is never used."""
    script = TOOLS / "agents" / "node_modules" / name
    return script if script.is_file() else missing(f"npm's {name}")


def postgres_bin():
    """The folder of `initdb` and `postgres`, which Debian keeps off PATH."""
    initdb = _program("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return initdb.resolve().parent if initdb else missing("PostgreSQL")


def unprivileged():
    """`subprocess` arguments for a server that refuses to run as root."""
    if os.geteuid() != 0:
        return {}
    import pwd  # Not on Windows, where the tests that need no server still run.

    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def memory_folder():
    """A folder in RAM, or None where it is small or may hold no program, as in a container."""
    folder = Path("/dev/shm")
    if not folder.is_dir() or os.statvfs(folder).f_flag & os.ST_NOEXEC:
        return None
    return folder if shutil.disk_usage(folder).free > 2**32 else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _program(*names):
    path = os.pathsep.join([str(TOOLS / "bin"), os.environ.get("PATH", "")])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return Path(found) if found else None


@cache
def _node_major(program):
    version = subprocess.run([program, "--version"], capture_output=True, text=True, check=True)
    return int(version.stdout.removeprefix("v").partition(".")[0])
