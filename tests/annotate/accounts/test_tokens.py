from django.test import Client

from annotate.accounts.models import Token


def me(secret):
    return Client().get("/api/me/", headers={"Authorization": f"Token {secret}"})


def test_a_token_acts_as_its_owner_until_it_is_revoked(annotator, teammate):
    token = annotator.post("/api/tokens/", {"name": "script"}).json()
    assert me(token["secret"]).json()["username"] == "annotator"
    assert teammate.delete(f"/api/tokens/{token['id']}/").status_code == 404
    assert annotator.delete(f"/api/tokens/{token['id']}/").status_code == 204
    assert me(token["secret"]).status_code == 401


def test_the_page_shows_a_secret_once_and_the_database_never_holds_it(annotator):
    secret = annotator.post("/account/", {"name": "script"}, format="multipart").context["secret"]
    assert me(secret).status_code == 200
    assert secret not in annotator.get("/account/").content.decode()
    assert secret not in str(Token.objects.values().get())


def test_a_deactivated_persons_token_stops_working(annotator):
    secret = annotator.post("/api/tokens/", {"name": "script"}).json()["secret"]
    annotator.user.is_active = False
    annotator.user.save()
    assert me(secret).status_code == 401
