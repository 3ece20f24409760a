import json

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.publishing.names import Redaction
from annotate.suggestions.models import Suggestion
from tests.annotate.publishing.releasing import Publisher, add_gold, apart
from tests.annotate.team import DOG, PARK, RUNS, Person, add_pairs, configure, link

SECRETS = ("zora", "quill", "yusuf", "xenia", "wolfram", "vesna", "a remark", "secret", "4.75")


@pytest.fixture
def team(project):
    return Person("zora", project, "annotator"), Person("yusuf@lab.org", project, "annotator")


@pytest.fixture
def release(project):
    return Publisher(Person("xenia", project, "manager"))


@pytest.fixture
def telltale(project, team, release):
    """A project with people's names wherever text can hold one."""
    (zora, yusuf), xenia = team, release.manager
    User.objects.filter(username="zora").update(last_name="Quill")
    [pair] = add_pairs(project, 1)
    project.pairs.update(metadata={"secret": 4.75, "genre": "news, by Zora"})
    Suggestion.objects.update(model="yusufnet")
    guidelines = "Link phrases. Ask **Xenia** or yusuf@lab.org, or Dr Quill."
    configure(project, name="Zora pilot", overlap_percent=100, guidelines=guidelines, shown_columns=["genre"])
    zora.act(zora.submit([DOG]), "comments", text="A remark")
    yusuf.submit([RUNS])
    xenia.adjudicate(pair, [DOG, RUNS])
    project.memberships.filter(user=zora.user).delete()
    project.batches.update(name="ZoraBatch", files=["from_zora2.csv", "Parks.by-yusuflab.org.jsonl"])
    told = {"adjudicator": "vesna", "condition": "assisted", "note": "A remark"}
    told["annotations"] = [{"annotator": "wolfram", "suggested_by": "wolfram-v2", "comments": ["A remark"]}, 7]
    record = {"tokens1": ["a"], "tokens2": ["b"], "links": [link([0], [0])], "provenance": told, "secret": "x"}
    file = SimpleUploadedFile("Old.by-wolfram.vesna.jsonl", json.dumps(record).encode())
    response = xenia.post(f"/api/projects/{project.pk}/import/", {"files": [file], "gold": True}, format="multipart")
    assert response.status_code == 201


def test_no_name_comment_or_hidden_column_leaves_by_default(telltale, release):
    made = release()
    assert [secret for secret in SECRETS if secret in made.everything] == []
    assert "zora" not in made.download()["Content-Disposition"].lower()
    assert "> Link phrases. Ask **[name]** or [name], or Dr [name]." in made.card
    assert r"| \[name\]-v2 | 1 | 50.0% |" in made.card
    assert [each["metadata"] for each in made.records("gold/train.jsonl")] == [
        {"genre": "news, by [name]"},
        {"genre": ""},
    ]
    assert "Replaced by [name] in the guidelines: Quill, Xenia, yusuf@lab.org." in made.said["notes"]


def test_hidden_columns_and_names_in_text_leave_on_request_and_comments_never(telltale, release):
    assert [secret for secret in SECRETS if secret in release(hidden_columns=True).everything] == ["secret", "4.75"]
    named = release(keep_names=True)
    assert [secret for secret in SECRETS if secret not in named.everything] == ["a remark", "secret", "4.75"]
    assert named.records("annotations/train/person-1.jsonl")[0]["provenance"]["annotator"] == "person-1"


def test_a_pseudonym_stays_with_its_person(project, team, release):
    zora, yusuf = team
    add_pairs(project, 2)
    waiting = yusuf.next()
    zora.submit([DOG])
    first = release()
    yusuf.submit([RUNS], task=waiting)
    User.objects.filter(username="zora").update(username="abel")
    second = release()
    assert second.files["annotations/train/person-1.jsonl"] == first.files["annotations/train/person-1.jsonl"]
    assert [each["id"] for each in second.records("annotations/train/person-2.jsonl")] == ["1"]
    key = release.manager.get(f"/api/projects/{project.pk}/pseudonyms/").json()["results"]
    assert [tuple(each.values()) for each in key] == [("person-1", "abel"), ("person-2", "yusuf@lab.org")]


def test_work_from_before_feedback_is_released_beside_the_last(project, team, release):
    zora, _ = team
    add_pairs(project, 1)
    task = zora.submit([DOG])
    release.manager.act(task, "send-back", text="Look again")
    zora.submit([DOG, PARK], task=task)
    made = release()
    [last], [earlier] = (made.records(f"{kind}/train/person-1.jsonl") for kind in ("annotations", "before-feedback"))
    assert [each["type"] for each in last["links"] if each["score"]] == ["SPE2", "SPE1"]
    assert [each["type"] for each in earlier["links"] if each["score"]] == ["SPE2"]
    assert last["provenance"] == {**earlier["provenance"], "independent": False} != earlier["provenance"]


def test_the_maker_is_told_of_names_that_were_left_alone(project, team, release):
    add_gold(project, apart(1), key="zora-17")
    described, ids = release(description="Thanks to Yusuf.").said["notes"]
    assert described.endswith("as you wrote them, and they name someone.")
    assert ids == "Ids are released as they are, and someone's name is in 1 of them."


@pytest.mark.parametrize(
    ("text", "blanked"),
    [
        ("Ann's annotation, JOANNE, annex", "[name]'s annotation, JOANNE, annex"),
        ("ann_2 toAnn annPilot ann.b ann.bc", "[name]_2 to[name] [name]Pilot [name] [name].bc"),
        (r"jo\_x, 42 and 142", "[name], [name] and 142"),
        ("请问ann或小明吧 ÉMILE", "请问[name]或[name]吧 [name]"),
    ],
)
def test_a_name_is_found_as_a_word_and_not_inside_one(text, blanked):
    assert Redaction({"ann", "ann.b", "jo_x", "42", "小明", "émile"}).prose(text, "here") == blanked
