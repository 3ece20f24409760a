"""Where a sentence's tokens lie in its text as typed, in Unicode code points from 0, the end excluded."""

from collections.abc import Iterable, Sequence

from ists.tokens import letters

Span = tuple[int, int]


def token_spans(text: str, tokens: Iterable[str]) -> list[Span]:
    """Raises ValueError unless the tokens spell the text, spacing aside."""
    spans, end = [], 0
    for token in tokens:
        start = text.find(token, end)
        if start == end or (start > end and (text[end:start] == " " or not letters(text[end:start]))):
            end = start + len(token)
        else:
            start, end = _spelt(text, letters(token), end)
        spans.append((start, end))
    if letters(text[end:]):
        raise ValueError("The tokens end before the text does.")
    return spans


def _spelt(text: str, wanted: str, place: int) -> Span:
    """The span of a token that is spaced otherwise than the text. One that is all spacing has an empty span."""
    start = place
    for number, letter in enumerate(wanted):
        while place < len(text) and not letters(text[place]):
            place += 1
        if not text.startswith(letter, place):
            raise ValueError(f"The text differs from its tokens at character {place + 1}.")
        start = start if number else place
        place += 1
    return start, place


def side_spans(side: Iterable[int], spans: Sequence[Span]) -> list[Span]:
    """One span for each run of neighbouring tokens on a link's side."""
    runs: list[Span] = []
    last = -2
    for token in sorted(set(side)):
        start = runs.pop()[0] if token == last + 1 else spans[token][0]
        runs.append((start, spans[token][1]))
        last = token
    return runs
