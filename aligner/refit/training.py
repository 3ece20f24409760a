"""Fit heads to gold, on sheets that are kept from one fit to the next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from aligner import cells
from aligner.base import Aligner, check_lengths
from aligner.batches import halving, runs
from aligner.errors import PairTooLong
from aligner.labelling.training import Seen, has_own_labels, head_from
from aligner.multilingual.training import gold_cells
from aligner.refit.heads import (
    LinkLesson,
    TypeLesson,
    fitted_links,
    fitted_types,
    link_lesson,
    scope_of,
    topic,
    type_lesson,
)
from aligner.refit.model import Heads
from aligner.refit.sheets import Sheet, reader_of
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme, Unit
from ists.scheme_files import is_semeval
from knowledge.graph import Graph

_TOKENS_AT_ONCE = 1024
_LABEL_STEPS = 50


class Lesson(NamedTuple):
    """A gold pair as each head learns from it."""

    route: str
    topic: Tensor
    links: LinkLesson
    types: TypeLesson | None
    labels: Seen | None


class Refitter:
    """For one foundation, scheme and graph. It reads each pair once."""

    def __init__(self, foundation: Aligner, scheme: Scheme) -> None:
        self.foundation, self.reader, self.scheme = foundation, reader_of(foundation), scheme
        self._sheets: dict[object, Sheet | None] = {}

    def read(
        self, pairs: Sequence[Pair], graph: Graph | None, progress: Callable[[int, int], None] = lambda *_: None
    ) -> list[Sheet | None]:
        """The sheets of pairs as a user would give them, or None for one that is too long. Others are forgotten."""
        pairs = [(pair if self.scheme.chunked else pair.by_word()).without_links() for pair in pairs]
        wanted = {_key(pair): pair for pair in pairs}
        self._sheets = {key: sheet for key, sheet in self._sheets.items() if key in wanted}
        new = [pair for key, pair in wanted.items() if key not in self._sheets]
        for some in runs(new, lambda pair: len(pair.tokens1 + pair.tokens2), _TOKENS_AT_ONCE):
            self._sheets.update(zip(map(_key, some), self._read(some, graph), strict=True))
            progress(len(self._sheets), len(wanted))
        return [self._sheets[_key(pair)] for pair in pairs]

    def _read(self, pairs: Sequence[Pair], graph: Graph | None) -> Sequence[Sheet | None]:
        try:
            check_lengths(pairs)
            return halving(lambda some: self.reader.sheets(some, graph, self.scheme), pairs)
        except PairTooLong:
            return [sheet for pair in pairs for sheet in self._read([pair], graph)] if len(pairs) > 1 else [None]

    def lesson(self, sheet: Sheet, gold: Pair) -> Lesson:
        """Gold's links join tokens, so they teach the model's own chunks even where people cut otherwise."""
        on_sheet = replace(sheet.pair, links=gold.links)
        if sheet.beliefs is not None and is_semeval(self.scheme):
            wanted = cells.gold(on_sheet)
            types = type_lesson(sheet, wanted.labels * np.sqrt(wanted.weight)[..., None])
            return Lesson(sheet.route, topic(sheet), link_lesson(sheet, wanted.linked), types, None)
        assert sheet.label_words is not None
        sides = [Link(link.source, link.target, "") for link in gold.links or () if link.aligned]
        seen = gold, sheet.label_words, self.reader.typed(sheet, sides)
        return Lesson(sheet.route, topic(sheet), link_lesson(sheet, gold_cells(on_sheet, self.scheme)), None, seen)

    def fit(self, lessons: Sequence[Lesson]) -> Heads:
        by_route = {route: [each for each in lessons if each.route == route] for route in {e.route for e in lessons}}
        # An edit's gold does not say which of its words answer to each other, and a head that guesses finds fewer.
        linking = {} if self.scheme.links == Unit.RUNS else by_route
        links = {route: fitted_links([each.links for each in some]) for route, some in linking.items()}
        typed = {route: [each.types for each in some if each.types] for route, some in by_route.items()}
        types = {route: head for route, some in typed.items() if some and (head := fitted_types(some))}
        seen = [each.labels for each in lessons if each.labels]
        own = has_own_labels([pair for pair, _, _ in seen], self.scheme)
        scopes = {route: scope_of([each.topic for each in some]) for route, some in by_route.items()}
        return Heads(scopes, links, types, head_from(seen, self.scheme, steps=_LABEL_STEPS) if own else None)

    @torch.no_grad()
    def answer(self, heads: Heads, sheet: Sheet) -> list[Link]:
        """What a model with these heads would propose."""
        return [each.link for each in heads.said(self.reader, sheet, self.scheme).links]


def _key(pair: Pair) -> object:
    return pair.tokens1, pair.tokens2, pair.chunks1, pair.chunks2
