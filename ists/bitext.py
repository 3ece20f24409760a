"""Files of `a ||| b` lines, as word aligners read them. Their tokens are as given."""

import re
from collections.abc import Iterator
from pathlib import Path

from ists.errors import Problems
from ists.escape import code
from ists.pairs import Pair
from ists.text import read_lines

SEPARATOR = re.compile(r"(?<!\S)\|\|\|(?!\S)")
_SHIFTING = re.compile(r"\s|^\|(?=\|\|$)")


def read_bitext(path: Path, problems: Problems) -> Iterator[tuple[int, Pair]]:
    for number, line in enumerate(read_lines(path), 1):
        sentences = SEPARATOR.split(line)
        if len(sentences) == 2:
            yield number, Pair(None, tuple(sentences[0].split()), tuple(sentences[1].split()))
        elif line.strip():
            cause = f"A line needs one ||| between its two sentences, and this has {len(sentences) - 1}."
            problems.add(path.name, number, cause)


def format_bitext(pair: Pair) -> str:
    r"""White space inside a token, or a token that is the separator, would shift the words, and is written \uXXXX."""
    sides = (" ".join(_SHIFTING.sub(code, token) for token in tokens) for tokens in (pair.tokens1, pair.tokens2))
    return " ||| ".join(sides) + "\n"
