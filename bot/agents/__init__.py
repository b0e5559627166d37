"""Connect coding agents: the cold start, the hook, the MCP server and their settings."""

# Codex cuts a hook's output at about 10,000 bytes, and Claude Code at as many characters.
CONTEXT_BYTES = 9_000
COPILOT_HOOKS = ".github/hooks/onrecord.json"
