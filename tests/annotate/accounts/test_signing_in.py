from ipaddress import ip_network

import pytest
from django.test import Client

from annotate.accounts.addresses import client_address
from tests.annotate.team import PASSWORD


def sign_in(name, password):
    return Client().post("/sign-in/", {"username": name, "password": password})


def test_ten_wrong_passwords_pause_that_account_and_no_other(annotator, teammate):
    for _ in range(10):
        sign_in("annotator", "wrong")
    assert sign_in("annotator", PASSWORD).status_code == 429
    assert sign_in("teammate", PASSWORD).status_code == 302


def test_a_changed_password_replaces_the_old_one(annotator):
    new = "a longer and newer phrase"
    form = {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    annotator.post("/account/password/", form, format="multipart")
    assert (sign_in("annotator", PASSWORD).status_code, sign_in("annotator", new).status_code) == (200, 302)


def test_pages_allow_only_their_own_scripts_and_styles(db):
    policy = Client().get("/sign-in/")["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("peer", "forwarded", "expected"),
    [
        ("192.0.2.1", "198.51.100.7", "192.0.2.1"),
        ("10.0.0.2", "198.51.100.7", "198.51.100.7"),
        ("::ffff:10.0.0.2", "203.0.113.9, 198.51.100.7, 10.0.0.3", "198.51.100.7"),
        ("10.0.0.2", "", "10.0.0.2"),
        ("10.0.0.2", "198.51.100.7, nonsense", "10.0.0.2"),
    ],
)
def test_only_a_configured_proxy_is_believed_about_its_client(rf, settings, peer, forwarded, expected):
    settings.LIGATURE_PROXY = [ip_network("10.0.0.0/8")]
    assert client_address(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == expected
