from django.test import Client

from annotate.projects.models import Membership
from annotate.projects.projects import create_project
from annotate.review.gold import gold_of
from tests.annotate.team import DOG, Person


def member(person):
    return f"/api/projects/{person.project.pk}/people/{person.user.pk}/"


def test_removing_someone_keeps_their_work_and_frees_their_pair(project, pairs, manager, annotator, teammate):
    annotator.submit()
    draft = annotator.next()
    annotator.save(draft, [DOG])
    assert manager.delete(member(annotator)).status_code == 204
    assert gold_of(project).count() == 1
    assert manager.inspect(pairs[1]).json()["annotations"][0]["work"]["links"][0]["type"] == "SPE2"
    assert teammate.next()["pair"]["key"] == "2"
    assert annotator.save(draft, [DOG], submit=True).status_code == 404


def test_the_only_manager_cannot_step_down(manager):
    assert manager.delete(member(manager)).status_code == 400
    assert manager.patch(member(manager), {"role": "annotator"}).status_code == 400


def test_a_reset_link_sets_a_password_once(manager, annotator):
    url = manager.post(member(annotator) + "reset-link/").json()["url"]
    visitor, new = Client(), "a longer and newer phrase"
    visitor.post(visitor.get(url).url, {"new_password1": new, "new_password2": new})
    assert visitor.get("/api/me/").json()["username"] == "annotator"
    assert b"has been used" in Client().get(url).content


def test_a_manager_cannot_take_over_someone_with_rights_elsewhere(project, manager, annotator):
    Membership.objects.create(project=create_project(name="Other"), user=annotator.user)
    root = Person("root", project, "annotator", is_superuser=True)
    for person in (annotator, root):
        assert "rights outside" in manager.post(member(person) + "reset-link/").json()["detail"]


def works(url):
    return Client().get(url).status_code == 302


def reset_link(manager, person):
    return manager.post(member(person) + "reset-link/").json()["url"]


def test_a_reset_link_ends_for_good_with_its_makers_role(project, manager, annotator):
    other = Person("other", project, "manager")
    demoted, removed = reset_link(manager, annotator), reset_link(other, annotator)
    visitor = Client()
    form = visitor.get(removed).url
    assert works(demoted)
    other.patch(member(manager), {"role": "annotator"})
    other.patch(member(manager), {"role": "manager"})
    assert (works(demoted), works(removed)) == (False, True)
    manager.delete(member(other))
    new = "a longer and newer phrase"
    assert "has been used" in visitor.post(form, {"new_password1": new, "new_password2": new}).text


def test_a_reset_link_ends_when_its_person_gains_rights_elsewhere(manager, annotator):
    url = reset_link(manager, annotator)
    Membership.objects.create(project=create_project(name="Other"), user=annotator.user)
    assert not works(url)


def test_reset_links_are_listed_and_can_be_withdrawn(project, manager, annotator):
    url, links = reset_link(manager, annotator), f"/api/projects/{project.pk}/reset-links/"
    [listed] = manager.get(links).json()["results"]
    assert (listed["username"], listed["made_by"]) == ("annotator", "manager")
    assert "Password reset for annotator" in manager.get(f"/projects/{project.pk}/people/").text
    manager.delete(f"{links}{listed['id']}/")
    assert (works(url), manager.get(links).json()["results"]) == (False, [])
