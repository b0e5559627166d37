class CannotRun(Exception):
    """Something that the user can mend. The message is one line, and names the cause."""
