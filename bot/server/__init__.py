"""Run the long-lived bot, which takes webhooks and runs their jobs from a durable queue."""
