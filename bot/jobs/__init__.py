"""Define the jobs. Each reads the present state from the forge, and writes only the difference."""
