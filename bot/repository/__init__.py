"""Read a repository: its trees, blobs, config and memory, from a clone or through a forge."""
