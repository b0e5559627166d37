"""Runs a program in a network namespace that has only loopback, where a test's servers answer."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from tests.support import tools
from tests.support.fake_github.server import Listener

# When the program ends or is killed, its process namespace takes all that it started along.
UNSHARE = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]


def unshare():
    command = UNSHARE if os.geteuid() == 0 else [*UNSHARE, "--map-root-user"]
    if sys.platform != "linux" or subprocess.run([*command, "true"]).returncode:
        tools.unavailable("No network namespace can be made here")
    return command


def run(command, answers, timeout, **options):
    """`answers` maps each port to a function like the fake GitHub's `answer`. Gives the exit code."""
    script, ports = Path(__file__).with_name("loopback_start.py"), ",".join(map(str, answers))
    start = [*unshare(), sys.executable, "-I", script]
    ours, theirs = socket.socketpair()
    with ExitStack() as stack, ours:
        with theirs:
            arguments = [*start, str(theirs.fileno()), ports, *command]
            process = subprocess.Popen(arguments, pass_fds=[theirs.fileno()], **options)
        stack.callback(process.wait)
        stack.callback(process.kill)
        _, listening, _, _ = socket.recv_fds(ours, 1, len(answers))
        for answer, descriptor in zip(answers.values(), listening, strict=True):
            stack.enter_context(closing(Server(answer, socket.socket(fileno=descriptor))))
        return process.wait(timeout)


class Server(Listener):
    """Serves a socket that listens in the program's namespace, where this process cannot connect."""

    def __init__(self, answer, listening):
        self._listening = listening
        super().__init__(answer)

    def server_bind(self):
        self.socket.close()
        self.socket, self.server_port = self._listening, self._listening.getsockname()[1]

    def close(self):
        self._is_closing = True
        self.socket.shutdown(socket.SHUT_RDWR)
        self._thread.join()
        self.server_close()
