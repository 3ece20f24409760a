"""A file's bytes as text."""

import codecs
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ists.errors import quoted, refusal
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


def read_lines(path: Path, encoding: str | None = None) -> Iterator[str]:
    """The lines of a text file, each ending as in Unix."""
    for number, line in enumerate(read_blocks(path, encoding or encoding_of(path), MAX_LINE + 1), 1):
        if len(line) > MAX_LINE:
            raise refusal(path.name, f"The line is longer than {MAX_LINE:,} characters.", number)
        # Files that were joined end to end have a byte-order mark where each began.
        yield line.removeprefix("\ufeff") or "\n"


def read_blocks(path: Path, encoding: str, longest: int = _BLOCK) -> Iterator[str]:
    """The lines, each in as many pieces as it takes."""
    line, advice = 1, "Name the file's encoding, or save it as UTF-8."
    try:
        with path.open(encoding="utf-8-sig" if encoding == UTF_8 else encoding, errors="surrogateescape") as stream:
            while block := stream.readline(longest):
                if "\0" in block:
                    raise refusal(path.name, f"This is not text: it holds a NUL character. {advice}", line)
                if not block.isascii():
                    block.encode()  # Undecodable bytes fail here, on their own line and not where the buffer began.
                line += block[-1] == "\n"
                yield block
    except UnicodeError:
        raise refusal(path.name, f"This is not text in {ENCODINGS.get(encoding, encoding)}. {advice}", line) from None
