"""Audit a repository through the forge, to find what making it public would expose."""
