"""Find private material in git objects and forge text, and give a verdict on it."""
