"""One-vs-rest random forests for a link's type and score (Tekumalla and Sharmistha, sections 2.2 and 2.3)."""

import zipfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import skops.io
from sklearn.ensemble import RandomForestClassifier

from aligner.errors import ModelError
from aligner.folders import check_known
from aligner.imatch.candidates import INPUTS
from aligner.labels import LABELS, TYPE_OF
from aligner.lexical import Matrix

#: These three keep the forests to a few megabytes.
_TREES, _LEAVES, _NGRAMS = 40, 96, 250
#: Forests are numbered through the types, then the scores.
_CLASSES = (*dict.fromkeys(link_type for link_type, _ in LABELS), *range(1, 6))
_TYPE, _SCORE = ([_CLASSES.index(label[part]) for label in LABELS] for part in (0, 1))


class Described(NamedTuple):
    """A link as the forests see it: its candidate's inputs, and its unigrams and bigrams."""

    inputs: Matrix
    ngrams: set[str]


@dataclass(frozen=True, slots=True)
class Forests:
    """A forest for each type and each score, or None for one that training never met.

    They read the `inputs` that there were when they were grown, and then the n-grams of `vocabulary`.
    """

    vocabulary: list[str]
    forests: list[RandomForestClassifier | None]
    inputs: Sequence[str] = INPUTS

    @classmethod
    def grown(
        cls, links: Sequence[Described], labels: Sequence[int], seed: int, progress: Callable[[int, int], None]
    ) -> Self:
        """`labels` are places in `LABELS`."""
        counts = Counter(ngram for link in links for ngram in sorted(link.ngrams))
        vocabulary = [ngram for ngram, count in counts.most_common(_NGRAMS) if count > 2]
        table = _table(links, INPUTS, vocabulary)
        forests: list[RandomForestClassifier | None] = []
        for number, name in enumerate(_CLASSES, 1):
            is_it = [name in LABELS[label] for label in labels]
            forest = RandomForestClassifier(
                _TREES, max_leaf_nodes=_LEAVES, min_samples_leaf=2, max_features=0.12, random_state=seed % 2**32
            )
            forests.append(forest.fit(table, is_it) if any(is_it) else None)
            progress(number, len(_CLASSES))
        return cls(vocabulary, forests)

    def probabilities(self, links: Sequence[Described]) -> Matrix:
        """(links, LABELS): each type's share of the votes, split among the scores that the type allows."""
        votes = np.full((len(links), len(_CLASSES)), 1e-3, dtype=np.float32)
        table = _table(links, self.inputs, self.vocabulary)
        for column, forest in zip(votes.T, self.forests, strict=True):
            if forest is not None and links:
                column += forest.predict_proba(table)[:, -1]
        types, scores = votes[:, _TYPE], votes[:, _SCORE]
        within_type = np.einsum("ij,jk->ik", scores, TYPE_OF @ TYPE_OF.T)
        joint = types * scores / within_type
        probabilities: Matrix = joint / joint.sum(axis=1, keepdims=True)
        return probabilities

    def save(self, path: Path) -> None:
        saved = {"vocabulary": self.vocabulary, "forests": self.forests, "inputs": list(self.inputs)}
        skops.io.dump(saved, path, compression=zipfile.ZIP_DEFLATED, compresslevel=9)

    @classmethod
    def load(cls, path: Path, inputs: Sequence[str] = INPUTS) -> Self:
        """`inputs` are for a file from release 0.1, which does not name its own."""
        try:
            loaded = cls(**{"inputs": inputs, **skops.io.load(path, trusted=["sklearn.tree._tree.Tree"])})
            loaded._check()
        except Exception as error:  # A damaged file fails in zipfile, json, numpy or skops, each in its own way.
            raise ModelError(f"{path} cannot be read: {error}") from error
        check_known(path, loaded.inputs, INPUTS)
        return loaded

    def _check(self) -> None:
        """scikit-learn follows a tree's indices unchecked, which is why skops does not trust trees by default."""
        width = len(self.inputs) + len(self.vocabulary)
        for tree in (member.tree_ for forest in self.forests if forest is not None for member in forest.estimators_):
            inner = np.flatnonzero(tree.children_left != -1)
            children, features = np.stack([tree.children_left, tree.children_right])[:, inner], tree.feature[inner]
            within = ((inner < children) & (children < tree.node_count) & (features >= 0) & (features < width)).all()
            if not (within and 0 < tree.node_count <= tree.capacity):
                raise ValueError("a tree points outside itself")


def _table(links: Sequence[Described], inputs: Sequence[str], vocabulary: Sequence[str]) -> Matrix:
    read = [INPUTS.index(name) for name in inputs]
    columns = {ngram: column for column, ngram in enumerate(vocabulary, len(read))}
    table = np.zeros((len(links), len(read) + len(vocabulary)), dtype=np.float32)
    for row, link in zip(table, links, strict=True):
        row[: len(read)] = link.inputs[read]
        row[[columns[ngram] for ngram in link.ngrams if ngram in columns]] = 1
    return table
