"""The pages of a bot that has no credentials yet: set-up, and the try-it box."""
