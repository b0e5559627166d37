"""Serve MCP on standard input and output, also to a client that has waited long for the start."""

import io
import os
import re
import sys

from mcp.server.mcpserver import MCPServer

_GIVEN_UP = re.compile(rb'[^\n]*"server/discover"[^\n]*\n.*"method": ?"initialize"', re.DOTALL)


class _Input(io.BufferedReader):
    def fileno(self) -> int:
        # Given the descriptor, the SDK would read past what this buffer holds.
        raise io.UnsupportedOperation


def serve(server: MCPServer) -> None:
    """Skip a probe that the client has given up on.

    Copilot waits ten seconds for an answer to `server/discover`, and then sends `initialize`. The
    SDK would choose the protocol by the probe, and refuse that.
    """
    source = _Input(io.FileIO(os.dup(0)))
    # No program that a tool starts may read the client's messages.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if _GIVEN_UP.match(source.peek()):
        source.readline()
    sys.stdin = io.TextIOWrapper(source)
    server.run()
