"""Compare what records cite with what is there now. Texts go in, and states come out."""
