"""Pairs as the pointer network reads them, and its output as links."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from aligner.default.batches import stack
from aligner.ilp import Candidate, choose_links
from aligner.lexical import FEATURES, Matrix, chunk_features
from aligner.parsing import parse
from aligner.pointer.network import Batch, PointerNetwork
from aligner.pointer.vectors import ChunkVectors
from aligner.rules import R2, any_rule, apply_rules
from ists.pairs import Pair
from knowledge.graph import Graph

#: A cell is worth linking above this probability.
THRESHOLD = 0.4
_COMMON_CONTENT = FEATURES.index("common_content")


class Example(NamedTuple):
    """`rules` (n, m) is 1 where R1 or R2 holds, and `without_graph` is what an empty graph would leave of it."""

    pair: Pair
    x: Matrix
    y: Matrix
    rules: Matrix
    without_graph: Matrix

    def swapped(self) -> "Example":
        return Example(self.pair.swapped(), self.y, self.x, self.rules.T, self.without_graph.T)


def encode(pairs: Sequence[Pair], vectors: ChunkVectors, graph: Graph | None) -> list[Example]:
    examples = []
    for pair, (x, y), findings in zip(pairs, vectors(pairs), apply_rules(parse(pairs), graph), strict=True):
        # For R1, a content word is its own synonym, whether or not the graph says so.
        without_graph = np.maximum(findings[R2.name].matrix, chunk_features(pair)[:, :, _COMMON_CONTENT] > 0)
        examples.append(Example(pair, x, y, np.maximum(any_rule(findings), without_graph), without_graph))
    return examples


def batch(examples: Sequence[Example]) -> Batch:
    _, xs, ys, rules, _ = zip(*examples, strict=True)
    mask1, mask2 = (stack([np.ones(len(chunks)) for chunks in side]).bool() for side in (xs, ys))
    return Batch(stack(xs), stack(ys), stack(rules), mask1, mask2)


@torch.inference_mode()
def point(network: PointerNetwork, example: Example) -> list[Candidate]:
    """One pair's links, each weighted by its probability."""
    plan = network(batch([example]))[0].exp().cpu().numpy()
    return _one_to_one(plan) if network.configuration.bidirectional else _row_by_row(plan)


def _one_to_one(plan: Matrix) -> list[Candidate]:
    cells = np.argwhere(plan[:-1, :-1] > THRESHOLD).tolist()
    chosen = choose_links(Candidate((i,), (j,), float(plan[i, j]) - THRESHOLD) for i, j in cells)
    return [link._replace(weight=link.weight + THRESHOLD) for link in chosen]


def _row_by_row(plan: Matrix) -> list[Candidate]:
    """Each chunk of sentence 1 follows its own pointer, so several may reach one chunk."""
    sources = defaultdict(list)
    for i, j in enumerate(plan[:-1].argmax(axis=1).tolist()):
        if j < plan.shape[1] - 1:
            sources[j].append(i)
    return [Candidate(tuple(rows), (j,), float(plan[rows, j].prod())) for j, rows in sources.items()]
