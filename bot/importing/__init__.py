"""Turn free-form logs and ADR folders into records, for `import` and `coverage`."""
