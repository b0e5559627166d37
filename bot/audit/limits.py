"""Past any of these limits a file is reported as unread, so the verdict cannot be `clear`."""

# This holds for a blob or an attachment. It is the most that GitHub takes as a release asset.
MAX_FILE_BYTES = 2 * 2**30
# These count for an archive together with the archives inside it.
MAX_UNPACKED_BYTES = 8 * 2**30
MAX_ENTRIES = 200_000
MAX_NESTING = 5
