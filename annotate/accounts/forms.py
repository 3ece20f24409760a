"""Forms for a person's own account."""

from django import forms

from annotate.accounts.models import Token


class TokenForm(forms.ModelForm[Token]):
    class Meta:
        model = Token
        fields = ["name"]
