"""Serve the set-up pages and the try-it box while the bot has no credentials."""
