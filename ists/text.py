"""A file's bytes as lines of text."""

from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from ists.errors import refusal
from ists.limits import MAX_LINE

#: The encodings that are read, likeliest first, each with the codec that also drops its byte-order mark.
_CODECS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
_NOT_TEXT = "This is not text in UTF-8, UTF-16 or Windows-1252. Save the file as UTF-8."


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a text file, each ending as in Unix."""
    number = 0
    try:
        with path.open(encoding=_encoding(path), errors="surrogateescape") as stream:
            while line := stream.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise refusal(path.name, f"The line is longer than {MAX_LINE:,} characters.", number)
                if "\0" in line:
                    raise refusal(path.name, f"The line holds a NUL character. {_NOT_TEXT}", number)
                if not line.isascii():
                    line.encode()  # Undecodable bytes fail here, on their own line and not where the buffer began.
                yield line
    except UnicodeError:
        raise refusal(path.name, _NOT_TEXT, number or None) from None


def _encoding(path: Path) -> str:
    # Any text is welcome, however odd it looks (emoji, code), hence no threshold of "mess".
    matches = from_bytes(_telling_block(path), cp_isolation=list(_CODECS), threshold=1e9, preemptive_behaviour=False)
    possible = {name for match in matches for name in match.could_be_from_charset}
    return next((codec for name, codec in _CODECS.items() if name in possible), "utf-8-sig")


def _telling_block(path: Path) -> bytes:
    """The first block that is more than ASCII, cut between characters: a large file is never held whole."""
    with path.open("rb") as stream:
        while (block := stream.read(1 << 16)) and block.isascii():
            pass
        while not block[-2:].isascii() and len(block) < 1 << 17 and (more := stream.read(2)):
            block += more
    return block
