"""A file's bytes as text."""

import codecs
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from ists.errors import InputError, quoted, refusal
from ists.limits import MAX_LINE

UTF_8 = "utf-8"
#: The encodings that people save, by Python's names for them, each with the name that people know.
ENCODINGS = {
    UTF_8: "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    **{f"cp{number}": f"Windows-{number}" for number in (*range(1250, 1259), 874)},
    "mac-roman": "Mac Roman",
    "koi8-r": "KOI8-R",
    "gb18030": "GB18030",
    "big5hkscs": "Big5",
    "cp932": "Shift JIS",
    "euc_jis_2004": "EUC-JP",
    "cp949": "EUC-KR",
    "johab": "Johab",
}
#: An accent or two tell encodings apart by chance alone, so the commonest one then counts for this much more.
_USUAL, _FAVOUR, _FEW_BYTES = "cp1252", 1.25, 2
#: Below this, nothing fits: it is damaged UTF-8, or no text at all.
_LEAST_CONFIDENCE = 0.01
_BLOCK, _BLOCKS = 1 << 16, 8


def encoding_named(name: str) -> str:
    """Python's name for an encoding that a user has named."""
    try:
        codec = {label.casefold(): codec for codec, label in ENCODINGS.items()}.get(name.casefold(), name)
        b"a".decode(codec, "ignore")
    except (LookupError, ValueError):
        raise refusal("", f"{quoted(name)} is not an encoding. Try one of {', '.join(ENCODINGS.values())}.") from None
    return codecs.lookup(codec).name


def encoding_of(path: Path) -> str:
    if not (sample := b"".join(islice(_telling_blocks(path), _BLOCKS))):
        return UTF_8
    import chardet  # With its models it takes a tenth of a second, which plain ASCII is spared.

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=len(sample), compat_names=False, include_encodings=[*ENCODINGS]
    )
    favour = _FAVOUR if len(sample.translate(None, bytes(range(128)))) <= _FEW_BYTES else 1
    best = max(guesses, key=lambda guess: guess["confidence"] * (favour if guess["encoding"] == _USUAL else 1))
    return best["encoding"] if best["encoding"] in ENCODINGS and best["confidence"] >= _LEAST_CONFIDENCE else UTF_8


def _telling_blocks(path: Path) -> Iterator[bytes]:
    """The parts of a file that are more than ASCII, however late they come, each cut at the end of a line."""
    with path.open("rb") as stream:
        while block := stream.read(_BLOCK) + stream.readline(_BLOCK):
            if not block.isascii() or b"\0" in block:
                yield block
            if b"\0" in block:  # UTF-16, whose line ends take two bytes.
                return


def open_text(path: Path, encoding: str) -> TextIO:
    """Bytes that cannot be decoded come as surrogates, for `check_text` to find on their own line."""
    return path.open(encoding="utf-8-sig" if encoding == UTF_8 else encoding, errors="surrogateescape")


def check_text(text: str) -> None:
    if "\0" in text:
        raise UnicodeError
    if not text.isascii():
        text.encode()


def not_text(name: str, encoding: str, line: int | None) -> InputError:
    cause = f"This is not text in {ENCODINGS.get(encoding, encoding)}."
    return refusal(name, f"{cause} Name the file's encoding, or save it as UTF-8.", line)


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a text file, each ending as in Unix."""
    encoding, number = encoding or encoding_of(path), 0
    try:
        with open_text(path, encoding) as stream:
            while line := stream.readline(MAX_LINE + 1):
                number += 1
                if len(line) > MAX_LINE:
                    raise refusal(path.name, f"The line is longer than {MAX_LINE:,} characters.", number)
                check_text(line)
                # Files that were joined end to end have a byte-order mark where each began.
                yield line.removeprefix("\ufeff") or "\n"
    except UnicodeError:
        raise not_text(path.name, encoding, number or None) from None


def read_blocks(path: Path, encoding: str) -> Iterator[str]:
    """The text of a file whose lines may be of any length."""
    line = 1
    try:
        with open_text(path, encoding) as stream:
            while block := stream.readline(_BLOCK):
                check_text(block)
                line += block.endswith("\n")
                yield block
    except UnicodeError:
        raise not_text(path.name, encoding, line) from None
