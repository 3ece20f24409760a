"""What every aligner does around its own four steps: check the limit, hide gold links, chunk, and heed the glossary."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from torch import Tensor

from aligner.batches import halving, runs
from aligner.calibration import Confidence
from aligner.catalog import CHUNKER, check_serves, part_folder, read_config, scheme_of
from aligner.chunker import Chunked, Chunker
from aligner.errors import ModelError, PairTooLong
from aligner.labelling.head import LABELS, LabelHead
from aligner.lexical import Matrix
from aligner.rules.decisions import decided, with_effects
from ists.links import Link
from ists.pairs import MAX_TOKENS, Pair
from ists.scheme import Scheme
from ists.suggestions import SuggestedLink, Suggestion
from knowledge.graph import Graph

#: Pairs are aligned together up to this many tokens, which bounds the memory whatever a caller passes.
_TOKENS_AT_ONCE = 4096


class Aligner(ABC):
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config = read_config(folder)
        self.scheme = scheme_of(folder)
        self.confidence = Confidence.load(folder)

    def align(
        self, pairs: Sequence[Pair], graph: Graph | None = None, scheme: Scheme | None = None
    ) -> list[Suggestion]:
        """One suggestion for each pair, under the model's own scheme unless one is given.

        Given chunks are kept, and missing ones come from the chunker.
        """
        scheme = scheme or self.scheme
        check_serves(self.config["method"], scheme)
        check_lengths(pairs)
        pairs = [(pair if scheme.chunked else pair.by_word()).without_links() for pair in pairs]
        said: dict[int, Suggestion] = {}
        for places in runs(range(len(pairs)), lambda k: len(pairs[k].tokens1 + pairs[k].tokens2), _TOKENS_AT_ONCE):
            suggestions = halving(lambda some: self._align(some, graph, scheme), [pairs[place] for place in places])
            said.update(zip(places, suggestions, strict=True))
        return [said[place] for place in range(len(pairs))]

    def propose(self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme) -> list[tuple[Chunked, Suggestion]]:
        """The model's own word on at least one pair, in the scheme's labels, before calibration and the glossary."""
        return self.chunk_and_suggest(pairs, graph)

    def chunk_and_suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[tuple[Chunked, Suggestion]]:
        """The same, in SemEval's labels."""
        chunked = self.chunked(pairs, graph)
        return list(zip(chunked, self.suggest([each.pair for each in chunked], graph), strict=True))

    def chunked(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Chunked]:
        raw = [pair for pair in pairs if not pair.chunked]
        guesses = iter(self.chunker.chunk(raw, graph) if raw else ())
        return [Chunked(pair, (), ()) if pair.chunked else next(guesses) for pair in pairs]

    @abstractmethod
    def suggest(self, pairs: Sequence[Pair], graph: Graph | None) -> list[Suggestion]:
        """Encode, score, decode and label at least one pair. All are chunked, and none has links."""

    @abstractmethod
    def weigh(self, phrases: Sequence[Pair], graph: Graph | None) -> list[Matrix]:
        """For at least one pair of one chunk a side: the probability of each of LABELS, if the two are linked."""

    def notes(self, graph: Graph | None) -> list[str]:
        """What this aligner would use and `graph` lacks, as sentences for the user."""
        return []

    @cached_property
    def chunker(self) -> Chunker:
        return Chunker.load(part_folder(self.folder, CHUNKER))

    def _align(self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme) -> list[Suggestion]:
        chunked, suggestions = zip(*self.propose(pairs, graph, scheme), strict=True)
        calibrated = [self._calibrated(suggestion) for suggestion in suggestions]
        heeded = decided(
            [each.pair for each in chunked], calibrated, graph, lambda some: self.weigh(some, graph), scheme
        )
        return [
            with_effects(suggestion if pair.chunked else self._doubting_chunks(suggestion, guess), scheme)
            for pair, suggestion, guess in zip(pairs, heeded, chunked, strict=True)
        ]

    def _calibrated(self, suggestion: Suggestion) -> Suggestion:
        links = tuple(replace(each, confidence=self.confidence.link(each.confidence)) for each in suggestion.links)
        return replace(suggestion, links=links, confidence=self.confidence.pair(suggestion.confidence))

    def _doubting_chunks(self, suggestion: Suggestion, guess: Chunked) -> Suggestion:
        """A link is wholly right only if the chunker's boundaries in and around it are."""
        links = tuple(
            replace(each, confidence=each.confidence * self.confidence.chunks(sureness(each.link, guess)))
            for each in suggestion.links
        )
        sure = self.confidence.chunks(min(math.prod(guess.certainty1), math.prod(guess.certainty2)))
        return replace(suggestion, links=links, confidence=suggestion.confidence * sure)


class SchemeAligner(Aligner):
    """An aligner that can learn other labels than SemEval's."""

    @cached_property
    def head(self) -> LabelHead | None:
        return LabelHead.load(self.folder, LABELS) if (self.folder / f"{LABELS}.json").exists() else None

    @abstractmethod
    def words(self, pairs: Sequence[Pair]) -> list[Tensor]:
        """Each chunked pair's vectors (words of both sentences, width)."""

    @abstractmethod
    def typed(
        self, pairs: Sequence[Pair], links: Sequence[Sequence[Link]], words: Sequence[Tensor], graph: Graph | None
    ) -> list[Sequence[SuggestedLink]]:
        """The SemEval types of given `links` in chunked pairs."""


def check_lengths(pairs: Sequence[Pair]) -> None:
    for pair in pairs:
        for number, tokens in enumerate((pair.tokens1, pair.tokens2), 1):
            if len(tokens) > MAX_TOKENS:
                raise PairTooLong(pair.id, f"sentence {number} has {len(tokens)} tokens, and the limit is {MAX_TOKENS}")
            if not tokens:
                raise ModelError(f"Sentence {number} of pair {pair.id} is empty.")


def sureness(link: Link, guess: Chunked) -> float:
    """The raw probability that the boundaries in and around a link are right."""
    return min(
        math.prod(certainty[i] for i in {*tokens, *(token + 1 for token in tokens)} if i < len(certainty))
        for tokens, certainty in ((link.source, guess.certainty1), (link.target, guess.certainty2))
    )
