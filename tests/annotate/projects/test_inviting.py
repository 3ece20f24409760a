import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotate.projects.models import Invitation
from tests.annotate.team import PASSWORD


def invite(manager, role="annotator"):
    return manager.post(f"/api/projects/{manager.project.pk}/invitations/", {"role": role}).json()["url"]


def join_as(name, url):
    return Client().post(url, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_a_link_admits_one_person_with_its_role(project, manager):
    url = invite(manager, "adjudicator")
    assert join_as("first", url).url == project.get_absolute_url()
    assert project.memberships.get(user__username="first").role == "adjudicator"
    assert join_as("second", url).status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_an_expired_link_admits_no_one(manager):
    url = invite(manager)
    Invitation.objects.update(expires=timezone.now())
    assert join_as("late", url).status_code == 404


def test_someone_with_an_account_joins_with_it(project, manager, outsider):
    outsider.post(invite(manager))
    assert outsider.get(project.get_absolute_url()).status_code == 200


def test_a_manager_who_tries_their_own_link_keeps_their_role_and_the_link(project, manager):
    manager.post(invite(manager))
    assert (project.memberships.get().role, Invitation.objects.count()) == ("manager", 1)


def test_links_use_the_public_address(manager, settings):
    settings.LIGATURE_URL = "https://ligature.example.org"
    assert invite(manager).startswith("https://ligature.example.org/join/")


def test_a_removed_managers_links_go_with_them(project, manager, annotator):
    url = invite(manager, "manager")
    manager.patch(f"/api/projects/{project.pk}/people/{annotator.user.pk}/", {"role": "manager"})
    annotator.delete(f"/api/projects/{project.pk}/people/{manager.user.pk}/")
    assert manager.post(url).status_code == 404


@pytest.mark.parametrize("loss", [{"is_superuser": False}, {"is_active": False}])
def test_an_administrators_links_end_with_their_rights(project, administrator, manager, loss):
    url = invite(administrator, "manager")
    User.objects.filter(pk=administrator.user.pk).update(**loss)
    assert join_as("late", url).status_code == 404
    assert manager.get(f"/api/projects/{project.pk}/invitations/").json()["results"] == []


def test_an_invitation_raises_a_member_to_its_role(project, manager, annotator):
    url = invite(manager, "adjudicator")
    annotator.post(url)
    assert project.memberships.get(user=annotator.user).role == "adjudicator"
    assert join_as("second", url).status_code == 404


def test_a_used_link_lets_in_again_only_the_one_who_used_it(project, manager):
    url = invite(manager)
    join_as("first", url)
    assert join_as("first", url).client.get("/api/me/").json()["username"] == "first"
    assert Client().post(url, {"username": "first", "password1": "a guess"}).status_code == 404
    assert join_as("manager", url).status_code == 404
