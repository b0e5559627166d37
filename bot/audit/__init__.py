"""Finding private material in git objects and forge text, and the verdict on it."""
