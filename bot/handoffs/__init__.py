"""File, read and pick up handoffs on the forge, from a terminal or an MCP client."""
