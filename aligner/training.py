"""From gold pairs to a complete model folder."""

import shutil
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from aligner.base import check_lengths
from aligner.catalog import CHUNKER, LABELLER, METHODS, model_folder, part_folder, read_config
from aligner.chunker import train_chunker
from aligner.errors import ModelError
from aligner.folders import new_folder
from aligner.options import Options, Progress
from ists.chunks import derive
from ists.pairs import Pair

if TYPE_CHECKING:
    from knowledge.graph import Graph

__all__ = ["Progress", "train"]


def train(
    pairs: Iterable[Pair],
    folder: Path,
    *,
    method: str = "default",
    graph: "Graph | None" = None,
    start_from: Path | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    teachers: int = 0,
    seed: int = 0,
    trained_on: Mapping[str, Any] | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> None:
    """Write a model, with all the models that it depends on, to `folder`, which appears only once it is complete.

    `start_from` continues from another model of the same method. `teachers` default models are trained first,
    and the one that is kept learns from them too. An exception from `progress` aborts.
    """
    pairs = list(pairs)
    _check_request(method, start_from, encoder, epochs, teachers)
    _check_pairs(pairs)
    record = {"pairs": len(pairs), **(trained_on or {})}
    options = Options(graph, start_from, encoder, epochs, seed, record, progress or (lambda progress: None), teachers)
    with new_folder(Path(folder)) as draft:
        torch.manual_seed(seed)
        import_module(f"aligner.{method}.training").train([_with_chunks(pair) for pair in pairs], draft, options)
        if method == "pointer":
            shutil.copytree(part_folder(start_from and model_folder(start_from), LABELLER), draft / LABELLER)
        torch.manual_seed(seed)
        train_chunker([pair for pair in pairs if pair.chunked], draft / CHUNKER, options)


def _check_request(
    method: str, start_from: Path | None, encoder: str | None, epochs: int | None, teachers: int
) -> None:
    if method not in METHODS:
        raise ModelError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    if epochs is not None and epochs < 1:
        raise ModelError("Training needs at least one epoch.")
    if teachers < 0:
        raise ModelError("The number of teachers cannot be negative.")
    if teachers and (method != "default" or start_from is not None):
        raise ModelError("Only a new model of the method 'default' can have teachers.")
    if start_from is not None:
        if (other := read_config(model_folder(start_from))["method"]) != method:
            raise ModelError(f"{start_from} holds a model of kind {other!r}, so {method!r} cannot continue from it.")
        if encoder is not None:
            raise ModelError("A model that continues from another keeps that model's encoder.")


def _check_pairs(pairs: list[Pair]) -> None:
    check_lengths(pairs)
    for number, pair in enumerate(pairs, 1):
        if pair.links is None:
            raise ModelError(f"Pair {pair.id or number} has no gold links. Training needs .wa files.")
    if not any(link.aligned for pair in pairs for link in pair.links or ()):
        raise ModelError("There is nothing to learn from: no pair has a link between its sentences.")


def _with_chunks(pair: Pair) -> Pair:
    """The pair with the boundaries that its links give away, where it has no true ones."""
    links = pair.links or ()
    return replace(
        pair,
        chunks1=pair.chunks1 or derive((link.source for link in links), len(pair.tokens1)),
        chunks2=pair.chunks2 or derive((link.target for link in links), len(pair.tokens2)),
    )
