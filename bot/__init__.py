"""onrecord. These modules are internal; docs/compatibility.md names what is public."""
