"""Uploads that wait to be imported, and what is remembered of imports."""

import uuid

from django.db import models

from annotate.jobs.models import Job
from annotate.projects.models import Batch, Pair, Project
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


class Amendment(models.Model):
    """What an import changed in a pair that was there already, kept so that removing its batch can undo it.

    Rows that may be deleted in bulk are named by plain ids.
    """

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="amendments")
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="amendments")
    #: The import made this pair, in the place of the one that it `replaces`. All that is earlier is then that one's.
    replaced = models.BooleanField(default=False)
    #: The pair's two lists of chunks before, if they were changed.
    earlier_chunks = models.JSONField(null=True)
    earlier_gold = models.BigIntegerField(null=True)
    earlier_reviewed = models.BigIntegerField(null=True)
    gold = models.BigIntegerField(null=True)
    suggestion = models.BigIntegerField(null=True)

    def __str__(self) -> str:
        return f"Amendment {self.pk}"


class Provenance(models.Model):
    """How imported gold was made, as its JSON Lines file told it."""

    gold = models.OneToOneField(Gold, models.CASCADE, primary_key=True, related_name="provenance")
    record = models.JSONField()

    def __str__(self) -> str:
        return f"Provenance of gold {self.pk}"
