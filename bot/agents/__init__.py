"""Connect coding agents: the cold start, the hook, the MCP server and their settings."""

# Agents cut a hook's output at 10,000 characters.
CONTEXT_CHARACTERS = 9_000
