"""The versions of a project's guidelines, and who has yet to see what changed."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotate.projects.models import Project


class Edition(models.Model):
    """One version, which never changes. The first is what the project began with, and is stored with the second."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="editions", db_index=False)
    number = models.PositiveIntegerField()
    #: Markdown. Empty for the standard text.
    text = models.TextField(blank=True)
    #: The pinned pairs by key, as `examples.Example`. They are copies, so they outlast a change of gold or a removal.
    examples = models.JSONField(default=dict)
    #: What changed, in its author's words.
    note = models.CharField(max_length=300, blank=True)
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_edition_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"


class Unread(models.Model):
    """The guidelines have changed since the version that this person knows."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    since = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_unread_per_person")]

    def __str__(self) -> str:
        return f"Unread since version {self.since}"
