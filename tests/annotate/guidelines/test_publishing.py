import pytest

from annotate.projects.models import Membership, Pair
from annotate.projects.projects import create_project
from annotate.review.models import Annotation
from annotate.workspace.projects import delete_project
from tests.annotate.forms import Browser
from tests.annotate.team import CHUNKS, DOG, PARK, RUNS, Person, configure, publish


def route(person, end=""):
    return f"/api/projects/{person.project.pk}/guidelines/{end}"


def revise(person, text, **body):
    return person.put(route(person), {"text": text, **body})


def read(person, **query):
    return person.get(route(person), query).json()


def test_each_change_is_a_version_by_any_route_and_the_first_is_what_the_project_began_with(db):
    project = create_project(name="Old", guidelines="Link verbs.")
    manager = Person("manager", project, "manager")
    manager.patch(f"/api/projects/{project.pk}/", {"guidelines": "Link nouns."})
    manager.patch(f"/api/projects/{project.pk}/", {"guidelines": "Link nouns.", "lease_minutes": 5})
    Browser(manager.user).form(f"/projects/{project.pk}/settings/", guidelines="Link\nall.")()
    assert revise(manager, "Link\r\nall.\n").json()["version"] == 3
    assert revise(manager, "", note="Start again.").json()["version"] == 4
    assert [read(manager, version=n)["text"] for n in (1, 2, 3)] == ["Link verbs.", "Link nouns.", "Link\nall."]
    assert "<td>EQUI</td>" in read(manager)["html"]
    assert manager.get(f"/api/projects/{project.pk}/").json()["guidelines"] == ""
    listed = manager.get(route(manager, "versions/")).json()["results"]
    assert [each["author"] for each in listed] == ["manager", "manager", "manager", None]
    assert manager.get(route(manager), {"version": 5}).status_code == 400


def test_a_refused_setting_leaves_no_version_behind(project, manager):
    body = {"guidelines": "New.", "aligner": "imatch", "language2": "zh"}
    assert manager.patch(f"/api/projects/{project.pk}/", body).status_code == 400
    assert read(manager)["version"] == 1


def test_a_clash_keeps_the_text_shows_the_other_change_and_can_be_overruled(project, manager):
    browser = Browser(manager.user)
    send = browser.form(f"/projects/{project.pk}/guidelines/edit/", text="Mine.")
    revise(manager, "Theirs.")
    assert revise(manager, "Stale.", base=1).status_code == 409
    clash = send()
    assert "<ins>Theirs.</ins>" in clash.text and read(manager)["text"] == "Theirs."
    assert browser.form(clash)().status_code == 302
    assert (read(manager)["text"], read(manager)["version"]) == ("Mine.", 3)


def test_people_are_shown_all_that_changed_since_they_last_read(project, manager, annotator):
    revise(manager, "Link the verbs first.")
    annotator.post(route(annotator, "read/"), {"version": 2})
    assert read(annotator)["since"] is None
    revise(manager, "Link the nouns first.", note="After the <pilot>.")
    revise(manager, "Link the nouns last.")
    changes = read(annotator)["changes"]
    assert "<del>verbs first</del><ins>nouns last</ins>" in changes and "After the &lt;pilot&gt;." in changes
    annotator.post(route(annotator, "read/"), {"version": 3})
    assert read(annotator)["since"] == 3
    assert read(manager)["since"] is read(Person("newcomer", project, "annotator"))["since"] is None


def test_work_records_the_version_that_its_author_had_and_provenance_says_so(manager, annotator, pairs):
    first = annotator.submit()
    revise(manager, "New.")
    annotator.submit(guidelines=1), annotator.submit(guidelines=99)
    assert [each["provenance"]["annotations"][0]["guidelines"] for each in manager.exported()] == [1, 1, 2]
    manager.act(first, "send-back", text="Again.")
    annotator.submit([DOG], first)
    [redone] = manager.exported()[0]["provenance"]["annotations"]
    assert (redone["guidelines"], redone["independent"]["guidelines"]) == (2, 1)


def test_an_example_is_drawn_as_its_gold_stood_until_it_is_published_again(project, manager, annotator, pairs):
    annotator.submit([DOG])
    text = "Like so:\n[[pair 1]]"
    assert "SPE2 4" in revise(manager, text).json()["html"]
    manager.adjudicate(pairs[0], [PARK])
    assert "SPE1 3" not in read(annotator)["html"]
    assert "has changed or gone" in manager.get(f"/projects/{project.pk}/guidelines/").text
    assert revise(manager, text).json()["version"] == 3
    assert "SPE1 3" in read(annotator, since=2)["changes"] and "SPE2 4" in read(annotator, version=2)["html"]
    Pair.objects.filter(pk=pairs[0].pk).delete()
    assert "SPE1 3" in revise(manager, text + "\nMore.").json()["html"]
    delete_project(project=project)


@pytest.mark.parametrize(("key", "cause"), [("2", "Pair 2 is open"), ("9", "no pair “9”")])
def test_only_gold_can_be_pinned(project, manager, pairs, key, cause):
    assert cause in manager.patch(f"/api/projects/{project.pk}/", {"guidelines": f"[[pair {key}]]"}).json()["detail"]
    assert read(manager)["version"] == 1


def test_a_pin_gives_away_no_pair_that_someone_has_yet_to_answer(project, manager, annotator, teammate, pairs):
    annotator.submit(), annotator.submit()
    Membership.objects.filter(user=teammate.user).update(practice_pairs=1)
    teammate.next()
    for answer in (revise(manager, "[[pair 1]]"), manager.post(route(manager, "preview/"), {"text": "[[pair 1]]"})):
        assert "Pair 1 is still being annotated or practised on" in answer.json()["detail"]
    sentences = {name: getattr(pairs[1], name) for name in ("text1", "text2", "tokens1", "tokens2")}
    publish(project, [Pair(**sentences, **CHUNKS)])
    assert "Pair 4, which has the same sentences" in revise(manager, "[[pair 2]]").json()["detail"]


def test_an_example_is_no_practice_and_later_work_on_it_is_not_independent(
    project, manager, annotator, teammate, adjudicator, pairs
):
    annotator.submit(), annotator.submit()
    revise(manager, "[[pair 1]]"), revise(manager, "It is gone, but it was seen.")
    Membership.objects.filter(user=adjudicator.user).update(practice_pairs=1)
    assert adjudicator.next()["pair"]["key"] == "2"
    manager.put(f"/api/pairs/{pairs[0].pk}/planned/", {"planned": 2})
    assert teammate.submit([DOG, RUNS])["pair"]["key"] == "1"
    independent = Annotation.objects.filter(pair=pairs[0], independent__isnull=False)
    assert [each.user for each in independent] == [annotator.user]
    manager.post(f"/api/pairs/{pairs[0].pk}/text/", {"text1": "A dog runs in park one", "text2": pairs[0].text2})
    teammate.submit()
    corrected = teammate.submit(task=teammate.next(unsuggested=True))
    assert (corrected["pair"]["key"], Annotation.objects.get(pk=corrected["id"]).independent) == ("1", None)


def test_agreement_that_was_measured_before_a_pin_stands(project, manager, annotator, teammate, pairs):
    configure(project, overlap_percent=100)
    annotator.submit(), teammate.submit()
    before = manager.dashboard()["agreement"]
    assert revise(manager, "[[pair 1]]").status_code == 200
    assert manager.dashboard()["agreement"] == before and pairs[0].comparisons.count() == 1
