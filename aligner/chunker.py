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
from scipy.special import expit
from torch import Tensor, nn

from aligner.catalog import CHUNKER, model_folder, part_folder, read_config
from aligner.device import device
from aligner.encoder.adapted import DEFAULT_ENCODER, Encoder, Pieces
from aligner.encoder.hub import Pretrained
from aligner.folders import load_weights, save_weights, write_config
from aligner.lexical import Matrix
from aligner.loop import Schedule, fit
from aligner.options import Options
from aligner.rules.glossary import own_terms
from ists.chunks import Chunks
from ists.pairs import Pair
from knowledge.graph import Graph
from knowledge.terms import outermost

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

    @classmethod
    def of(cls, pair: Pair, logits: Sequence[float], graph: Graph | None) -> Self:
        """Cut each sentence that has no chunks yet by its words' `logits`, but never inside a project's own term."""
        middle = len(pair.tokens1)
        chunks1, certainty1 = _boundaries(pair.tokens1, pair.chunks1, logits[:middle], graph)
        chunks2, certainty2 = _boundaries(pair.tokens2, pair.chunks2, logits[middle:], graph)
        return cls(replace(pair, chunks1=chunks1, chunks2=chunks2), certainty1, certainty2)


class Tagger(nn.Sequential):
    def __init__(self, word_width: int, width: int) -> None:
        super().__init__(nn.Dropout(0.1), nn.Linear(2 * word_width, width), nn.GELU(), nn.Linear(width, 1))

    def logits(self, words: Sequence[Tensor]) -> list[Tensor]:
        """For each pair, each word's logit of starting a chunk, from its own vector and that of the word before."""
        before = torch.cat([nn.functional.pad(each, (0, 0, 1, -1)) for each in words])
        logits = self(torch.cat([before, torch.cat(list(words))], dim=1))
        return list(logits[:, 0].split([len(each) for each in words]))

    def losses(self, words: Sequence[Tensor], tags: Sequence[Matrix]) -> Tensor:
        """The loss at each word that has a tag. Tags are as `tags_of` gives them, or probabilities."""
        logits, gold = torch.cat(self.logits(words)), torch.from_numpy(np.concatenate(tags)).to(device())
        return nn.functional.binary_cross_entropy_with_logits(logits[gold >= 0], gold[gold >= 0], reduction="none")


class Chunker(nn.Module):
    def __init__(self, pretrained: Pretrained, rank: int = RANK) -> None:
        super().__init__()
        self.pretrained, self.rank = pretrained, rank
        self.encoder = Encoder(pretrained, rank)
        self.head = Tagger(self.encoder.width, 64)
        self.to(device())

    @classmethod
    def load(cls, folder: Path, *, trainable: bool = False) -> Self:
        config = read_config(folder)
        chunker = cls(Pretrained(**config["encoder"]), config["rank"])
        load_weights(chunker, folder)
        if not trainable:
            chunker.encoder.freeze()
        return chunker.eval()

    @torch.inference_mode()
    def chunk(self, pairs: Sequence[Pair], graph: Graph | None = None) -> list[Chunked]:
        """Chunk each sentence that has no chunks yet."""
        logits = self.head.logits(self.encoder.read([self.pieces(pair) for pair in pairs]))
        return [Chunked.of(pair, each.tolist(), graph) for pair, each in zip(pairs, logits, strict=True)]

    def loss(self, pairs: Sequence[Pair]) -> Tensor:
        losses = self.head.losses(self.encoder([self.pieces(pair) for pair in pairs]), [*map(tags_of, pairs)])
        return losses.sum() / max(1, len(losses))

    def pieces(self, pair: Pair) -> Pieces:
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
        size=lambda pair: len(chunker.pieces(pair)),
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


def tags_of(pair: Pair) -> Matrix:
    """1 where a chunk starts and 0 elsewhere, but -1 at a sentence's first word, which always starts one."""
    spans = (*pair.spans1, *pair.spans2)
    return np.array([i == span.start if i else -1 for span in spans for i in span], dtype=np.float32)


def _boundaries(
    tokens: Sequence[str], given: Chunks | None, logits: Sequence[float], graph: Graph | None
) -> tuple[Chunks, Sequence[float]]:
    if given is not None:
        return given, [1.0] * len(logits)
    scores = np.array([np.inf, *logits[1:]])
    for term in outermost(own_terms(tokens, graph)):
        scores[term.tokens[1:]] = -np.inf
    return tuple(np.flatnonzero(scores > 0).tolist()), expit(np.abs(scores) / TEMPERATURE).tolist()
