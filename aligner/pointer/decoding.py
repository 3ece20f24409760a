"""From the pointer network's plan to links."""

from collections import defaultdict

import numpy as np
import torch

from aligner.ilp import Candidate, choose_links
from aligner.lexical import Matrix
from aligner.pointer.features import Example, batch
from aligner.pointer.network import PointerNetwork

#: A cell is worth linking above this probability.
THRESHOLD = 0.4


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
