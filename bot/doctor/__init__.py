"""Find out why the bot or a repository does not work, for `onrecord doctor`."""
