"""Render records, findings and digests as text. Nothing here reads or writes."""
