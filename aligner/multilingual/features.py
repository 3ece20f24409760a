"""A pair as the network reads it: how alike each two units are, in ways that hold in any language.

A unit is a word or a chunk, and the network cannot tell which.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from rapidfuzz import process
from rapidfuzz.distance import Indel
from torch import Tensor
from torch.nn.functional import normalize, one_hot, pad
from torch.nn.utils.rnn import pad_sequence

from aligner.device import device
from aligner.encoder.multilingual import Reading
from ists.pairs import Pair

#: The encoder's layers that are compared. Word for word, those from 5 to 8 are the most alike across languages.
LAYERS = (0, 3, 5, 6, 7, 8)
#: By their place in LAYERS: the layers whose pieces are compared too, and the one that says what kind of word it is.
_BY_PIECE, TELLING = [2, 3, 5], 3
_SHARPNESS = 20.0
#: A cell's features: these are the same from both sides, and each of these is seen from each side in turn.
_SHARED, _SIDED = len(LAYERS) + 2, 2 * len(LAYERS) + len(_BY_PIECE)
CELL_FEATURES = _SHARED + 2 * _SIDED
#: What comes before a unit's own vector: how like its neighbours it is, and whether it is punctuation.
UNIT_FEATURES = 5
_SWAPPED = [*range(_SHARED), *range(_SHARED + _SIDED, CELL_FEATURES), *range(_SHARED, _SHARED + _SIDED)]


class Example(NamedTuple):
    """One pair of n and m units, or with a first axis a padded batch."""

    cells: Tensor  # (n, m, CELL_FEATURES)
    units1: Tensor  # (n, UNIT_FEATURES + width)
    units2: Tensor  # (m, UNIT_FEATURES + width)
    real: Tensor  # (n, m): 1, and 0 at padding

    def swapped(self) -> "Example":
        return Example(self.cells.transpose(-3, -2)[..., _SWAPPED], self.units2, self.units1, self.real.mT)

    def stored(self) -> "Example":
        """In half the memory, and not on a GPU."""
        return Example(*(each.half().cpu() for each in self))


def example(pair: Pair, first: Reading, second: Reading) -> Example:
    """The pair's chunks are its units."""
    (one, texts1), (two, texts2) = (
        _by_unit(first, pair.tokens1, pair.spans1),
        _by_unit(second, pair.tokens2, pair.spans2),
    )
    units1, units2 = normalize(one.words(), dim=2), normalize(two.words(), dim=2)
    cosines = units1 @ units2.mT
    pieces = one.pieces[_BY_PIECE] @ two.pieces[_BY_PIECE].mT * _SHARPNESS
    members1, members2 = one_hot(one.owners).T.float(), one_hot(two.owners).float()
    spelling = process.cdist(texts1, texts2, scorer=Indel.normalized_similarity, processor=str.casefold)
    spelt = torch.from_numpy(spelling).to(device())[None]
    maps = [2 * cosines - 1, (spelt == 1).float(), (2 * spelt - 1).clamp(min=0)]
    for axis in (2, 1):
        maps += [
            (cosines * _SHARPNESS).softmax(axis),
            2 * (cosines - cosines.amax(axis, keepdim=True)),
            (members1 @ pieces.softmax(axis) @ members2).clamp(max=1),
        ]
    cells = torch.cat(maps).permute(1, 2, 0)
    return Example(cells, _described(units1, texts1), _described(units2, texts2), torch.ones_like(cosines[0]))


def batch(examples: Sequence[Example]) -> Example:
    cells, units1, units2, real = zip(*examples, strict=True)
    units = (pad_sequence(list(each), batch_first=True).to(device()).float() for each in (units1, units2))
    return Example(padded(cells), next(units), next(units), padded(real))


def padded(grids: Sequence[Tensor]) -> Tensor:
    """(batch, n, m, …), from grids of any n and m."""
    n, m = (max(grid.shape[axis] for grid in grids) for axis in (0, 1))
    rest = (0, 0) * (grids[0].dim() - 2)
    return (
        torch.stack([pad(grid, (*rest, 0, m - grid.shape[1], 0, n - len(grid))) for grid in grids]).to(device()).float()
    )


def word_vectors(first: Reading, second: Reading) -> Tensor:
    """(words of both sentences, width), for a tagger or for labels."""
    return torch.cat([Reading(each.pieces[TELLING, None], each.owners).words()[0] for each in (first, second)])


def _by_unit(reading: Reading, tokens: Sequence[str], spans: Sequence[range]) -> tuple[Reading, list[str]]:
    units = torch.tensor([unit for unit, span in enumerate(spans) for _ in span], device=device())
    texts = ["".join(tokens[span.start : span.stop]) for span in spans]
    return Reading(normalize(reading.pieces, dim=2), units[reading.owners]), texts


def _described(units: Tensor, texts: Sequence[str]) -> Tensor:
    """A sentence's mean is taken from its vectors, and with it most of what tells its language."""
    alike = (units[_BY_PIECE[::2], 1:] * units[_BY_PIECE[::2], :-1]).sum(2).T
    punctuation = units.new_tensor([[not any(map(str.isalnum, text))] for text in texts])
    own = (units[TELLING] - units[TELLING].mean(0)) * units.shape[2] ** 0.5
    return torch.cat([pad(alike, (0, 0, 1, 0)), pad(alike, (0, 0, 0, 1)), punctuation, own], dim=1)
