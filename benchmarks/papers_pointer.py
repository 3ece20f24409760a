"""The experiments of Maji et al.: M1 to M4, the ρ and d grid, and training on one domain to test on the other."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from statistics import mean, stdev

import numpy as np
import torch
from platformdirs import user_cache_path

from aligner.device import device
from aligner.encoder.hub import Pretrained
from aligner.lexical import Matrix
from aligner.options import Options
from aligner.pointer.features import BERT, BertVectors, ChunkVectors, Example, StaticVectors, encode
from aligner.pointer.network import CONFIGURATIONS, DIMENSIONS, RHOS, Configuration, PointerNetwork
from aligner.pointer.training import ali, split, teach
from benchmarks.quality_data import TEST_SETS, official
from ists.pairs import Pair
from knowledge.graph import Graph


class CachedBert:
    """BERT is frozen, so a data set's chunk vectors are computed once and kept in the cache folder."""

    def __init__(self) -> None:
        self._pretrained = Pretrained.named(BERT)
        self._bert = BertVectors(self._pretrained)
        self.width = self._bert.width

    def __call__(self, pairs: Sequence[Pair]) -> list[tuple[Matrix, Matrix]]:
        texts = [(pair.tokens1, pair.tokens2, pair.chunks1, pair.chunks2) for pair in pairs]
        key = hashlib.sha256(repr((self._pretrained.sha256, texts)).encode()).hexdigest()[:16]
        path = user_cache_path("ligature", ensure_exists=True) / f"chunk-vectors-{key}.npy"
        if not path.exists():
            np.save(draft := path.with_suffix(".draft.npy"), np.concatenate(sum(self._bert(pairs), ())))
            draft.replace(path)
        sizes = [len(spans) for pair in pairs for spans in (pair.spans1, pair.spans2)]
        sentences = np.split(np.load(path), np.cumsum(sizes)[:-1])
        return list(zip(sentences[::2], sentences[1::2], strict=True))


def run_experiments(
    graph: Graph, domains: Sequence[str], models: Sequence[str], *, seeds: int, limit: int | None, epochs: int | None
) -> float:
    """Print the tables, and return the last model's mean test Ali. Every choice is made on held-out train pairs."""
    encoders: dict[bool, ChunkVectors] = {False: StaticVectors(), True: CachedBert()}

    @cache
    def examples(name: str, bert: bool, test: bool) -> list[Example]:
        return encode(official(name, test=test)[:limit], encoders[bert], graph)

    in_domain = defaultdict(list)
    for name, model in product(domains, models):
        base = CONFIGURATIONS[model]
        train = examples(name, base.bert, False)
        first = _best_of_grid(f"{name} {model}", base, train, epochs)
        best = first.configuration
        networks = [first, *(_trained(best, train, seed, epochs)[0] for seed in range(1, seeds))]
        for tested in TEST_SETS if base.rho else (name,):
            scores = [ali(network, examples(tested, base.bert, True)) for network in networks]
            spread = f" ± {stdev(scores):.4f}" if seeds > 1 else ""
            title = f"{model} (ρ={best.rho}, d={best.dimension}) trained on {name}, tested on {tested}"
            print(f"{title}: Ali {mean(scores):.4f}{spread}", flush=True)
            if tested == name:
                in_domain[model].append(mean(scores))
    return mean(in_domain[models[-1]])


def _best_of_grid(title: str, base: Configuration, examples: Sequence[Example], epochs: int | None) -> PointerNetwork:
    """The widest d costs more than the others together, so it is tried at the best ρ alone."""
    tried: dict[Configuration, tuple[PointerNetwork, float]] = {}

    def best_after(settings: Iterable[Configuration]) -> Configuration:
        for setting in settings:
            tried[setting] = _trained(setting, examples, 0, epochs)
            print(f"  {title} ρ={setting.rho} d={setting.dimension}: held-out Ali {tried[setting][1]:.4f}", flush=True)
        return max(tried, key=lambda setting: tried[setting][1])

    rhos = [rho for rho in RHOS if bool(rho) == bool(base.rho)]
    best = best_after(replace(base, rho=rho, dimension=d) for rho, d in product(rhos, DIMENSIONS[:-1]))
    if base.bert:
        best = best_after([replace(best, dimension=DIMENSIONS[-1])])
    return tried[best][0]


def _trained(
    configuration: Configuration, examples: Sequence[Example], seed: int, epochs: int | None
) -> tuple[PointerNetwork, float]:
    torch.manual_seed(seed)
    network = PointerNetwork(examples[0].x.shape[1], configuration).to(device())
    taught, held_out = split(examples, seed)
    return network, teach(network, taught, held_out or taught, Options(seed=seed, epochs=epochs))
