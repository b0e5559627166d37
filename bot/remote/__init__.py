"""Reach a repository on the forge from a terminal or an MCP client, with no server."""
