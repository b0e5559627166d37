"""Read free-form logs, ADRs and notes, and compare them with records. Nothing here does I/O.

A source is one such file. An entry is the part of it that would become one record.
"""
