"""The long-running bot: webhooks in, jobs out."""
