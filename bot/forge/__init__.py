"""One small protocol, its values, and a folder for each forge."""
