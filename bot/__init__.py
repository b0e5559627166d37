"""onrecord's code. These modules are internal; docs/compatibility.md names what is public."""

from pathlib import Path


def resource(name: str) -> Path:
    """Locate a file that stands at the top of the project and is copied into the wheel."""
    package = Path(__file__).parent
    shipped = package / "shipped"
    return (shipped if shipped.is_dir() else package.parent) / name
