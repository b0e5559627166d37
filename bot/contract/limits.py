"""Define the sizes past which input is refused, and not read in part."""

MAX_MEMORY_FILE_BYTES = 48 * 2**20
MAX_MEMORY_FILE_LINES = 2_000_000
# Line breaks and Markdown signs in one paragraph, list item or fence. Each costs the parser a
# kilobyte, and no text that a person wrote comes near.
MAX_BLOCK_MARKUP = 250_000
MAX_MEMORY_BYTES = 128 * 2**20
MAX_MEMORY_FILES = 50_000
MAX_HANDOFF_BYTES = 2 * 2**20
MAX_CONFIG_BYTES = 64 * 2**10
# Of a file that a record cites. A larger one is not compared.
MAX_CITED_FILE_BYTES = 2**20
# Brackets inside each other, in a cited file. The parser's time grows with the square of this.
MAX_CITED_DEPTH = 200
# A larger document is skipped, and so are those past the first so many.
MAX_DOCUMENT_BYTES = 2**20
MAX_DOCUMENTS = 5_000
MAX_PINS = 100
MAX_STATEMENT_CHARACTERS = 4_000
# Distinct pins that one check looks up. The rest are reported as unchecked.
MAX_LOOKUPS = 50


def size(count: int) -> str:
    if count >= 2**30:
        return f"{count // 2**30} GiB"
    return f"{count // 2**20} MiB" if count >= 2**20 else f"{count // 2**10} KiB"
