"""Provide a thread-safe LRU cache whose entries have sizes."""

import threading
from collections.abc import Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class Cache(Generic[Value]):
    def __init__(self, capacity: int) -> None:
        self._values: LRUCache[Hashable, tuple[Value, int]] = LRUCache(capacity, lambda v: v[1])
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Value | None:
        with self._lock:
            entry = self._values.get(key)
        return entry[0] if entry else None

    def put(self, key: Hashable, value: Value, size: int = 1) -> Value:
        if size <= self._values.maxsize:
            with self._lock:
                self._values[key] = value, size
        return value
