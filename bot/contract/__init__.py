"""Parse and check records, handoffs and pins. Nothing here uses network, disk or clock."""
