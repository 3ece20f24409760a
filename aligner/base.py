"""What every aligner does around its own four steps: check the limit, hide gold links, and chunk."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from aligner.catalog import CHUNKER, part_folder, read_config
from aligner.errors import ModelError, PairTooLong
from ists.pairs import MAX_TOKENS, Pair
from ists.suggestions import Suggestion

if TYPE_CHECKING:
    from aligner.chunker import Chunked, Chunker
    from knowledge.graph import Graph


class Aligner(ABC):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = read_config(folder)

    def align(self, pairs: Sequence[Pair], graph: "Graph | None" = None) -> list[Suggestion]:
        """One suggestion for each pair. Given chunks are kept, and missing ones come from the chunker."""
        check_lengths(pairs)
        pairs = [pair.without_links() for pair in pairs]
        places = [place for place, pair in enumerate(pairs) if not pair.chunked]
        chunked = self.chunker.chunk([pairs[place] for place in places]) if places else []
        for place, guess in zip(places, chunked, strict=True):
            pairs[place] = guess.pair
        suggestions = self.suggest(pairs, graph) if pairs else []
        for place, guess in zip(places, chunked, strict=True):
            suggestions[place] = _doubting_chunks(suggestions[place], guess)
        return suggestions

    @abstractmethod
    def suggest(self, pairs: Sequence[Pair], graph: "Graph | None") -> list[Suggestion]:
        """Encode, score, decode and label at least one pair. All are chunked, and none has links."""

    def notes(self, graph: "Graph | None") -> list[str]:
        """What this aligner would use and `graph` lacks, as sentences for the user."""
        return []

    @cached_property
    def chunker(self) -> "Chunker":
        from aligner.chunker import Chunker

        return Chunker.load(part_folder(self.folder, CHUNKER))


def check_lengths(pairs: Sequence[Pair]) -> None:
    for pair in pairs:
        for number, tokens in enumerate((pair.tokens1, pair.tokens2), 1):
            if len(tokens) > MAX_TOKENS:
                raise PairTooLong(pair.id, f"sentence {number} has {len(tokens)} tokens, and the limit is {MAX_TOKENS}")
            if not tokens:
                raise ModelError(f"Sentence {number} of pair {pair.id} is empty.")


def _doubting_chunks(suggestion: Suggestion, guess: "Chunked") -> Suggestion:
    """A link is wholly right only if the chunker's boundaries in and around it are."""

    def sureness(tokens: Sequence[int], certainty: Sequence[float]) -> float:
        return math.prod(certainty[i] for i in {*tokens, *(token + 1 for token in tokens)} if i < len(certainty))

    links = []
    for suggested in suggestion.links:
        sure = min(sureness(suggested.link.source, guess.certainty1), sureness(suggested.link.target, guess.certainty2))
        links.append(replace(suggested, confidence=suggested.confidence * sure))
    sure = min(math.prod(guess.certainty1), math.prod(guess.certainty2))
    return replace(suggestion, links=tuple(links), confidence=suggestion.confidence * sure)
