"""Starts a program inside a new network namespace, for `loopback_only`.

It opens the servers' ports there, and hands the listening sockets to the test's process.
"""

import fcntl
import socket
import struct
import subprocess
import sys

SET_INTERFACE_FLAGS, UP = 0x8914, 1


def start(channel, ports, *command):
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", UP))
    listening = [socket.create_server(("127.0.0.1", int(port))) for port in ports.split(",")]
    with socket.socket(fileno=int(channel)) as test:
        socket.send_fds(test, [b"."], [each.fileno() for each in listening])
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    start(*sys.argv[1:])
