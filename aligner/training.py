"""From gold pairs to a complete model folder."""

import shutil
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from aligner.base import SchemeAligner, check_lengths, sureness
from aligner.calibration import Confidence
from aligner.catalog import (
    CHUNKER,
    LABELLER,
    METHODS,
    MULTILINGUAL,
    check_serves,
    model_folder,
    part_folder,
    read_config,
)
from aligner.chunker import train_chunker
from aligner.errors import ModelError, PairTooLong
from aligner.folders import new_folder, record_scheme
from aligner.labelling.head import LABELS
from aligner.labelling.training import in_semeval_terms, learnt_head
from aligner.loading import load_aligner
from aligner.options import DERIVED, Options, Progress
from ists.chunks import derive
from ists.links import Link, meanings
from ists.pairs import Pair
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL, is_semeval

if TYPE_CHECKING:
    from knowledge.graph import Graph

__all__ = ["Progress", "train"]

_LEAST_HELD_OUT, _MOST_HELD_OUT = 20, 500


def train(
    pairs: Iterable[Pair],
    folder: Path,
    *,
    method: str = "default",
    scheme: Scheme = SEMEVAL,
    graph: "Graph | None" = None,
    start_from: Path | None = None,
    encoder: str | None = None,
    epochs: int | None = None,
    teachers: int = 0,
    seed: int = 0,
    held_out: Iterable[Pair] | None = None,
    trained_on: Mapping[str, Any] | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> None:
    """Write a model, with all the models that it depends on, to `folder`, which appears only once it is complete.

    `start_from` continues from another model of the same method. `teachers` default models are trained first,
    and the one that is kept learns from them too. An exception from `progress` aborts.

    A lab's few pairs cannot teach languages, or links and labels at once. So a multilingual model, and one for another
    scheme than SemEval's, continue from the shipped one unless they are told otherwise.

    The model's confidence is fitted to `held_out`, gold that neither it nor `start_from` has learnt from. Without
    that, a default model sets some of `pairs` aside, as the other methods do in their own training.
    """
    if start_from is None and (method == MULTILINGUAL or not (is_semeval(scheme) or encoder or teachers)):
        start_from = model_folder(method)
    _check_request(method, start_from, encoder, epochs, teachers)
    check_serves(method, scheme)
    pairs = [pair if scheme.chunked else pair.by_word() for pair in pairs]
    _check_pairs(pairs, scheme)
    record = {"pairs": len(pairs), **(trained_on or {})}
    options = Options(graph, start_from, encoder, epochs, seed, record, progress or (lambda _: None), teachers, scheme)
    if held_out is None:
        pairs, held_out = split(pairs) if method in ("default", MULTILINGUAL) else (pairs, [])
    held_out = [pair if scheme.chunked else pair.by_word() for pair in held_out if pair.links is not None]
    with new_folder(Path(folder)) as draft:
        taught = chunked = [_with_chunks(pair) for pair in pairs]
        if method != MULTILINGUAL and not is_semeval(scheme):
            taught = in_semeval_terms(_scheme_aligner(start_from or model_folder(method)), chunked, options)
        torch.manual_seed(seed)
        import_module(f"aligner.{method}.training").train(taught, draft, options)
        record_scheme(draft, scheme)
        if method == "pointer":
            shutil.copytree(part_folder(start_from and model_folder(start_from), LABELLER), draft / LABELLER)
        torch.manual_seed(seed)
        if method != MULTILINGUAL and not read_config(draft).get("shape", {}).get("chunks"):
            train_chunker([pair for pair in pairs if pair.chunked], draft / CHUNKER, options)
        own_labels = method == MULTILINGUAL or not is_semeval(scheme)
        if own_labels and (head := learnt_head(_scheme_aligner(draft), chunked, options)):
            head.save(draft, LABELS)
        before = Confidence.load(model_folder(start_from)) if start_from else Confidence()
        calibrated(draft, before, held_out, options).save(draft)


def _scheme_aligner(folder: Path) -> SchemeAligner:
    aligner = load_aligner(folder)
    assert isinstance(aligner, SchemeAligner)
    return aligner


def split(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """The pairs to learn from and, unless they would be too few, an eighth to hold out.

    A pair's text decides, so what one version holds out the next does too.
    """
    texts = ["\n".join(sorted(" ".join(side).lower() for side in (pair.tokens1, pair.tokens2))) for pair in pairs]
    held = {text for text in texts if zlib.crc32(text.encode(errors="replace")) % 8 == 0}
    is_held = [len(held) >= _LEAST_HELD_OUT and text in held for text in texts]
    return [*compress(pairs, (not each for each in is_held))], [*compress(pairs, is_held)]


def calibrated(folder: Path, before: Confidence, held_out: Sequence[Pair], options: Options) -> Confidence:
    """The lines that fit the folder's model on these gold pairs. With few pairs they stay near those `before`."""
    if not held_out:
        return before
    aligner, scheme = load_aligner(folder), options.scheme
    links: list[tuple[float, bool]] = []
    whole: list[tuple[float, bool]] = []
    chunks: list[tuple[float, bool]] = []
    for done, gold in enumerate(held_out[:_MOST_HELD_OUT], 1):
        raw = replace(gold, chunks1=None, chunks2=None, links=None)
        try:
            check_lengths([gold])
            asked = [_with_chunks(gold).without_links(), *([raw] if gold.chunked and scheme.chunked else [])]
            (_, said), *from_raw = aligner.propose(asked, options.graph, scheme)
        except PairTooLong:
            continue
        right = meanings((link for link in gold.links or () if link.counts_in(scheme)), scheme)
        links += [(each.confidence, each.link.meaning in right) for each in said.links]
        whole.append((said.confidence, meanings((each.link for each in said.links), scheme) == right))
        for guess, guessed in from_raw:
            chunks += [(sureness(each.link, guess), _is_cut_right(each.link, gold)) for each in guessed.links]
        options.progress(Progress("Calibrating", done, min(len(held_out), _MOST_HELD_OUT)))
    return Confidence(before.link.fitted(links), before.pair.fitted(whole), before.chunks.fitted(chunks))


def _is_cut_right(link: Link, gold: Pair) -> bool:
    """Whether each side of a link is made of whole gold chunks."""
    sides = zip(link.sides, (gold.spans1, gold.spans2), strict=True)
    return all(side.issuperset(span) or side.isdisjoint(span) for side, spans in sides for span in spans)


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


def _check_pairs(pairs: list[Pair], scheme: Scheme) -> None:
    check_lengths(pairs)
    for number, pair in enumerate(pairs, 1):
        if pair.links is None:
            raise ModelError(
                f"Pair {pair.id or number} has no gold links. Training needs .wa, Pharaoh or exported files."
            )
    if not any(link.counts_in(scheme) for pair in pairs for link in pair.links or ()):
        raise ModelError("There is nothing to learn from: no pair has a link between its sentences.")


def _with_chunks(pair: Pair) -> Pair:
    """The pair with the boundaries that its links give away, where it has no true ones."""
    links = pair.links or ()
    return replace(
        pair,
        chunks1=pair.chunks1 or derive((link.source for link in links), len(pair.tokens1)),
        chunks2=pair.chunks2 or derive((link.target for link in links), len(pair.tokens2)),
        metadata={} if pair.chunked else {DERIVED: True},
    )
