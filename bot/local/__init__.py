"""Read and check a folder on disk, with its memory files and its git history."""
