"""Talk to a forge through one protocol, with an adapter each for GitHub and Gitea."""
