"""Uploads that wait to be imported, and what is remembered of imports."""

import uuid

from django.db import models

from annotate.jobs.models import Job
from annotate.projects.models import Project
from annotate.review.models import Gold


class Upload(models.Model):
    """Files in Django's storage, where a worker on any host finds them."""

    #: Null once the project is gone: the row stays until its files have been swept away.
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="uploads")
    names = models.JSONField()
    size = models.PositiveBigIntegerField()
    folder = models.UUIDField(default=uuid.uuid4)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return ", ".join(self.names)

    @property
    def stored_names(self) -> list[str]:
        """No part of a user's file name is part of a path in storage."""
        return [f"uploads/{self.folder}-{number}" for number in range(len(self.names))]


class Import(models.Model):
    """A finished import, known by a digest of its pairs, whatever the files' names and encoding."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports", db_index=False)
    digest = models.CharField(max_length=64)
    gold = models.BooleanField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "digest"], name="pairs_are_imported_once")]

    def __str__(self) -> str:
        return f"Import {self.pk}"


class Provenance(models.Model):
    """How imported gold was made, as its JSON Lines file told it."""

    gold = models.OneToOneField(Gold, models.CASCADE, primary_key=True, related_name="provenance")
    record = models.JSONField()

    def __str__(self) -> str:
        return f"Provenance of gold {self.pk}"
