"""Adding to a checkout's memory, and marking what is in it."""
