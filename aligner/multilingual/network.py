"""Score cells, let Sinkhorn give each unit one counterpart, and then look again at each cell among its neighbours."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gelu

from aligner.batches import runs, sparing
from aligner.chunker import Tagger
from aligner.device import device
from aligner.lexical import Matrix
from aligner.multilingual.features import CELL_FEATURES, TELLING, UNIT_FEATURES, Example, batch
from aligner.sinkhorn import sinkhorn, with_phi
from ists.scheme import Scheme

_SINKHORN_STEPS = 5
#: Pairs are scored together up to about this many cells, and training spares memory past this many.
_CELLS_AT_ONCE, _KEPT_UP_TO = 4096, 40_000
#: How much the looks before the last count in the loss.
_EARLY_WEIGHT = 0.3


@dataclass(frozen=True, slots=True)
class Shape:
    """Several small scorers of words, trained apart, carry over to other languages better than one large one."""

    cell_width: int = 32
    unit_width: int = 16
    looks: int = 3
    word_scorers: int = 4


class Network(nn.Module):
    """All that is learnt on top of the frozen encoder. Edits are read from the links between words."""

    def __init__(self, word_width: int, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.words = nn.ModuleList(Scorer(word_width, shape) for _ in range(shape.word_scorers))
        self.chunks = Scorer(word_width, shape)
        self.tagger = Tagger(word_width, shape.cell_width)
        self.to(device())

    def scorers(self, scheme: Scheme) -> list["Scorer"]:
        return [self.chunks] if scheme.chunked else [each for each in self.words if isinstance(each, Scorer)]


class Scorer(nn.Module):
    def __init__(self, word_width: int, shape: Shape) -> None:
        super().__init__()
        width, unit = shape.cell_width, UNIT_FEATURES + shape.unit_width
        self.kind = nn.Sequential(nn.Dropout(0.2), nn.Linear(word_width, shape.unit_width), nn.Tanh())
        self.cell, self.side1, self.side2 = (
            nn.Linear(CELL_FEATURES, width),
            nn.Linear(unit, 2 * width),
            nn.Linear(unit, 2 * width),
        )
        self.loose = nn.Parameter(torch.zeros(width))
        self.theta, self.phi = nn.Linear(width, 1), nn.Linear(unit, 1)
        self.looks = nn.ModuleList(Look(width) for _ in range(shape.looks))

    def forward(self, pairs: Example, loose: Tensor | None = None) -> Tensor:
        """(batch, n, m, looks): after each look, the logit that two units are linked.

        `loose` (batch,) is 1 for gold that does not tell possible links from sure ones, so that it can teach too.
        """
        return self.read(pairs, loose)[0]

    def read(self, pairs: Example, loose: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Those logits, and the cells' last vectors (batch, n, m, width)."""
        one, two = (
            torch.cat([units[..., :UNIT_FEATURES], self.kind(units[..., UNIT_FEATURES:])], dim=2)
            for units in (pairs.units1, pairs.units2)
        )
        (shift1, scale1), (shift2, scale2) = (
            self.side1(one)[:, :, None].chunk(2, 3),
            self.side2(two)[:, None].chunk(2, 3),
        )
        manner = 0 if loose is None else loose[:, None, None, None] * self.loose
        cells = gelu(self.cell(pairs.cells) + shift1 + shift2 + scale1 * scale2 + manner)
        theta = 3 * self.theta(cells)[..., 0] + 5 * pairs.cells[..., TELLING]
        scores = with_phi(theta, self.phi(one)[..., 0], self.phi(two)[..., 0])
        plan = sinkhorn(scores, pairs.real[:, :, 0] > 0, pairs.real[:, 0] > 0, _SINKHORN_STEPS)
        real, run = pairs.real[..., None], sparing(pairs.real.numel() > _KEPT_UP_TO)
        belief, linked = plan[:, :-1, :-1, None].exp() * real, []
        for look in self.looks:
            cells, logits = run(look, cells, belief, real)
            linked.append(logits)
            belief = logits.sigmoid() * real
        return torch.cat(linked, dim=3), cells

    def loss(self, pairs: Example, gold: Tensor, loose: Tensor) -> Tensor:
        """The mean over pairs of the sum over cells, scaled to be near 1 at first."""
        logits = self(pairs, loose)
        losses = binary_cross_entropy_with_logits(logits, gold[..., None].expand_as(logits), reduction="none")
        by_cell = losses[..., -1] + _EARLY_WEIGHT * losses[..., :-1].sum(3)
        return (by_cell * pairs.real).sum() / (20 * len(gold))


def believe(scorers: Sequence[Scorer], examples: Sequence[Example]) -> list[Matrix]:
    """Each pair's probabilities (n, m): the mean of the scorers, half of which read it with its sentences swapped."""
    beliefs = {place: linked for place, linked, _ in _scored(scorers, examples)}
    return [beliefs[place] for place in range(len(examples))]


def believe_with_cells(scorers: Sequence[Scorer], examples: Sequence[Example]) -> list[tuple[Matrix, Tensor]]:
    """The same with the scorers' cell vectors side by side, (n, m, width)."""
    scored = {place: (linked, torch.cat(cells, dim=2)) for place, linked, cells in _scored(scorers, examples)}
    return [scored[place] for place in range(len(examples))]


@torch.inference_mode()
def _scored(scorers: Sequence[Scorer], examples: Sequence[Example]) -> Iterator[tuple[int, Matrix, list[Tensor]]]:
    turns = [*scorers] * (1 + len(scorers) % 2)
    for places in runs(range(len(examples)), lambda place: max(examples[place].real.shape) ** 2, _CELLS_AT_ONCE):
        pairs = batch([examples[place] for place in places])
        swapped = pairs.swapped()
        read = [
            [each.transpose(1, 2) for each in scorer.read(swapped)] if turn % 2 else scorer.read(pairs)
            for turn, scorer in enumerate(turns)
        ]
        grids = torch.stack([logits[..., -1] for logits, _ in read]).sigmoid().mean(0).cpu().numpy()
        for row, place in enumerate(places):
            n, m = examples[place].real.shape
            yield place, grids[row, :n, :m], [cells[row, :n, :m] for _, cells in read]


class Look(nn.Module):
    """Revises each cell by its eight neighbours, and by what its row and its column now believe."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.nearby = nn.Conv2d(width + 3, width, 3, padding=1)
        self.row, self.column, self.update = (nn.Linear(width, width) for _ in range(3))
        self.linked = nn.Linear(width, 1)

    def forward(self, cells: Tensor, belief: Tensor, real: Tensor) -> tuple[Tensor, Tensor]:
        """New cell vectors and their logits. `belief` and `real` (batch, n, m, 1) are 0 at padding."""
        normed = self.norm(cells) * real
        believed = normed * belief
        row_total, column_total = belief.sum(2, keepdim=True), belief.sum(1, keepdim=True)
        rivals = [(total - belief).clamp(max=3) * real for total in (row_total, column_total)]
        nearby = self.nearby(torch.cat([normed, 3 * belief, *rivals], dim=3).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)
        row = self.row(believed.sum(2, keepdim=True) / row_total.clamp(min=1))
        column = self.column(believed.sum(1, keepdim=True) / column_total.clamp(min=1))
        cells = cells + self.update(gelu(nearby + row + column))
        return cells, self.linked(cells) + belief.clamp(1e-3, 1 - 1e-3).logit() / 2
