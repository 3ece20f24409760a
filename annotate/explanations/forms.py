"""The two sentences to explain."""

from typing import Any

from django import forms

from annotate.projects.models import Project
from annotate.suggestions.serializers import MAX_TEXT
from ists.languages import ENGLISH, language_names


class SentencesForm(forms.Form):
    text1 = forms.CharField(label="Sentence 1", max_length=MAX_TEXT, widget=forms.Textarea({"rows": 2, "dir": "auto"}))
    text2 = forms.CharField(label="Sentence 2", max_length=MAX_TEXT, widget=forms.Textarea({"rows": 2, "dir": "auto"}))

    def __init__(self, project: Project, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if project.languages != ENGLISH:
            for field, code in zip(self.fields.values(), project.languages, strict=True):
                field.label = f"{field.label}, in {language_names()[code]}"
