import pytest

from tests.annotate.team import DOG, PARK, add_pairs, configure


@pytest.fixture(autouse=True)
def all_blind(project):
    configure(project, blind_percent=100)


def agreement(manager, condition="blind"):
    """Over how many pairs, and Type+Score F1."""
    found = next(each for each in manager.dashboard()["agreement"] if each["condition"] == condition)
    return found["pairs"], found["f1"] and round(found["f1"]["type_score"], 6)


def test_someone_who_is_sent_the_answer_does_not_raise_agreement(pair, annotator, teammate, manager):
    annotator.submit([DOG])
    task = teammate.submit([PARK])
    manager.act(task, "send-back", text="Link the dogs.")
    assert agreement(manager) == (1, 0)
    teammate.submit([DOG], task)
    assert agreement(manager) == (1, 0)

    [record] = manager.exported()
    first, second = record["provenance"]["annotations"]
    assert (first["revision"], first["independent_revision"], "independent" in first) == (1, 1, False)
    assert (second["revision"], second["independent_revision"]) == (2, 1)
    assert (second["links"][0]["type"], second["independent"]["links"][0]["type"]) == ("SPE2", "SPE1")
    assert manager.exported(annotator="teammate")[0]["provenance"]["annotations"] == [second]
    assert manager.exported(annotator="teammate", independent=True)[0]["links"][0]["type"] == "SPE1"


def test_a_comment_is_feedback_unless_it_is_ones_own(pair, annotator, teammate, manager):
    annotator.submit([DOG])
    task = teammate.submit([PARK])
    teammate.act(task, "comments", text="I am not sure.")
    teammate.submit([DOG, PARK], task)
    before = agreement(manager)
    assert 0 < before[1] < 1
    manager.act(task, "comments", text="Leave the park out.")
    teammate.submit([DOG], task)
    assert agreement(manager) == before


@pytest.mark.parametrize(
    "route",
    [
        "/api/pairs/{pair}/",
        "/api/annotations/{annotation}/revisions/",
        "/api/projects/{project}/pairs/",
        "/projects/{project}/pairs/",
        "/api/projects/{project}/export/?annotator=annotator",
    ],
)
def test_a_manager_who_looks_at_the_other_work_does_not_raise_agreement(project, pair, annotator, manager, route):
    other, task = annotator.submit([DOG]), manager.submit([PARK])
    assert manager.get(route.format(pair=pair.pk, annotation=other["id"], project=project.pk)).status_code == 200
    manager.submit([DOG], task)
    assert agreement(manager) == (1, 0)


def test_work_that_began_after_looking_is_not_compared(pair, annotator, manager):
    annotator.submit([DOG])
    manager.inspect(pair)
    manager.submit([DOG])
    assert agreement(manager) == (0, None)
    assert [each["independent_revision"] for each in manager.exported()[0]["provenance"]["annotations"]] == [1, None]


def test_looking_at_a_pair_with_no_work_on_it_sways_no_one(pair, annotator, manager):
    manager.inspect(pair)
    annotator.submit([DOG])
    manager.submit([DOG])
    assert agreement(manager) == (1, 1)


def test_a_change_of_ones_own_mind_counts_until_there_is_gold(pair, annotator, teammate, manager):
    annotator.submit([DOG])
    task = teammate.submit([PARK])
    teammate.submit([DOG], task)
    assert agreement(manager) == (1, 1)
    teammate.submit([PARK], task)
    assert agreement(manager) == (1, 1)


def test_blind_links_on_the_models_chunks_are_not_called_blind(project, annotator, teammate, manager):
    configure(project, overlap_percent=100)
    add_pairs(project, 1, chunked=False)
    assert annotator.next()["chunks1"] == [0, 2, 3]
    annotator.submit([DOG]), teammate.submit([DOG])
    assert (agreement(manager), agreement(manager, "model_chunks")) == ((0, None), (1, 1))
    team = manager.dashboard()["team"]
    assert (team["blind"]["pairs"], team["model_chunks"]["pairs"]) == (0, 2)
    provenance = manager.exported()[0]["provenance"]
    assert (provenance["condition"], provenance["annotations"][0]["condition"]) == ("model_chunks", "model_chunks")


def test_a_wholly_blind_pair_shows_nothing_of_the_model(project, annotator, teammate, manager):
    configure(project, overlap_percent=100, wholly_blind=True)
    add_pairs(project, 1, chunked=False)
    task = annotator.next()
    configure(project, wholly_blind=False)
    assert [(each["chunks1"], each["chunks2"]) for each in (task, teammate.next())] == [([0], [0])] * 2
    annotator.submit([DOG]), teammate.submit([DOG])
    assert (agreement(manager), manager.exported()[0]["provenance"]["condition"]) == ((1, 1), "blind")
