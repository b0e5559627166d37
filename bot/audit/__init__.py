"""Find what making a repository public would expose, in a clone or through the forge."""
