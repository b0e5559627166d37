"""Past any of these limits a file is reported as unread, so the verdict cannot be `clear`."""

# A blob, an attachment, or one member of an archive.
MAX_FILE_BYTES = 64 * 2**20
# These count for an archive together with the archives inside it.
MAX_UNPACKED_BYTES = 512 * 2**20
MAX_ENTRIES = 20_000
MAX_NESTING = 3
