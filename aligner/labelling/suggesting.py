"""Give a suggestion's links the labels of a scheme. They come with a SemEval type, or with none."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from aligner.labelling.features import link_features
from aligner.labelling.head import SCORES, LabelHead, Offsets, classes_of
from aligner.labels import LABELS, RUNNERS_UP
from aligner.lexical import Matrix
from aligner.sinkhorn import IMPOSSIBLE
from ists.links import Link
from ists.pairs import Pair
from ists.scheme import NOALI, SEMEVAL_TYPES, UNLABELLED, Label, Scheme, Unit
from ists.scheme_files import SEMEVAL, is_semeval
from ists.suggestions import Alternative, SuggestedLink, Suggestion

#: What a label's chance starts from where the SemEval types give it none, so that gold can overrule them.
_LEAST_CHANCE = 0.02
#: The logit by which a score is favoured if it is the nearest to that of the SemEval type.
_SCORE_FAVOUR = 1.5


def relabelled(
    pair: Pair, said: Suggestion, scheme: Scheme, head: LabelHead | None, words: Tensor | None
) -> Suggestion:
    """`words` are the pair's vectors, which only a head needs."""
    if head is None or words is None:
        if is_semeval(scheme):
            return said
        links = [_from_type(each, scheme) for each in said.links]
    else:
        links = _learnt(
            pair, [*said.links, *left_over(pair, [each.link for each in said.links], scheme)], scheme, head, words
        )
    before, after = (math.prod(each.confidence for each in some) for some in (said.links, links))
    return replace(said, links=tuple(links), confidence=min(after, said.confidence * after / before) if before else 0)


def semeval_labels(pair: Pair, link: Link, head: LabelHead, words: Tensor) -> Matrix:
    """The probability of each of LABELS for one link, by a head for the task's own scheme."""
    labels, scores = _probabilities(pair, [SuggestedLink(link, 1)], SEMEVAL, head, words)
    places = [(classes_of(SEMEVAL).index(name), score - 1) for name, score in LABELS]
    return np.array([labels[0, label] * scores[0, label, score] for label, score in places], dtype=np.float32)


def left_over(pair: Pair, links: Sequence[Link], scheme: Scheme) -> list[SuggestedLink]:
    """Each chunk that is in no link and that some label could mark. Between runs, that is unchanged text."""
    if scheme.links == Unit.RUNS:
        return []
    taken1, taken2 = ({token for link in links for token in link.sides[side]} for side in (0, 1))
    free = [Link(tuple(span), (), UNLABELLED) for span in pair.spans1 if taken1.isdisjoint(span)]
    free += [Link((), tuple(span), UNLABELLED) for span in pair.spans2 if taken2.isdisjoint(span)]
    return [SuggestedLink(link, 1) for link in free if _fitting(link, scheme)]


def weighed(suggested: SuggestedLink) -> list[Alternative]:
    """The SemEval types that a model weighed for a link, its own choice first."""
    link, others = suggested.link, suggested.alternatives
    if link.type not in SEMEVAL_TYPES:
        return []
    return [Alternative(link.type, int(link.score or 0), 1 - sum(each.probability for each in others)), *others]


def offsets_for(links: Sequence[SuggestedLink], scheme: Scheme) -> Offsets:
    classes = classes_of(scheme)
    labels = np.full((len(links), len(classes)), IMPOSSIBLE, dtype=np.float32)
    allowed = [[score in label.scores for score in range(1, SCORES + 1)] for label in scheme.offered.values()]
    scores = np.tile(np.where([*allowed, [False] * SCORES], 0, IMPOSSIBLE).astype(np.float32), (len(links), 1, 1))
    for row, suggested in enumerate(links):
        started, fitting = _started(suggested, scheme), _fitting(suggested.link, scheme)
        rest = [label for label in fitting if not scheme.semeval_types_of(label.name)]
        spare = 1 - sum(each.probability for each in started.values())
        for label in fitting:
            start = started.get(label.name)
            chance = start.probability if start else spare / len(rest) if label in rest else 0
            labels[row, classes.index(label.name)] = math.log(max(chance, 0) + _LEAST_CHANCE)
            if start and start.score:
                scores[row, classes.index(label.name), start.score - 1] += _SCORE_FAVOUR
        if not suggested.link.aligned and scheme.links != Unit.RUNS:
            labels[row, classes.index(NOALI)] = 0
    return Offsets(torch.from_numpy(labels), torch.from_numpy(scores))


def _fitting(link: Link, scheme: Scheme) -> list[Label]:
    return [label for label in scheme.offered.values() if label.sides.admits(bool(link.source), bool(link.target))]


def _started(suggested: SuggestedLink, scheme: Scheme) -> dict[str, Alternative]:
    """The labels that start from the types that were weighed."""
    started: dict[str, Alternative] = {}
    for each in weighed(suggested):
        if label := scheme.starting_from(each.type):
            first = started.get(label.name, Alternative(label.name, label.nearest_score(each.score), 0))
            started[label.name] = replace(first, probability=first.probability + each.probability)
    return started


def _from_type(suggested: SuggestedLink, scheme: Scheme) -> SuggestedLink:
    """Where the likeliest thing is a type that no label starts from, the label is the default or is left to choose."""
    options = _started(suggested, scheme)
    spare = 1 - sum(each.probability for each in options.values())
    default = scheme.offered.get(scheme.default)
    if default and default.sides.admits(bool(suggested.link.source), bool(suggested.link.target)):
        first = options.get(default.name, Alternative(default.name, default.nearest_score(SCORES), 0))
        options[default.name], spare = replace(first, probability=first.probability + spare), 0
    ranked = sorted(options.values(), key=lambda each: -each.probability)
    if not ranked or ranked[0].probability < spare:
        ranked.insert(0, Alternative(UNLABELLED, None, 1))
    return _labelled(suggested, ranked, scheme)


def _learnt(
    pair: Pair, links: Sequence[SuggestedLink], scheme: Scheme, head: LabelHead, words: Tensor
) -> list[SuggestedLink]:
    if not links:
        return []
    labelled = []
    for suggested, labels, scores in zip(links, *_probabilities(pair, links, scheme, head, words), strict=True):
        if not labels.any():
            labelled += [_from_type(suggested, scheme)] * (suggested.link.aligned or scheme.links == Unit.RUNS)
        elif labels.argmax() < len(scheme.offered):
            options = [
                Alternative(name, int(scores[place].argmax()) + 1 if label.scores else None, float(labels[place]))
                for place, (name, label) in enumerate(scheme.offered.items())
            ]
            ranked = sorted(options, key=lambda each: -each.probability)
            score_right = float(scores[labels.argmax()].max()) if ranked[0].score else 1
            labelled.append(_labelled(suggested, ranked, scheme, score_right))
    return labelled


def _probabilities(
    pair: Pair, links: Sequence[SuggestedLink], scheme: Scheme, head: LabelHead, words: Tensor
) -> tuple[Matrix, Matrix]:
    """Of each class, and of each score given that. All are 0 for a link that no label which the head knows can fit."""
    said = head.logits(link_features(pair, [each.link for each in links], words), offsets_for(links, scheme), scheme)
    return (said.labels.softmax(1) * (said.labels > IMPOSSIBLE / 2)).numpy(), said.scores.softmax(2).numpy()


def _labelled(
    suggested: SuggestedLink, ranked: Sequence[Alternative], scheme: Scheme, score_right: float | None = None
) -> SuggestedLink:
    """With the first of `ranked`. Without `score_right`, a score is as sure as that of the type which it comes from."""
    best, old = ranked[0], suggested.link
    modifiers = tuple(name for name in old.modifiers if name in scheme.modifier_names)
    others = [replace(each, probability=round(each.probability, 3)) for each in ranked[1 : 1 + RUNNERS_UP]]
    confidence = suggested.sides * best.probability * (score_right or 1)
    return SuggestedLink(
        Link(old.source, old.target, best.type, best.score, modifiers),
        min(confidence, suggested.confidence) if best.score and score_right is None else confidence,
        tuple(each for each in others if each.probability),
        suggested.evidence,
        suggested.sides,
    )
