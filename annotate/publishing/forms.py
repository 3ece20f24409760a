"""The choices that go into a release."""

from django import forms

from annotate.publishing.models import OPTIONS, Release


class ReleaseForm(forms.ModelForm[Release]):
    class Meta:
        model = Release
        fields = OPTIONS
        widgets = {"description": forms.Textarea({"rows": 3}), "terms": forms.Textarea({"rows": 2})}
