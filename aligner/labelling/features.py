"""A link as a label head reads it: the encoder's vectors of its two sides, and how they are spelt."""

import math
from collections.abc import Sequence

import torch
from rapidfuzz.distance import Indel, Levenshtein, Prefix
from torch import Tensor
from torch.nn.functional import layer_norm, normalize

from aligner.lexical import membership
from ists.links import Link
from ists.pairs import Pair

#: So many features come before the vectors.
PLAIN = 29


def link_features(pair: Pair, links: Sequence[Link], words: Tensor) -> Tensor:
    """(links, PLAIN + 3 × width), from the vectors (words of both sentences, width). A missing side's vector is 0."""
    middle, words = len(pair.tokens1), layer_norm(words.float().cpu(), words.shape[1:])
    members1 = torch.from_numpy(membership([link.source for link in links], middle))
    members2 = torch.from_numpy(membership([link.target for link in links], len(pair.tokens2)))
    means1, means2 = (members / members.sum(1, keepdim=True).clamp(min=1) for members in (members1, members2))
    one, two = means1 @ words[:middle], means2 @ words[middle:]
    # How well each side's words are matched anywhere in the other sentence, which tells a move from news.
    cosines = normalize(words[:middle], dim=1) @ normalize(words[middle:], dim=1).T
    alike = [(normalize(one) * normalize(two)).sum(1), means1 @ cosines.amax(1), means2 @ cosines.amax(0)]
    spelling = torch.tensor([_spelling(pair, link) for link in links], dtype=torch.float32)
    return torch.cat([spelling, torch.stack(alike, dim=1), one + two, one - two, (one - two).abs()], dim=1)


def _spelling(pair: Pair, link: Link) -> list[float]:
    one, two = " ".join(pair.tokens1[i] for i in link.source), " ".join(pair.tokens2[j] for j in link.target)
    letters1, letters2 = ("".join(filter(str.isalnum, text.casefold())) for text in (one, two))
    return [
        *_side(one, link.source, len(pair.tokens1)),
        *_side(two, link.target, len(pair.tokens2)),
        link.aligned,
        one.casefold() == two.casefold(),
        link.aligned and letters1 == letters2,
        link.aligned and Levenshtein.distance(one, two) <= 2,
        Indel.normalized_similarity(one, two),
        Prefix.normalized_similarity(one.casefold(), two.casefold()),
    ]


def _side(text: str, tokens: Sequence[int], length: int) -> list[float]:
    if not tokens:
        return [0] * 10
    return [
        1,
        len(tokens) == 1,
        math.log1p(len(tokens)),
        math.log1p(len(text)) / 2,
        not any(map(str.isalnum, text)),
        any(map(str.isdigit, text)),
        sum(map(str.isupper, text)) / len(text),
        sum(not letter.isalnum() and letter != " " for letter in text) / len(text),
        min(tokens) == 0,
        max(tokens) >= length - 2,
    ]
