"""Give each stored value a name and a type. Later releases read them, so keep their formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

from pydantic import BaseModel, PlainSerializer, TypeAdapter

from bot.store.key_value import RepoStore, Store

T = TypeVar("T")
Time = Annotated[datetime, PlainSerializer(datetime.isoformat)]


class Stored(Generic[T]):
    """This is a value that may be absent. A name that ends in `/` holds one for each `key`."""

    def __init__(self, name: str, kind: Any) -> None:
        self._name = name
        self._form: TypeAdapter[T] = TypeAdapter(kind)

    def get(self, store: RepoStore, key: object = "") -> T | None:
        found = store.get(f"{self._name}{key}")
        return None if found is None else self._form.validate_python(found)

    def all(self, store: RepoStore) -> dict[str, T]:
        return {key: self._form.validate_python(it) for key, it in store.all(self._name).items()}

    def of_every_repo(self, store: Store) -> dict[int, T]:
        found = store.for_every_repo(self._name)
        return {id: self._form.validate_python(it) for id, it in found.items()}

    def put(self, store: RepoStore, value: T, key: object = "") -> None:
        form = self._form.dump_python(value, mode="json", exclude_defaults=True, by_alias=True)
        store.put(f"{self._name}{key}", form)

    def delete(self, store: RepoStore, key: object = "") -> None:
        # Most are absent already, and a read does not wait for other writers.
        if store.get(f"{self._name}{key}") is not None:
            store.delete(f"{self._name}{key}")


class StoredModel(BaseModel):
    """This is a value that is never absent, since each of its fields has a default."""

    NAME: ClassVar[str]

    @classmethod
    def load(cls, store: RepoStore) -> Self:
        return cls.model_validate(store.get(cls.NAME, {}))

    @classmethod
    def of_every_repo(cls, store: Store) -> dict[int, Self]:
        return {id: cls.model_validate(it) for id, it in store.for_every_repo(cls.NAME).items()}

    def save(self, store: RepoStore) -> None:
        store.put(self.NAME, self.stored())

    def stored(self) -> dict[str, object]:
        return self.model_dump(mode="json", exclude_defaults=True, by_alias=True)

    @classmethod
    @contextmanager
    def updating(cls, store: RepoStore) -> Iterator[Self]:
        """Load, change and save it under a lock.

        The block must not call the forge, because a revert may be waiting for this lock.
        """
        with store.lock(cls.NAME.replace("/", "-")):
            model = cls.load(store)
            before = model.stored()
            yield model
            if model.stored() != before:
                model.save(store)
