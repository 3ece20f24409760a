"""Files of `a ||| b` lines, as word aligners read them. Their tokens are as given."""

import re
from collections.abc import Iterator
from pathlib import Path

from ists.errors import Problems
from ists.pairs import Pair
from ists.text import read_lines

SEPARATOR = re.compile(r"(?<!\S)\|\|\|(?!\S)")


def read_bitext(path: Path, problems: Problems) -> Iterator[tuple[int, Pair]]:
    for number, line in enumerate(read_lines(path), 1):
        sentences = SEPARATOR.split(line)
        if len(sentences) == 2:
            yield number, Pair(None, tuple(sentences[0].split()), tuple(sentences[1].split()))
        elif line.strip():
            cause = f"A line needs one ||| between its two sentences, and this has {len(sentences) - 1}."
            problems.add(path.name, number, cause)
