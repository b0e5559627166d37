"""Run git, and read what it answers. No other package starts it."""
