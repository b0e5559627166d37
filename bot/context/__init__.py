"""Define what every job is given: its repository, its owner's config, and the bot's own posts."""
