"""The labels that a link can be given, and what the metric pays for one when another is right."""

import numpy as np

from aligner.lexical import Matrix
from ists.links import LINK_TYPES, SCORES, Link, nearest_allowed_score
from ists.suggestions import Alternative

RUNNERS_UP = 2

#: Every (type, score) allowed in new work. Distributions over labels are in this order.
LABELS = tuple((link_type, score) for link_type in LINK_TYPES for score in SCORES[link_type])
#: (labels, types): 1 at each label's type.
TYPE_OF = np.array([[link_type == other for other in LINK_TYPES] for link_type, _ in LABELS], dtype=np.float32)
#: (labels, labels): the Type+Score credit.
CREDIT = np.array([[(t == u) * (1 - abs(s - r) / 5) for u, r in LABELS] for t, s in LABELS], dtype=np.float32)
#: Where each label goes when the sentences change places.
MIRRORED = [LABELS.index((Link((), (), link_type).swapped().type, score)) for link_type, score in LABELS]


def label_of(link: Link) -> int | None:
    """The nearest label to a gold link's. A link that joins two sides under NOALI or ALIC has none."""
    score = nearest_allowed_score(link.type, link.score)
    return None if score is None else LABELS.index((link.type, score))


def runners_up(labels: Matrix, chosen_type: str) -> tuple[Alternative, ...]:
    """The likeliest other types under a distribution over LABELS, each with its likeliest score."""
    by_type = labels[:, None] * TYPE_OF + 1e-12 * TYPE_OF
    likeliest = zip(by_type.argmax(axis=0).tolist(), by_type.sum(axis=0).tolist(), strict=True)
    others = (Alternative(*LABELS[int(best)], round(total, 3)) for best, total in likeliest)
    ranked = sorted((other for other in others if other.type != chosen_type), key=lambda other: -other.probability)
    return tuple(ranked[:RUNNERS_UP])
