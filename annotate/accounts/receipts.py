"""Makes every form safe to send twice: a repeat gets the first one's answer, and nothing is done again.

Each rendering of a page masks the CSRF token anew, so two equal requests are one page's form sent twice.
"""

import time
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotate.accounts.models import Receipt

KEPT_FOR = timedelta(minutes=10)
SECONDS_TO_WAIT = 30
_BUSY = "This form was sent twice, and the first has not been answered yet. Go back and reload to see what it did."


class ReceiptMiddleware:
    """It lies outside the session's middleware, so that a repeat is answered only once the session is saved."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_form(request):
            return self.get_response(request)
        key = _keyed(request.get_full_path(), request.body)
        session = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        deadline = time.monotonic() + SECONDS_TO_WAIT
        while not _claim(key, _keyed(request.COOKIES[settings.CSRF_COOKIE_NAME])):
            if first := Receipt.objects.filter(pk=key).exclude(location="").first():
                # A browser that missed the answer to a sign-in needs its own.
                return (
                    HttpResponseRedirect(first.location)
                    if first.session == _keyed(session)
                    else self.get_response(request)
                )
            if time.monotonic() > deadline:
                return render(request, "400.html", {"reason": _BUSY}, status=409)
            time.sleep(0.05)

        response = self.get_response(request)
        if response.status_code == 302 and not getattr(response, "refused", False):
            if cookie := response.cookies.get(settings.SESSION_COOKIE_NAME):
                session = cookie.value
            Receipt.objects.filter(pk=key).update(session=_keyed(session), location=response["Location"])
        else:
            Receipt.objects.filter(pk=key).delete()
        return response


def _is_form(request: HttpRequest) -> bool:
    """Forms with files are left alone, since reading them is the view's business. Each is harmless to repeat."""
    return (
        request.method == "POST"
        and request.content_type == "application/x-www-form-urlencoded"
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and len(request.POST.get("csrfmiddlewaretoken", "")) == CSRF_TOKEN_LENGTH
    )


def _keyed(text: str, body: bytes = b"") -> str:
    """A form may hold a password, which a plain digest would expose to guessing."""
    return salted_hmac(__name__, text.encode() + b" " + body, algorithm="sha256").hexdigest()


def _claim(key: str, browser: str) -> bool:
    try:
        with transaction.atomic():
            # Once a browser has done something else, its earlier form is a new wish and no repeat.
            superseded = Q(browser=browser) & ~Q(pk=key) & ~Q(location="")
            Receipt.objects.filter(superseded | Q(created__lt=timezone.now() - KEPT_FOR)).delete()
            Receipt.objects.create(request=key, browser=browser)
    except IntegrityError:
        return False
    return True
