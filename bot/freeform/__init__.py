"""Read free-form logs, ADRs and notes, and compare them with records. Nothing here does I/O."""
