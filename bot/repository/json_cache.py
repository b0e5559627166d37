"""Keep on disk what can be worked out again. A missing, damaged or read-only file is no error."""

from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from bot.repository.files import replace_file

Value = TypeVar("Value")


def read_cached(path: Path, shape: type[Value]) -> Value | None:
    with suppress(OSError, ValueError):
        return TypeAdapter(shape).validate_json(path.read_bytes(), strict=True)
    return None


def write_cached(path: Path, value: object) -> None:
    with suppress(OSError, ValueError):
        replace_file(path, TypeAdapter(type(value)).dump_json(value))
