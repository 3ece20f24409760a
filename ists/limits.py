"""How large the parts of a file may be. Sentences are also held to `ists.pairs.MAX_TOKENS`."""

MAX_LINE = 1_000_000
MAX_CHARACTERS = 5000
MAX_ID_LENGTH = 100
MAX_COLUMNS = 500
MAX_METADATA = 100_000

TOO_MUCH_METADATA = f"The other columns hold more than {MAX_METADATA:,} characters."
