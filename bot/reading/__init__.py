"""Gather what the reading commands show, from a checkout and the memories that it shares."""
