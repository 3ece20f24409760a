import pytest

from knowledge.graph import Graph
from knowledge.importing import import_source
from knowledge.lexicon import Lexicon
from tests.knowledge.samples import edge, fill, wordnet_folder

WORDS = ["Dog", "cat", "puppy", "hot", "run", "chase", "unheard"]


@pytest.fixture
def wordnet(store, tmp_path):
    import_source(store, wordnet_folder(tmp_path / "dict"), source="wordnet")
    return store


def test_wordnet_answers_for_a_batch_of_words(wordnet):
    lexicon = Lexicon(Graph(wordnet), WORDS)
    assert [synset.id for synset in lexicon.synsets("dog")] == ["2-n", "2-v"]
    assert lexicon.synonyms("DOG") == {"domestic dog", "chase"}
    assert (lexicon.hypernyms("dog"), lexicon.hyponyms("dog")) == ({"animal", "beast"}, {"puppy"})
    assert (lexicon.antonyms("hot"), lexicon.similar_tos("hot")) == ({"cold"}, {"scorching"})
    paths = {"dog": 1, "puppy": 1 / 2, "cat": 1 / 3, "chase": 1, "run": 1 / 3, "hot": 0, "unheard": 0}
    assert {word: lexicon.path_similarity("dog", word) for word in paths} == paths
    assert lexicon.path_similarity("cat", "puppy") == 1 / 4
    assert Lexicon(Graph(wordnet, muted=[edge("dog", "IsA", "beast")]), WORDS).hypernyms("dog") == {"animal"}


def test_ppdb_gives_the_best_score_in_either_order(store):
    fill(store, edge("run", "IsA", "chase", weight=2), edge("chase", "Synonym", "run", weight=4.5), source="ppdb")
    fill(store, edge("dog", "RelatedTo", "cat"))
    lexicon = Lexicon(Graph(store), WORDS)
    assert lexicon.ppdb_score("run", "chase") == lexicon.ppdb_score("chase", "run") == 4.5
    assert lexicon.ppdb_score("dog", "cat") == 0


def test_without_a_graph_every_answer_is_empty():
    lexicon = Lexicon(None, WORDS)
    assert not any([lexicon.synsets("dog"), lexicon.synonyms("dog"), lexicon.path_similarity("dog", "cat")])
