import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collector() -> Iterator[None]:
    """Records make no reference cycles, so the garbage collector would only cost time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()
