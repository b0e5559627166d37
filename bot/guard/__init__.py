"""Notice a flip to public, judge it, undo it and report it. The decision itself is pure."""
