"""What WordNet and PPDB say of a batch of words, fetched at once and then answered from memory."""

from collections import defaultdict
from collections.abc import Iterable

from knowledge.edges import Synset, normalise
from knowledge.graph import Graph
from knowledge.sources import PPDB, WORDNET

_ROOT = "root"


class Lexicon:
    """Words may be written in any case, and answers are normalised terms. Inflected words need their lemma.

    A word that was not given at the start, or a source that is not imported, gives empty answers.
    """

    def __init__(self, graph: Graph | None, words: Iterable[str]) -> None:
        self._senses: dict[str, list[str]] = {}
        self._synsets: dict[str, Synset] = {}
        self._related: dict[tuple[str, str], set[str]] = defaultdict(set)
        self._scores: dict[tuple[str, str], float] = {}
        self._ancestors: dict[str, dict[str, int]] = {}
        if graph is not None:
            terms = {normalise(word) for word in words}
            sources = graph.sources()
            if WORDNET in sources:
                self._fetch_wordnet(graph, terms)
            if PPDB in sources:
                self._fetch_ppdb(graph, terms)

    def synsets(self, word: str) -> list[Synset]:
        """The word's meanings, the commonest first."""
        return [self._synsets[synset] for synset in self._senses.get(normalise(word), ())]

    def synonyms(self, word: str) -> frozenset[str]:
        """The other lemmas of the word's synsets."""
        return self._terms(word, "Synonym")

    def similar_tos(self, word: str) -> frozenset[str]:
        return self._terms(word, "SimilarTo")

    def antonyms(self, word: str) -> frozenset[str]:
        return self._terms(word, "Antonym")

    def hypernyms(self, word: str) -> frozenset[str]:
        """The lemmas one step more general."""
        return self._terms(word, "IsA")

    def hyponyms(self, word: str) -> frozenset[str]:
        """The lemmas one step more specific."""
        return self._terms(word, "HasKind")

    def path_similarity(self, first: str, second: str) -> float:
        """1 / (1 + the shortest path by a shared hypernym) over all meanings of both words; 0 without a path."""
        ancestors1, ancestors2 = self._ancestors_of(normalise(first)), self._ancestors_of(normalise(second))
        shared = ancestors1.keys() & ancestors2.keys()
        return 1 / (1 + min(ancestors1[synset] + ancestors2[synset] for synset in shared)) if shared else 0.0

    def ppdb_score(self, first: str, second: str) -> float:
        """The highest PPDB 2.0 score of the two as paraphrases, in either order; 0 if they are not listed."""
        return self._scores.get((normalise(first), normalise(second)), 0.0)

    def _terms(self, word: str, relation: str) -> frozenset[str]:
        return frozenset(self._related.get((normalise(word), relation), ()))

    def _ancestors_of(self, term: str) -> dict[str, int]:
        """The steps from the term's synsets up to each of their hypernyms."""
        if term not in self._ancestors:
            steps: dict[str, int] = {}
            level, distance = set(self._senses.get(term, ())), 0
            while level:
                steps.update(dict.fromkeys(level, distance))
                level = {parent for synset in level for parent in self._parents(synset)} - steps.keys()
                distance += 1
            self._ancestors[term] = steps
        return self._ancestors[term]

    def _parents(self, synset: str) -> tuple[str, ...]:
        if synset == _ROOT:
            return ()
        # Nouns all descend from "entity". Verbs form many trees, which are joined under one root.
        return self._synsets[synset].hypernyms or ((_ROOT,) if synset.endswith("v") else ())

    def _fetch_wordnet(self, graph: Graph, terms: set[str]) -> None:
        for edge in graph.neighbours(terms, source=WORDNET):
            self._related[edge.start, edge.relation].add(edge.end)
            self._related[edge.end, "HasKind" if edge.relation == "IsA" else edge.relation].add(edge.start)
        self._related = {key: others for key, others in self._related.items() if key[0] in terms}
        self._senses = graph.store.senses(terms)
        level = {synset for synsets in self._senses.values() for synset in synsets}
        while level:
            found = graph.store.synsets(level)
            self._synsets.update(found)
            level = {parent for synset in found.values() for parent in synset.hypernyms} - self._synsets.keys()

    def _fetch_ppdb(self, graph: Graph, terms: set[str]) -> None:
        for edge in graph.neighbours(terms, source=PPDB):
            if edge.start in terms and edge.end in terms:
                score = max(edge.weight, self._scores.get((edge.start, edge.end), 0.0))
                self._scores[edge.start, edge.end] = self._scores[edge.end, edge.start] = score
