"""What a frozen model makes of a pair, kept so that heads can be fitted and tried without reading the pair again."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import layer_norm

from aligner.base import Aligner
from aligner.chunker import Chunked
from aligner.default.beliefs import Beliefs, with_cells
from aligner.default.decoding import CALIBRATION, Decoding, decoded, suggestion
from aligner.default.features import cell_features, pieces
from aligner.default.model import DefaultAligner, groups_of
from aligner.errors import ModelError
from aligner.lexical import Matrix, membership
from aligner.multilingual.features import example, word_vectors
from aligner.multilingual.model import MultilingualAligner, read
from aligner.multilingual.network import believe_with_cells
from aligner.rules import Findings
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.scheme_files import is_semeval
from ists.suggestions import SuggestedLink, Suggestion
from knowledge.graph import Graph

#: A model that finds chunks itself reads raw text otherwise than given chunks, so each route has its own heads.
RAW, GIVEN = "raw", "given"
#: Heads may change the cells that are this likely, or lie beside a likely one, and at most so many for each unit.
_LEAST, _CELLS_A_UNIT = 0.01, 6


class Sheet(NamedTuple):
    """One pair of n and m units, of whose cells k are open to correction. It holds nothing of the pair's gold."""

    chunked: Chunked
    route: str
    linked: Matrix  # (n, m)
    cells: Tensor  # (k, 2): their rows and columns
    states: Tensor  # (k, width): what the network made of them, and what it was given
    around: Tensor  # (k, AROUND)
    words: Tensor  # (words of both sentences, width)
    #: What a label head reads, where the scheme needs one.
    label_words: Tensor | None
    beliefs: Beliefs | None = None
    findings: Findings | None = None

    @property
    def pair(self) -> Pair:
        return self.chunked.pair

    def units(self) -> tuple[Tensor, Tensor]:
        """(n, width) and (m, width): the mean of each unit's words."""
        pair, words = self.pair, layer_norm(self.words.float(), self.words.shape[1:])
        one, two = (
            torch.from_numpy(membership(spans, len(tokens)))
            for spans, tokens in ((pair.spans1, pair.tokens1), (pair.spans2, pair.tokens2))
        )
        words1, words2 = words.split([len(pair.tokens1), len(pair.tokens2)])
        return one / one.sum(1, keepdim=True) @ words1, two / two.sum(1, keepdim=True) @ words2


#: 1, the cell's probability, those of its four neighbours, and the rest of its row's and its column's.
AROUND = 8


def _open_cells(linked: Matrix, states: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """A sheet's `cells`, `states` and `around`, from the states (n, m, width) of all cells."""
    framed = np.pad(linked, 1)
    beside = [framed[:-2, 1:-1], framed[2:, 1:-1], framed[1:-1, :-2], framed[1:-1, 2:]]
    best = (linked == linked.max(0)) | (linked == linked.max(1, keepdims=True))
    promise = np.max([linked, 2 * _LEAST * best, 4 * _LEAST * np.max(beside, axis=0)], axis=0).ravel()
    chosen = np.argsort(-promise, kind="stable")[: min((promise >= _LEAST).sum(), _CELLS_A_UNIT * sum(linked.shape))]
    rows, columns = np.unravel_index(chosen, linked.shape)
    rivals = [(linked.sum(axis, keepdims=True) - linked).clip(max=1) for axis in (1, 0)]
    around = np.stack([np.ones_like(linked), linked, *beside, *rivals], axis=2)[rows, columns]
    cells = torch.from_numpy(np.stack([rows, columns], axis=1))
    return cells, states.cpu()[cells[:, 0], cells[:, 1]].half(), torch.from_numpy(around).float()


class Reader(ABC):
    """One kind of frozen model, cut in two at its beliefs."""

    @abstractmethod
    def sheets(
        self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme, routes: Collection[str] = ()
    ) -> list[Sheet]:
        """Pairs have no links. Where only raw text is among the `routes` that have heads, all pairs go that way."""

    @abstractmethod
    def decoded(self, sheet: Sheet, scheme: Scheme) -> Suggestion:
        """The links that the sheet's beliefs give, with SemEval's types or with none."""

    @abstractmethod
    def typed(self, sheet: Sheet, links: Sequence[Link]) -> Sequence[SuggestedLink]:
        """The SemEval types of given links."""


class DefaultReader(Reader):
    def __init__(self, model: DefaultAligner) -> None:
        self.model = model

    @torch.no_grad()
    def sheets(
        self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme, routes: Collection[str] = ()
    ) -> list[Sheet]:
        finds_chunks, only_raw = self.model.network.tagger is not None, set(routes) == {RAW}
        taken = [RAW if finds_chunks and (only_raw or not pair.chunked) else GIVEN for pair in pairs]
        found = {
            route: iter(self._read([p for p, its in zip(pairs, taken, strict=True) if its == route], route, graph))
            for route in set(taken)
        }
        sheets = [next(found[route]) for route in taken]
        if is_semeval(scheme) and not self.model.head:
            return sheets
        words = self.model.words([sheet.pair for sheet in sheets])
        return [sheet._replace(label_words=each.half().cpu()) for sheet, each in zip(sheets, words, strict=True)]

    def _read(self, pairs: Sequence[Pair], route: str, graph: Graph | None) -> list[Sheet]:
        if route == RAW:
            network, (chunked, words) = self.model.network, self.model.read_raw(pairs, graph)
        else:
            network, chunked = self.model.for_given_chunks, self.model.chunked(pairs, graph)
            words = network.encoder.read([pieces(each.pair, network.encoder) for each in chunked])
        pairs = [each.pair for each in chunked]
        features, findings = cell_features(pairs, graph)
        believed = with_cells(network, words, pairs, features, as_given=route == GIVEN)
        sheets = []
        for each, vectors, given, found, (beliefs, states) in zip(
            chunked, words, features, findings, believed, strict=True
        ):
            opened = _open_cells(beliefs.linked, torch.cat([states.cpu(), torch.from_numpy(given)], dim=2))
            sheets.append(Sheet(each, route, beliefs.linked, *opened, vectors.half().cpu(), None, beliefs, found))
        return sheets

    def decoded(self, sheet: Sheet, scheme: Scheme) -> Suggestion:
        assert sheet.beliefs is not None and sheet.findings is not None
        return decoded(sheet.pair, sheet.beliefs._replace(linked=sheet.linked), sheet.findings, Decoding())

    def typed(self, sheet: Sheet, links: Sequence[Link]) -> Sequence[SuggestedLink]:
        assert sheet.beliefs is not None and sheet.findings is not None
        sides = [((one, two), sure) for one, two, sure in groups_of(sheet.pair, links)]
        return suggestion(sheet.pair, sheet.beliefs, sides, sheet.findings, CALIBRATION).links


class MultilingualReader(Reader):
    def __init__(self, model: MultilingualAligner) -> None:
        self.model = model

    @torch.no_grad()
    def sheets(
        self, pairs: Sequence[Pair], graph: Graph | None, scheme: Scheme, routes: Collection[str] = ()
    ) -> list[Sheet]:
        readings = read(self.model.encoder, pairs)
        words = [word_vectors(*both) for both in readings]
        chunked = self.model.cut(pairs, words, graph)
        examples = [example(each.pair, *both) for each, both in zip(chunked, readings, strict=True)]
        believed = believe_with_cells(self.model.network.scorers(scheme), examples)
        sheets = []
        for each, vectors, given, (linked, states) in zip(chunked, words, examples, believed, strict=True):
            kept = vectors.half().cpu()
            opened = _open_cells(linked, torch.cat([states, given.cells], dim=2))
            sheets.append(Sheet(each, GIVEN, linked, *opened, kept, kept))
        return sheets

    def decoded(self, sheet: Sheet, scheme: Scheme) -> Suggestion:
        return self.model.decoded(sheet.pair, sheet.linked, sheet.words, scheme)

    def typed(self, sheet: Sheet, links: Sequence[Link]) -> Sequence[SuggestedLink]:
        return self.model.typed([sheet.pair], [links], [sheet.words], None)[0]


def reader_of(model: Aligner) -> Reader:
    if isinstance(model, DefaultAligner):
        return DefaultReader(model)
    if isinstance(model, MultilingualAligner):
        return MultilingualReader(model)
    raise ModelError(f"A model of the kind “{model.config['method']}” has no heads to refit.")
