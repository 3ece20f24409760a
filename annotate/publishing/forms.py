"""The choices that go into a release."""

from typing import Any

from django import forms

from annotate.publishing.models import OPTIONS, Licence, Release


class ReleaseForm(forms.ModelForm[Release]):
    class Meta:
        model = Release
        fields = OPTIONS
        widgets = {"description": forms.Textarea({"rows": 3}), "terms": forms.Textarea({"rows": 2})}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["licence"].widget.choices = [("", "Choose one"), *Licence.choices]
