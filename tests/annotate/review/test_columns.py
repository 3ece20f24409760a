from tests.annotate.team import configure

METADATA = {"question": "Who runs?", "tags": ["a", {"b": None}], "id": 2**60 + 1, "zero": 0, "none": None, "sts": 4.25}


def test_only_the_chosen_columns_reach_anyone_but_a_manager(project, annotator, adjudicator, manager, pairs):
    project.pairs.update(metadata=METADATA)
    configure(project, shown_columns=["id", "question", "tags", "zero", "none", "absent"])
    task = annotator.submit()
    shown = [(each["name"], each["text"]) for each in task["pair"]["columns"]]
    assert shown == [("id", str(2**60 + 1)), ("question", "Who runs?"), ("tags", 'a\n{"b": null}'), ("zero", "0")]
    assert adjudicator.inspect(pairs[0]).json()["pair"] == task["pair"]
    for answer in (annotator.get(f"/api/annotations/{task['id']}/"), adjudicator.inspect(pairs[0])):
        assert '"sts"' not in answer.text
    inspected = manager.inspect(pairs[0]).json()
    assert (inspected["metadata"], inspected["hidden_columns"]) == (METADATA, [{"name": "sts", "text": "4.25"}])
