"""Rank records for a task, which is words, paths or both. Every surface asks `ranking.rank`."""
