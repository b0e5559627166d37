"""Check a memory, a change or a handoff. The terminal and the bot both come here."""
