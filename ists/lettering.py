"""Setting a sentence's words without a font at hand: how they join, which way they run, and how wide they are."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

#: These three have the same widths, which are the ones that `width_of` knows.
FONTS = "Helvetica, Arial, Liberation Sans, sans-serif"

_EMS = {
    **dict.fromkeys("'ijl|‘’", 0.23),
    **dict.fromkeys(" !,./:;I[\\]ft", 0.28),
    **dict.fromkeys('"()*-`r{}“”', 0.35),
    **dict.fromkeys("Jcksvxyz", 0.5),
    **dict.fromkeys("#$0123456789?L_abdeghnopqu", 0.56),
    **dict.fromkeys("&ABEFKPSTVXYZ", 0.67),
    **dict.fromkeys("CDGHNOQRUw", 0.75),
    **dict.fromkeys("%MmÆæœжмфшщыю", 0.85),
    **dict.fromkeys("@W—…ŒЖФШЩЮ", 1.0),
}
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "FULLWIDTH", "THAI", "LAO", "KHMER", "MYANMAR")
_CLINGS = re.compile(r"[.,;:!?%)\]}”،؟]+|n['’]t|['’](?:s|re|ve|ll|d|m)", re.IGNORECASE)
#: From here on, most scripts have wider letters than those of Europe and the Middle East.
_INDIC = "\u0900"


def joined(tokens: Iterable[str]) -> str:
    """With a space between tokens, except at brackets, before punctuation or a clitic, and in a script without any."""
    text = ""
    for token in tokens:
        unspaced = all(unicodedata.name(each, "").startswith(_UNSPACED) for each in text[-1:] + token[:1])
        tight = not text or unspaced or text[-1] in "([{“¿¡" or _CLINGS.fullmatch(token)
        text += token if tight else f" {token}"
    return text


def runs_leftwards(text: str) -> bool:
    """Whether most of its letters are written from right to left."""
    kinds = [unicodedata.bidirectional(letter) for letter in text]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def width_of(text: str, size: float) -> float:
    """An estimate, which is close for Latin letters and errs on the wide side for others."""
    return size * sum(map(_ems, text))


def wrapped(text: str, size: float, width: float) -> list[str]:
    """Lines that fit `width`. They break at spaces, and inside a word only if it is wider than a line."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and width_of(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines += _broken(word, size, width)
    return lines


def _broken(word: str, size: float, width: float) -> Iterator[str]:
    start, used = 0, 0.0
    for place, letter in enumerate(word):
        step = size * _ems(letter)
        if step and used and used + step > width:
            yield word[start:place]
            start, used = place, 0.0
        used += step
    yield word[start:]


@lru_cache(maxsize=4096)
def _ems(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.25 if unicodedata.category(letter) == "So" else 1.02
    plain = unicodedata.normalize("NFD", letter)[0]
    return _EMS.get(plain) or (0.9 if letter >= _INDIC else 0.76 if letter.isupper() else 0.6)
