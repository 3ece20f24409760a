"""Forms for projects and their people."""

from copy import copy
from typing import Any, TypeVar

from django import forms
from django.db.models import Model
from django.http import QueryDict

from annotate.projects.models import Invitation, Membership, Project
from annotate.projects.projects import SETTINGS
from annotate.projects.schemes import PRESET_CHOICES, uploaded_scheme
from ists.errors import InputError
from ists.scheme_files import preset

M = TypeVar("M", bound=Model)


class ChangesForm(forms.ModelForm[M]):
    """Remembers in the page what it showed, so that it saves only what the person changed and notices a clash."""

    def __init__(self, data: QueryDict | None, instance: M) -> None:
        # Browsers send line ends as CR LF.
        sent = data and {name: str(data[name]).replace("\r\n", "\n") for name in data}
        super().__init__(sent or None, instance=copy(instance))
        for name, field in self.fields.items():
            field.show_hidden_initial = not sent or self.add_initial_prefix(name) in sent
            if isinstance(self.initial[name], str):
                self.initial[name] = self.initial[name].replace("\r\n", "\n").strip()

    @property
    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def clean(self) -> None:
        for name in self.changed_data:
            field, shown, now = self.fields[name], self.add_initial_prefix(name), self.initial[name]
            if not field.show_hidden_initial or self.cleaned_data.get(name, now) == now:
                continue
            if field.has_changed(now, self.data[shown]):
                self.data = {**self.data, shown: now}  # Having been told, they may save again.
                value = dict(getattr(field, "choices", ())).get(now, now)
                self.add_error(name, f"Someone else has changed this since you opened the page, to: “{value}”.")


class NewProjectForm(forms.ModelForm[Project]):
    scheme = forms.ChoiceField(
        choices=PRESET_CHOICES, required=False, help_text="What is linked, and its labels. You can edit them later."
    )
    scheme_file = forms.FileField(label="A TOML file", required=False)

    class Meta:
        model = Project
        fields = ["name", "language1", "language2", "aligner", "blind_percent", "overlap_percent"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["language1"].required = self.fields["language2"].required = False

    def clean(self) -> None:
        super().clean()
        file = self.cleaned_data.pop("scheme_file", None)
        try:
            self.cleaned_data["scheme"] = (
                uploaded_scheme(file) if file else preset(self.cleaned_data.get("scheme") or "semeval")
            )
        except InputError as error:
            self.add_error("scheme_file", str(error))
        for name in ("language1", "language2"):
            self.cleaned_data[name] = self.cleaned_data.get(name) or "en"


class SettingsForm(ChangesForm[Project]):
    class Meta:
        model = Project
        fields = SETTINGS

    def __init__(self, data: QueryDict | None, instance: Project) -> None:
        super().__init__(data, instance)
        if not instance.scheme.chunked:
            del self.fields["wholly_blind"]


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ["role", "practice_pairs"]


class MemberForm(ChangesForm[Membership]):
    class Meta:
        model = Membership
        fields = ["role", "practice_pairs"]
