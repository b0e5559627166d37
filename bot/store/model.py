"""Keep a pydantic model as one named value in a repository's store."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar, Self

from pydantic import BaseModel

from bot.store.key_value import RepoStore


class StoredModel(BaseModel):
    """This is a model that is stored under `NAME`. Later releases read it: keep its format.

    A new field needs a default.
    """

    NAME: ClassVar[str]

    @classmethod
    def load(cls, store: RepoStore) -> Self:
        return cls.model_validate(store.get(cls.NAME, {}))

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
