import re

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client

from annotate.accounts.models import Token
from tests.annotate.team import PASSWORD


def me(secret):
    return Client().get("/api/me/", headers={"Authorization": f"Token {secret}"})


def test_a_token_acts_as_its_owner_until_it_is_revoked(annotator, teammate):
    token = annotator.post("/api/tokens/", {"name": "script"}).json()
    assert me(token["secret"]).json()["username"] == "annotator"
    assert teammate.delete(f"/api/tokens/{token['id']}/").status_code == 404
    assert annotator.delete(f"/api/tokens/{token['id']}/").status_code == 204
    assert me(token["secret"]).status_code == 401


def test_the_page_shows_a_secret_once_and_the_database_never_holds_it(annotator):
    page = annotator.post("/account/", {"name": "script"}, format="multipart", follow=True)
    secret = re.search(r'id="secret".*value="(.+?)"', page.text)[1]
    assert me(secret).status_code == 200
    assert secret not in annotator.get("/account/").content.decode()
    assert secret not in str(Token.objects.values().get())
    assert secret not in str(dict(annotator.session))


def test_a_deactivated_persons_token_stops_working(annotator):
    secret = annotator.post("/api/tokens/", {"name": "script"}).json()["secret"]
    annotator.user.is_active = False
    annotator.user.save()
    assert me(secret).status_code == 401


NEW = "a longer and newer phrase"


@pytest.fixture
def secret(annotator):
    return annotator.post("/api/tokens/", {"name": "script"}).json()["secret"]


@pytest.mark.parametrize(("choice", "status"), [({}, 401), ({"keep_tokens": "on"}, 200)])
def test_a_change_of_password_revokes_tokens_unless_they_are_kept(annotator, secret, choice, status):
    form = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW, **choice}
    assert annotator.post("/account/password/", form, format="multipart").status_code == 302
    assert me(secret).status_code == status


def test_a_reset_by_link_revokes_them(project, annotator, manager, secret):
    url = manager.post(f"/api/projects/{project.pk}/people/{annotator.user.pk}/reset-link/").json()["url"]
    visitor = Client()
    visitor.post(visitor.get(url).url, {"new_password1": NEW, "new_password2": NEW})
    assert me(secret).status_code == 401


def test_a_reset_in_the_admin_revokes_them(annotator, administrator, secret):
    form = {"password1": NEW, "password2": NEW}
    administrator.post(f"/admin/auth/user/{annotator.user.pk}/password/", form, format="multipart")
    assert me(secret).status_code == 401
    assert administrator.get("/admin/password_change/").url == "/account/password/"


def test_a_reset_by_command_revokes_them(annotator, secret, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "annotator")
    assert (me(secret).status_code, User.objects.get(username="annotator").check_password(NEW)) == (401, True)
