from contextlib import contextmanager


class CountsCalls:
    """For what keeps a forge's calls in `calls`."""

    @contextmanager
    def counting(self):
        """Gives a list that, after the block, holds the method of each call made in it."""
        methods, start = [], len(self.calls)
        yield methods
        methods += [call.method for call in self.calls[start:]]
