"""Learn a scheme's labels from gold, and put gold in SemEval's terms for a network that knows no others."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import torch
from torch import Tensor

from aligner.base import SchemeAligner
from aligner.batches import runs
from aligner.labelling.features import link_features
from aligner.labelling.head import STEPS, LabelHead, fitted
from aligner.labelling.suggesting import left_over, offsets_for, weighed
from aligner.options import Options, Progress
from ists.link_rules import fault
from ists.links import Link, nearest_allowed_score
from ists.pairs import Pair
from ists.scheme import NOALI, SEMEVAL_TYPES, Scheme
from ists.suggestions import SuggestedLink

_TOKENS_AT_ONCE = 2048
#: Each label is learnt from at most this many links, which bounds the memory.
_MOST_OF_A_LABEL = 2000

#: A pair, its word vectors, and the SemEval types that the model gives those of its links that have two sides.
Seen = tuple[Pair, Tensor, Sequence[SuggestedLink]]


def learnt_head(aligner: SchemeAligner, pairs: Sequence[Pair], options: Options) -> LabelHead | None:
    """None where the gold has no label but the default. The pairs have their chunks."""
    if not has_own_labels(pairs, options.scheme):
        return None
    return head_from(_seen(aligner, pairs, options, "Learning the labels"), options.scheme)


def has_own_labels(pairs: Sequence[Pair], scheme: Scheme) -> bool:
    return any(link.type not in (scheme.default, NOALI) for pair in pairs for link in pair.links or ())


def head_from(seen: Iterable[Seen], scheme: Scheme, steps: int = STEPS) -> LabelHead | None:
    features: list[Tensor] = []
    asked: list[SuggestedLink] = []
    labels: list[str] = []
    scores: list[float | None] = []
    counts = dict.fromkeys((*scheme.offered, NOALI), 0)
    for pair, words, typed in seen:
        given = [link for link in pair.links or () if link.counts_in(scheme)]
        lessons = [*zip((link for link in given if link.aligned), typed, strict=True)]
        lessons += [(link, SuggestedLink(replace(link, type=""), 1)) for link in given if not link.aligned]
        lessons += [(replace(each.link, type=NOALI), each) for each in left_over(pair, given, scheme)]
        kept = []
        for link, said in lessons:
            if (link.type == NOALI and not link.aligned) or not fault(link, scheme):
                counts[link.type] += 1
                kept += [(link, said)] * (counts[link.type] <= _MOST_OF_A_LABEL)
        if kept:
            features.append(link_features(pair, [link for link, _ in kept], words))
            asked += [said for _, said in kept]
            labels += [link.type for link, _ in kept]
            scores += [link.score for link, _ in kept]
    if not labels:
        return None
    # A label that was cut short is made to look as common as it was, once the head has been fitted.
    head = fitted(torch.cat(features), offsets_for(asked, scheme), labels, scores, scheme, steps)
    shares = torch.tensor([max(1, counts[name] / _MOST_OF_A_LABEL) for name in head.names])
    head.biases[: len(shares)] += shares.log()
    return head


def in_semeval_terms(aligner: SchemeAligner, pairs: Sequence[Pair], options: Options) -> list[Pair]:
    """Each link gets the type that the model finds likeliest among those that its label starts from, or among all."""
    return [
        replace(
            pair,
            links=tuple(_as_type(link, said, options.scheme) for link, said in zip(_aligned(pair), typed, strict=True)),
        )
        for pair, _, typed in _seen(aligner, pairs, options, "Reading the labels")
    ]


def _as_type(link: Link, said: SuggestedLink, scheme: Scheme) -> Link:
    allowed = scheme.semeval_types_of(link.type) or SEMEVAL_TYPES
    name, score = next(((each.type, each.score) for each in weighed(said) if each.type in allowed), (allowed[0], 4))
    return Link(link.source, link.target, name, nearest_allowed_score(name, link.score or score), link.modifiers)


def _aligned(pair: Pair) -> list[Link]:
    return [link for link in pair.links or () if link.aligned]


def _seen(aligner: SchemeAligner, pairs: Sequence[Pair], options: Options, stage: str) -> Iterator[Seen]:
    """The model is told where the links are, and never what their labels are."""
    done = 0
    for some in runs(pairs, lambda pair: len(pair.tokens1 + pair.tokens2), _TOKENS_AT_ONCE):
        bare = [pair.without_links() for pair in some]
        sides = [[Link(link.source, link.target, "") for link in _aligned(pair)] for pair in some]
        with torch.no_grad():
            words = aligner.words(bare)
            typed = aligner.typed(bare, sides, words, options.graph)
        yield from zip(some, words, typed, strict=True)
        done += len(some)
        options.progress(Progress(stage, done, len(pairs)))
