"""Carry out the guard's decisions: notice a flip to public, judge it, undo it and report it."""
