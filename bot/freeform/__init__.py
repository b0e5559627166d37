"""Reading free-form logs, ADRs and notes, and comparing them with records. It does no I/O."""
