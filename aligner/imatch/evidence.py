"""Why iMATCH linked two phrases, in words for annotators."""

from collections.abc import Iterator, Sequence
from itertools import islice, product

from aligner.imatch.features import Comparison
from ists.suggestions import Evidence
from knowledge.edges import RELATIONS
from knowledge.sources import PPDB, SOURCES, WORDNET

_MAX_EVIDENCE = 3
_CLOSE_VECTORS = 0.6
#: The feature, wording and source of each relation between two words, the most telling first.
_REASONS = {
    "antonym": ("F3", f"{{0}} {RELATIONS['Antonym'].phrase} {{1}}", WORDNET),
    "synonym": ("F2", f"{{0}} {RELATIONS['Synonym'].phrase} {{1}}", WORDNET),
    "hyponym": ("F4", f"{{0}} {RELATIONS['IsA'].phrase} {{1}}", WORDNET),
    "hypernym": ("F4", f"{{1}} {RELATIONS['IsA'].phrase} {{0}}", WORDNET),
    "related": ("F2", f"{{0}} {RELATIONS['SimilarTo'].phrase} {{1}}", WORDNET),
    "ppdb": ("F9", "{0} is a paraphrase of {1}", PPDB),
}


def explain(comparison: Comparison, source: Sequence[int], target: Sequence[int]) -> tuple[Evidence, ...]:
    """The reasons for a link between these tokens."""
    return tuple(islice(dict.fromkeys(_reasons(comparison, source, target)), _MAX_EVIDENCE))


def _reasons(comparison: Comparison, source: Sequence[int], target: Sequence[int]) -> Iterator[Evidence]:
    first, second = comparison.first, comparison.second
    shared = {first.terms[i] for i in source} & {second.terms[j] for j in target} - {""}
    if shared:
        words = {first.terms[i]: comparison.pair.tokens1[i] for i in source if first.terms[i] in shared}
        yield Evidence("F1", f"both have {', '.join(words.values())}")
    for i, j in product(source, target):
        one, two = first.terms[i], second.terms[j]
        if not one or not two or one in shared or two in shared:
            continue
        written = comparison.pair.tokens1[i], comparison.pair.tokens2[j]
        if relation := next((name for name in _REASONS if comparison.relations[name][i, j] > 0), None):
            feature, wording, resource = _REASONS[relation]
            yield Evidence(feature, wording.format(*written), SOURCES[resource].name)
        elif first.vectors[i] @ second.vectors[j] >= _CLOSE_VECTORS:
            yield Evidence("F10", "{} is used much like {}".format(*written))
