import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from annotate.exchange.uploads import create_upload
from annotate.projects.people import invite
from tests.annotate.forms import Browser
from tests.annotate.team import PASSWORD


def at_once(browser, send):
    """The answers to a double click."""

    def click(twin):
        try:
            return send(twin)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(click, [browser.twin(), browser.twin()]))


@pytest.mark.django_db(transaction=True)
def test_a_double_click_on_join_signs_in_one_new_person(project, manager):
    _, path = invite(project=project, invited_by=manager.user, role="annotator")
    browser = Browser()
    answers = at_once(browser, browser.form(path, username="new", password1=PASSWORD, password2=PASSWORD))
    assert [answer.client.get(answer.url).status_code for answer in answers] == [200, 200]
    assert User.objects.filter(username="new").count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_double_click_on_import_says_what_it_added(project, manager):
    table = SimpleUploadedFile("pairs.csv", b"sentence1,sentence2\nA cat,A dog\n")
    path = f"/projects/{project.pk}/uploads/{create_upload(project=project, files=[table]).pk}/"
    browser = Browser(manager.user)
    answers = at_once(browser, browser.form(path))
    assert [answer.url for answer in answers] == [project.get_absolute_url()] * 2
    page = browser.get(answers[1].url).text
    assert ("Added 1 pair." in page, "discarded already" in page) == (True, False)
    assert "imported or discarded already" in browser.get(path, follow=True).text


@pytest.mark.parametrize("kind", ["invitation", "token"])
def test_a_secret_is_made_once_however_often_its_form_is_sent(project, manager, kind):
    browser, people = Browser(manager.user), f"/projects/{project.pk}/people/"
    page, action, made = (
        (people, people, project.invitations) if kind == "invitation" else ("/account/", "", manager.user.tokens)
    )
    send = browser.form(page, action, name="script")
    send()
    assert len(re.findall('id="secret"', send(follow=True).text)) == 1
    assert ('id="secret"' in browser.get(page).text, made.count()) == (False, 1)
    browser.form(page, action, name="script")()
    assert made.count() == 2


def test_a_form_counts_again_once_something_else_was_done(manager):
    browser = Browser(manager.user)
    make = browser.form("/account/", name="script")
    make()
    revoke = browser.form("/account/", f"/account/tokens/{manager.user.tokens.get().pk}/revoke/")
    assert [revoke().url, revoke().url] == ["/account/"] * 2
    make()
    assert manager.user.tokens.count() == 1


def test_signing_in_or_out_twice_is_no_error(manager):
    browser = Browser()
    sign_in = browser.form("/sign-in/", username="manager", password=PASSWORD)
    assert [sign_in().url, sign_in().url] == ["/"] * 2
    sign_out = browser.form("/", "/sign-out/")
    assert [sign_out().url, sign_out().url] == ["/sign-in/"] * 2


def test_a_stale_form_and_a_reloaded_action_get_pages_of_ours(project, manager):
    browser = Browser(manager.user)
    stale = browser.form("/account/", name="script", csrfmiddlewaretoken="x" * 64)()
    reloaded = browser.get(f"/projects/{project.pk}/people/{manager.user.pk}/reset-link/")
    assert [(page.status_code, "Back to your projects" in page.text) for page in (stale, reloaded)] == [
        (403, True),
        (405, True),
    ]
