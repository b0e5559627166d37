"""From free-form logs and ADR folders to records."""
