"""Auditing a repository through the forge: what making it public would expose."""
