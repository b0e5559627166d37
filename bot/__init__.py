"""onrecord's code. These modules are internal; docs/compatibility.md names what is public."""

import os
from pathlib import Path


def resource(name: str) -> Path:
    """Locate a file that stands at the top of the project and is copied into the wheel."""
    package = Path(__file__).parent
    shipped = package / "shipped"
    return (shipped if shipped.is_dir() else package.parent) / name


def user_cache() -> Path:
    """Locate the folder for this user's caches. Raises `RuntimeError` if they have no home."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "onrecord"
