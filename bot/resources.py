"""Files that stand at the top of the project and are copied into the wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_SHIPPED = _PACKAGE / "shipped"


def resource(name: str) -> Path:
    return (_SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parent) / name
