"""Text in, values out: records, handoffs, pins, status and the rules."""
