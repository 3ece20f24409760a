"""The account page, and the password form."""

from django import forms
from django.contrib.auth import views as auth
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate.accounts.access import signed_in
from annotate.accounts.forms import ChangePasswordForm, TokenForm
from annotate.accounts.tokens import issue_token, show_once


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = TokenForm(request.POST or None)
    if form.is_valid():
        _, secret = issue_token(user=user, **form.cleaned_data)
        show_once(request, "Your new token. It is shown only once.", secret)
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form, "tokens": user.tokens.all()})


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    get_object_or_404(signed_in(request).tokens, pk=token_id).delete()
    return redirect("account")


class ChangePassword(SuccessMessageMixin[forms.Form], auth.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("account")
    success_message = "Your password has been changed."
