"""Add records to a checkout's memory, and update the status of those in it."""
