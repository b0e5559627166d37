"""A person's clone, which makes commits and pushes them with the real git."""

import os
import re
import subprocess
import time

import httpx

from tests.support.driver_values import Symlink


def git(folder, *arguments, authorization=None, stdin=None):
    """Runs git, untouched by the machine's own configuration. Returns what it printed."""
    environment = {
        "PATH": os.environ["PATH"],
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_TERMINAL_PROMPT": "0",
    }
    if authorization:
        environment |= {
            "GIT_CONFIG_COUNT": "1",
            "GIT_CONFIG_KEY_0": "http.extraHeader",
            "GIT_CONFIG_VALUE_0": f"Authorization: {authorization}",
        }
    done = subprocess.run(
        ["git", *arguments], cwd=folder, env=environment, input=stdin, capture_output=True
    )
    assert done.returncode == 0, f"git {arguments[0]}: {done.stderr.decode(errors='replace')}"
    return done.stdout.decode().strip()


class Clone:
    def __init__(self, folder):
        folder.mkdir(parents=True)
        git(folder, "init", "--quiet", "--bare", "--template=")
        self.folder = folder
        self._commits = 0
        self._known = set()

    def fetch(self, url, by):
        """The tip of each branch there. Git runs only if one of them is new to this clone."""
        tips = _tips(url, by)
        if not self._known.issuperset(tips.values()):
            self._as(
                by, "fetch", "--quiet", "--prune", "--no-tags", url, "+refs/heads/*:refs/there/*"
            )
            self._known.update(tips.values())
        return tips

    def first_parent(self, commit):
        return git(self.folder, "log", "-1", "--format=%P", commit).partition(" ")[0] or None

    def commit(self, parent, files, message, by, merged=None):
        self._commits += 1
        stream = [
            b"commit refs/draft\nmark :1\n",
            f"committer {by.login} <{by.id}@example.com> {int(time.time())} +0000\n".encode(),
            _data((message or f"Change {self._commits}").encode()),
            f"from {parent}\n".encode() if parent else b"",
            f"merge {merged}\n".encode() if merged else b"",
            *(_change(path, content) for path, content in files.items()),
            b"\nget-mark :1\n",
        ]
        commit = git(self.folder, "fast-import", "--quiet", "--force", stdin=b"".join(stream))
        self._known.add(commit)
        return commit

    def push(self, url, refspec, by):
        self._as(by, "push", "--quiet", url, refspec)

    def _as(self, person, *arguments):
        return git(self.folder, *arguments, authorization=person.basic_authorization)


def _tips(url, by):
    answer = httpx.get(
        f"{url}/info/refs?service=git-upload-pack",
        headers={"Authorization": by.basic_authorization},
        timeout=60,
        trust_env=False,
        verify=False,  # Loopback has no TLS.
    ).raise_for_status()
    found = re.findall(r"([0-9a-f]{40}) refs/heads/([^\0\n]+)", answer.text)
    return {branch: commit for commit, branch in found}


def _change(path, content):
    escaped = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    name = f'"{escaped}"\n'.encode()
    if content is None:
        return b"D " + name
    if isinstance(content, Symlink):
        return b"M 120000 inline " + name + _data(content.target.encode())
    return b"M 100644 inline " + name + _data(as_bytes(content))


def _data(content):
    return b"data %d\n%s\n" % (len(content), content)


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()
