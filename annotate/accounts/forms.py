"""Forms for a person's own account."""

from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.db import transaction

from annotate.accounts.models import Token
from annotate.accounts.tokens import revoke_tokens


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]


class ChangePasswordForm(PasswordChangeForm):
    keep_tokens = forms.BooleanField(
        required=False, label="Keep my API tokens", help_text="Otherwise they are revoked with the old password."
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        if not user.tokens.exists():
            del self.fields["keep_tokens"]

    @transaction.atomic
    def save(self, commit: bool = True) -> Any:
        if not self.cleaned_data.get("keep_tokens"):
            revoke_tokens(user=self.user)
        return super().save(commit)


class ResetPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    @transaction.atomic
    def save(self, commit: bool = True) -> Any:
        revoke_tokens(user=self.user)
        return super().save(commit)
