"""With the shipped model."""

import json
from io import StringIO
from xml.etree import ElementTree

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotate.graph.models import ProjectEdge
from annotate.jobs import jobs
from annotate.jobs.models import Job, Worker
from annotate.jobs.runs import work
from annotate.projects.models import Membership
from tests.annotate.team import add_pairs, configure

DRUGS = {"text1": "The patient takes apixaban daily.", "text2": "The patient takes an anticoagulant."}
CLAIM = "“apixaban” is more specific than “an anticoagulant”."
#: The first of `pairs`.
PARK = {"text1": "A dog runs in park 1", "text2": "A brown dog sprints outside"}


@pytest.fixture
def worker(db, monkeypatch):
    """It works while the request waits."""
    Worker.objects.create(name="test", queue="suggestions", seen=timezone.now())
    monkeypatch.setattr(jobs, "time", type("Clock", (), {"monotonic": int, "sleep": lambda _: work("suggestions")}))


def ask(person, texts=DRUGS):
    return person.post(f"/api/projects/{person.project.pk}/explain/", texts)


def send(person, texts=DRUGS):
    return person.post(f"/projects/{person.project.pk}/explain/", texts, format="multipart", follow=True)


def test_the_page_shows_the_links_reasons_and_score_and_the_drawing_downloads(project, adjudicator, worker):
    ProjectEdge.objects.create(project=project, start="apixaban", relation="IsA", end="anticoagulant")
    page = send(adjudicator)
    result = Job.objects.get().result
    for shown in (CLAIM, "apixaban is a kind of anticoagulant (this project", f'"score">{result["score"]:.2f}<'):
        assert shown in page.text
    assert 2 < result["score"] < 5 and not project.pairs.exists()
    file = adjudicator.get(f"{page.request['PATH_INFO']}drawing/")
    assert file["Content-Disposition"].startswith("attachment")
    assert "apixaban" in [each.text for each in ElementTree.fromstring(file.content).findall(".//{*}text")]


def test_the_api_answers_at_once_with_shares_that_add_up(project, manager, worker):
    response = ask(manager)
    result = response.json()["result"]
    assert response.status_code == 200
    assert sum(link["share"] for link in result["links"]) == pytest.approx(result["score"])
    assert sum(each["lost"] for each in result["links"] + result["rest"]) == pytest.approx(5 - result["score"])
    drawing = manager.get(
        f"/api/projects/{project.pk}/explain/{response.json()['id']}/drawing/", HTTP_ACCEPT="image/svg+xml"
    )
    assert drawing.text.startswith("<svg")


def test_typed_markup_stays_text(manager, worker):
    page = send(manager, {"text1": "A <img src=x> barks", "text2": "</textarea><img src=x>"})
    assert 'class="drawing"' in page.text and "<img src=x" not in page.text


def test_without_a_worker_the_page_says_so_and_fills_in_later(project, manager):
    assert ask(manager).status_code == 202
    page = send(manager)
    assert "No worker is running" in page.text and "data-live" in page.text
    assert manager.get(f"/api{page.request['PATH_INFO']}drawing/").status_code == 409
    work("suggestions")
    page = manager.get(page.request["PATH_INFO"])
    assert 'class="drawing"' in page.text and "data-live" not in page.text


def test_a_sentence_that_is_too_long_is_refused_and_stays_in_the_form(manager):
    page = send(manager, {**DRUGS, "text2": "word " * 251})
    assert "Sentence 2 has 251 tokens" in page.text and DRUGS["text1"] in page.text
    assert not Job.objects.exists()


def test_five_may_wait_and_removing_one_makes_room(project, manager):
    first, *_ = [ask(manager).json()["id"] for _ in range(5)]
    assert "5 requests waiting" in ask(manager).json()["detail"]
    manager.post(f"/projects/{project.pk}/explain/{first}/remove/")
    assert ask(manager).status_code == 202


def test_annotators_may_explain_only_once_a_manager_allows_it(project, manager, annotator):
    def offered():
        return "/explain/" in annotator.get(f"/projects/{project.pk}/knowledge/").text

    assert (ask(annotator).status_code, offered()) == (403, False)
    manager.patch(f"/api/projects/{project.pk}/", {"annotators_explain": True})
    assert (ask(annotator).status_code, offered()) == (202, True)


@pytest.mark.parametrize(
    "texts",
    [
        PARK,
        {"text1": "a brown dog sprints outside!", "text2": "A DOG RUNS IN PARK 1"},
        {"text1": "A dog runs in park 1 today", "text2": "The brown dog sprints outside"},
        {"text1": "A dog runs in", "text2": "Look, over there: a brown dog sprints outside, and then it stops"},
    ],
)
def test_no_one_gets_a_pair_that_they_hold_blind_even_reworded(project, pairs, manager, adjudicator, texts):
    configure(project, blind_percent=100)
    task = manager.next()
    assert "annotating blind" in ask(manager, texts).json()["detail"]
    assert ask(manager).status_code == ask(adjudicator, texts).status_code == 202
    manager.submit(task=task)
    assert ask(manager, texts).status_code == 202


def test_skipping_a_blind_pair_does_not_open_it_since_it_may_be_taken_up_again(project, pairs, manager):
    configure(project, blind_percent=100)
    manager.act(manager.next(), "skip")
    assert ask(manager, PARK).status_code == 400


def test_a_practice_pair_counts_as_blind(project, annotator, adjudicator):
    add_pairs(project, 1)
    annotator.submit()
    Membership.objects.filter(user=adjudicator.user).update(practice_pairs=1)
    adjudicator.next()
    assert ask(adjudicator, PARK).status_code == 400


def test_a_pair_that_is_given_blind_after_it_was_asked_for_is_withheld(project, pairs, manager):
    configure(project, blind_percent=100)
    done = ask(manager, PARK).json()["id"]
    work("suggestions")
    waiting = ask(manager, PARK).json()["id"]
    manager.next()
    work("suggestions")
    job = manager.get(f"/api/jobs/{waiting}/").json()
    assert (job["state"], job["result"]) == ("failed", None)
    assert manager.get(f"/projects/{project.pk}/explain/{done}/").status_code == 400


def test_the_command_needs_no_project_and_ends_with_the_score(tmp_path):
    (glossary := tmp_path / "terms.csv").write_text("apixaban,IsA,anticoagulant\n")
    text, data = StringIO(), StringIO()
    call_command("explain", *DRUGS.values(), "--glossary", glossary, "--svg", tmp_path / "pair.svg", stdout=text)
    call_command("explain", *DRUGS.values(), "--glossary", glossary, "--json", stdout=data)
    assert CLAIM in text.getvalue() and "apixaban is a kind of anticoagulant" in text.getvalue()
    assert float(text.getvalue().split()[-1]) == json.loads(data.getvalue())["score"]
    assert ElementTree.parse(tmp_path / "pair.svg").getroot().get("role") == "img"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["A dog", " "], "Sentence 2 has 0 tokens"), (["a", "b", "--svg", "gold.wa"], "ends in .svg")],
)
def test_the_command_refuses_bad_input(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("explain", *arguments)
