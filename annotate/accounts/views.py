"""The account page, and the password forms."""

from django import forms
from django.contrib.auth import views as auth
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.accounts.forms import TokenForm
from annotate.accounts.tokens import issue_token


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        _, secret = issue_token(user=user, **form.cleaned_data)
        form = TokenForm()
    return render(request, "accounts/account.html", {"form": form, "secret": secret, "tokens": user.tokens.all()})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in(request).tokens, pk=token_id).delete()
    return redirect("account")


class ChangePassword(SuccessMessageMixin[forms.Form], auth.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("account")
    success_message = "Your password has been changed."


class ResetPassword(auth.PasswordResetConfirmView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("projects")
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
