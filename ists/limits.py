"""How large the parts of a file may be. Sentences are also held to `ists.pairs.MAX_TOKENS`."""

MAX_LINE = 1_000_000
MAX_CHARACTERS = 5000
MAX_ID_LENGTH = 100
MAX_COLUMNS = 500
MAX_METADATA = 100_000

HAS_NUL = "The text holds a NUL character, which no database can store."
TOO_MUCH_METADATA = f"The other columns hold more than {MAX_METADATA:,} characters."

#: Of all the archives in one import. The ratio is not held against the first few megabytes.
MAX_UNPACKED = 2 << 30
MAX_RATIO = 200
UNCHECKED_BYTES = 16 << 20
MAX_MEMBERS = 1000
#: A JSON document that is one object, and no array, is held in memory whole.
MAX_JSON_OBJECT = 32 << 20

UNPACKING_LIMIT = f"The limit is {MAX_UNPACKED >> 30} GB, and {MAX_RATIO} times the packed size."


def most_unpacked(packed: int) -> int:
    return min(MAX_UNPACKED, max(UNCHECKED_BYTES, MAX_RATIO * packed))
