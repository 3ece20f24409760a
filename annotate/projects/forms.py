"""Forms for projects and their people."""

from django import forms

from annotate.projects.models import Invitation, Membership, Project
from annotate.projects.projects import SETTINGS


class NewProjectForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = ["name", "aligner", "blind_percent", "overlap_percent"]


class SettingsForm(forms.ModelForm[Project]):
    class Meta:
        model = Project
        fields = SETTINGS


class InvitationForm(forms.ModelForm[Invitation]):
    class Meta:
        model = Invitation
        fields = ["role", "practice_pairs"]


class MemberForm(forms.ModelForm[Membership]):
    class Meta:
        model = Membership
        fields = ["role", "practice_pairs"]
