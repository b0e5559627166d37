"""A folder on disk: its memory files, its git history, and checking or reading them."""
