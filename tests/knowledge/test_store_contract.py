"""What both stores must do alike."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from knowledge.edges import RELATIONS, Sense, Synset, normalise
from knowledge.importing import import_source
from knowledge.stores import open_store
from tests.knowledge.samples import dump, edge, fill, row

DOG = edge("dog", "IsA", "animal", weight=2.5)
HOT = edge("hot", "Antonym", "cold")


def test_a_new_store_is_empty(store):
    assert store.counts() == store.senses(["dog"]) == store.synsets(["1-n"]) == {}
    assert store.between({"dog": ["animal"]}) == store.between({}) == store.neighbours(["dog"]) == []


def test_an_edge_is_found_once_from_either_end_and_keeps_its_direction(store):
    fill(store, DOG, HOT)
    for wanted in ({"dog": ["animal"]}, {"animal": ["dog"]}, {"dog": ["animal", "hot"], "animal": ["dog"]}):
        assert store.between(wanted) == [DOG]
    assert store.neighbours(["animal"]) == store.neighbours(["dog", "animal"]) == [DOG]


def test_only_the_wanted_pairs_come_back(store):
    fill(store, DOG, HOT)
    assert store.between({"dog": ["cold"], "hot": ["animal"], "cold": []}) == []


def test_of_duplicates_the_heaviest_is_kept_and_loops_are_dropped(store):
    heavy = edge("cold", "Antonym", "hot", weight=3.0)
    fill(store, HOT, heavy, HOT, edge("hot", "Synonym", "Hot"), edge("hot", "IsA", "x" * 201))
    assert store.neighbours(["hot"]) == [heavy]
    assert store.counts() == {"conceptnet": {"Antonym": 1}}


def test_an_import_replaces_its_own_source_and_no_other(store):
    other = DOG._replace(source="wordnet")
    fill(store, DOG)
    fill(store, other, source="wordnet")
    assert set(store.between({"dog": ["animal"]})) == {DOG, other}
    assert store.neighbours(["dog"], source="wordnet") == [other]
    fill(store, HOT)
    assert set(store.neighbours(["dog", "hot"])) == {HOT, other}
    assert store.counts() == {"conceptnet": {"Antonym": 1}, "wordnet": {"IsA": 1}}


def test_synsets_and_senses_are_kept_and_replaced(store):
    hound, chase = Synset("9-n", ("dog", "hound"), ("1-n",), ("4-n", "5-n")), Synset("2-n", ("dog",), similar=("3-n",))
    fill(store, DOG, hound, chase, Sense("dog", "2-n", 1), Sense("dog", "9-n", 0), source="wordnet")
    assert store.senses(["dog", "cat"]) == {"dog": ["9-n", "2-n"]}
    assert store.synsets(["9-n", "2-n", "0-n"]) == {"9-n": hound, "2-n": chase}
    assert [found.claim for found in store.neighbours(["dog"])] == [DOG.claim]
    fill(store, DOG, chase, Sense("dog", "2-n", 0), source="wordnet")
    assert store.senses(["dog"]) == {"dog": ["2-n"]}
    assert store.synsets(["9-n", "2-n"]) == {"2-n": chase}


def test_an_open_store_sees_what_another_imports(store, address):
    fill(store, DOG)
    wanted = {"dog": ["animal"], "hot": ["cold"]}
    assert store.between(wanted) == [DOG]
    with open_store(**address) as importer:
        fill(importer, HOT)
    assert store.between(wanted) == [HOT]


def test_readers_see_the_old_graph_during_an_import_and_after_an_abandoned_one(store):
    def look_and_abandon(written):
        assert store.neighbours(["dog", "hot"]) == [DOG]
        raise InterruptedError

    fill(store, DOG)
    with pytest.raises(InterruptedError):
        fill(store, HOT, progress=look_and_abandon)
    assert store.between({"dog": ["animal"], "hot": ["cold"]}) == [DOG]
    assert store.counts() == {"conceptnet": {"IsA": 1}}


def test_a_reader_never_sees_a_mixture_of_two_imports(store):
    graphs = [{edge("hub", "RelatedTo", f"{name} {i}") for i in range(50)} for name in ("old", "new")]
    wanted = {"hub": [each.end for graph in graphs for each in graph]}
    fill(store, *graphs[0])
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(lambda: [fill(store, *graphs[turn % 2]) for turn in range(1, 7)])
        while not importing.done():
            assert set(store.between(wanted)) in graphs
        importing.result()


KILLED_IMPORT = """
import json, os, pathlib, signal, sys
from knowledge.importing import import_source
from knowledge.stores import open_store
def die(stage, done, total):
    if stage == "Writing":
        os.kill(os.getpid(), signal.SIGKILL)
import_source(open_store(**json.load(sys.stdin)), pathlib.Path(sys.argv[1]), progress=die)
"""


def test_a_killed_import_leaves_the_old_graph_and_can_be_run_again(store, address, tmp_path, pytestconfig):
    fill(store, DOG)
    file = dump(tmp_path / "new.csv", row("Antonym", "hot", "cold"), row("IsA", "cat", "animal"))
    command = [sys.executable, "-c", KILLED_IMPORT, file]
    killed = subprocess.run(command, input=json.dumps(address), text=True, cwd=pytestconfig.rootpath)
    assert killed.returncode == -signal.SIGKILL
    assert store.neighbours(["animal", "hot"]) == [DOG]
    for _ in range(2):
        import_source(store, file)
        assert sorted(store.neighbours(["animal", "hot"])) == [edge("cat", "IsA", "animal"), HOT]
        assert store.counts() == {"conceptnet": {"Antonym": 1, "IsA": 1}}


AWKWARD = ["o'clock", '"}) detach delete n //', "'; drop table edges; --", "a\\b", "$x", "12", "012", "null", "é😀"]
terms = (st.sampled_from(AWKWARD) | st.text(st.characters(exclude_categories=["C"]), max_size=3)).map(normalise)
edges = st.builds(edge, terms, st.sampled_from(list(RELATIONS)), terms)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(edges, max_size=12), st.dictionaries(terms, st.sets(terms, max_size=8), max_size=8))
def test_look_ups_agree_with_a_search_of_all_edges_whatever_the_terms(store, edges, wanted):
    fill(store, *edges)
    kept = sorted(each for each in edges if each.start and each.end and each.start != each.end)
    assert sorted(store.between({a.start: [b.end for b in kept] for a in kept})) == kept
    assert sorted(store.between(wanted)) == [
        each for each in kept if each.end in wanted.get(each.start, ()) or each.start in wanted.get(each.end, ())
    ]
    assert sorted(store.neighbours(wanted)) == [each for each in kept if each.start in wanted or each.end in wanted]
