"""Decide what to do when a repository goes public. Nothing here uses network, disk or clock."""
