"""The chunker: a tagger that says of each word whether it starts a chunk.

It reads both sentences together, as annotators do, so that what they share is cut alike.
"""

import random
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from aligner.catalog import CHUNKER, model_folder, part_folder, read_config
from aligner.device import device
from aligner.encoder.adapted import DEFAULT_ENCODER, Encoder, Pieces
from aligner.encoder.hub import Pretrained
from aligner.folders import load_weights, save_weights, write_config
from aligner.loop import Schedule, fit
from aligner.options import Options
from ists.chunks import Chunks
from ists.pairs import Pair

RANK = 8
FROM_SCRATCH = Schedule(epochs=3, batch_size=16, rate=1e-3, adapter_rate=1e-3)
CONTINUED = Schedule(epochs=3, batch_size=8, rate=3e-4, adapter_rate=3e-4)
#: The tagger is surer than it is right. Held-out logits divided by this are calibrated.
TEMPERATURE = 2.0


class Chunked(NamedTuple):
    """A chunked pair and, for each token, the probability that the boundary before it, or its absence, is right."""

    pair: Pair
    certainty1: Sequence[float]
    certainty2: Sequence[float]


class Chunker(nn.Module):
    def __init__(self, pretrained: Pretrained, rank: int = RANK) -> None:
        super().__init__()
        self.pretrained, self.rank = pretrained, rank
        self.encoder = Encoder(pretrained, rank)
        self.head = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * self.encoder.width, 64), nn.GELU(), nn.Linear(64, 1))
        self.to(device())

    @classmethod
    def load(cls, folder: Path, *, trainable: bool = False) -> Self:
        config = read_config(folder)
        chunker = cls(Pretrained(**config["encoder"]), config["rank"])
        load_weights(chunker, folder)
        if not trainable:
            chunker.encoder.freeze()
        return chunker.eval()

    def forward(self, words: Tensor) -> Tensor:
        """Each word's logit (batch, words), from its own vector and that of the word before."""
        before = nn.functional.pad(words, (0, 0, 1, -1))
        logits: Tensor = self.head(torch.cat([before, words], dim=2))
        return logits[:, :, 0]

    @torch.inference_mode()
    def chunk(self, pairs: Sequence[Pair]) -> list[Chunked]:
        """Chunk each sentence that has no chunks yet."""
        logits: dict[int, list[float]] = {}
        for places, words in self.encoder.passes([self._pieces(pair) for pair in pairs]):
            logits.update(zip(places, self(words).tolist(), strict=True))
        chunked = []
        for place, pair in enumerate(pairs):
            middle, end = len(pair.tokens1), len(pair.tokens1) + len(pair.tokens2)
            chunks1, certainty1 = _boundaries(pair.chunks1, logits[place][:middle])
            chunks2, certainty2 = _boundaries(pair.chunks2, logits[place][middle:end])
            chunked.append(Chunked(replace(pair, chunks1=chunks1, chunks2=chunks2), certainty1, certainty2))
        return chunked

    def loss(self, pairs: Sequence[Pair]) -> Tensor:
        logits = self(self.encoder([self._pieces(pair) for pair in pairs]))
        gold = pad_sequence([_tags(pair) for pair in pairs], batch_first=True, padding_value=-1).to(logits.device)
        losses = nn.functional.binary_cross_entropy_with_logits(logits, gold.clamp(min=0), reduction="none")
        return (losses * (gold >= 0)).sum() / (gold >= 0).sum()

    def _pieces(self, pair: Pair) -> Pieces:
        """The encoder reads lower case, and a word's mark tells it of a capital."""
        return self.encoder.pieces(pair, [int(token[:1].isupper()) for token in (*pair.tokens1, *pair.tokens2)])


def train_chunker(pairs: Sequence[Pair], folder: Path, options: Options) -> None:
    """Train on pairs whose chunks are true. With none, copy the chunker that training started from, or ours."""
    start = part_folder(options.start_from and model_folder(options.start_from), CHUNKER)
    if not pairs:
        shutil.copytree(start, folder)
        return
    if options.start_from is None:
        chunker, schedule = Chunker(Pretrained.named(options.encoder or DEFAULT_ENCODER)), FROM_SCRATCH
    else:
        chunker, schedule = Chunker.load(start, trainable=True), CONTINUED
    schedule = replace(schedule, epochs=min(schedule.epochs, options.epochs or schedule.epochs))
    coin = random.Random(options.seed)
    fit(
        chunker,
        pairs,
        lambda batch: chunker.loss([pair.swapped() if coin.random() < 0.5 else pair for pair in batch]),
        schedule,
        options,
        stage="Training the chunker",
        size=lambda pair: len(pair.tokens1) + len(pair.tokens2),
    )
    folder.mkdir()
    save_weights(chunker, folder)
    write_config(
        folder,
        "chunker",
        encoder=asdict(chunker.pretrained),
        rank=chunker.rank,
        schedule=asdict(schedule),
        seed=options.seed,
        trained_on={**options.trained_on, "pairs": len(pairs)},
    )


def _boundaries(given: Chunks | None, logits: Sequence[float]) -> tuple[Chunks, Sequence[float]]:
    if given is not None:
        return given, [1.0] * len(logits)
    certainty = 1 / (1 + np.exp(-np.abs(logits[1:]) / TEMPERATURE))
    return tuple(i for i, logit in enumerate(logits) if i == 0 or logit > 0), [1.0, *certainty.tolist()]


def _tags(pair: Pair) -> Tensor:
    """1 where a chunk starts and 0 elsewhere, but -1 at a sentence's first word, which always starts one."""
    spans = (*pair.spans1, *pair.spans2)
    return torch.tensor([float(i == span.start) if i else -1.0 for span in spans for i in span])
