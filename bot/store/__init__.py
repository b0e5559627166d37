"""Store what the bot remembers: ids, hashes and verdicts, and never anybody's text."""
