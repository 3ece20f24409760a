"""Releases, and the pseudonyms that people have in them."""

import uuid

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.utils import timezone

from annotate.projects.models import Project
from annotate.projects.models.projects import between

MAX_TEXT = 5000


class Licence(models.TextChoices):
    """By their ids on the Hugging Face hub."""

    CC_BY = "cc-by-4.0", "CC BY 4.0"
    CC_BY_SA = "cc-by-sa-4.0", "CC BY-SA 4.0"
    CC_BY_NC = "cc-by-nc-4.0", "CC BY-NC 4.0"
    CC_BY_NC_SA = "cc-by-nc-sa-4.0", "CC BY-NC-SA 4.0"
    CC0 = "cc0-1.0", "CC0 1.0"
    ODC_BY = "odc-by", "ODC-By 1.0"
    MIT = "mit", "MIT"
    APACHE = "apache-2.0", "Apache 2.0"
    OTHER = "other", "Other terms"


class Release(models.Model):
    """A data set as a zip in Django's storage. Deleting it keeps the row and its splits, and frees no number."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True)

    licence = models.CharField(max_length=20, choices=Licence, help_text="The sentences' own licence must allow it.")
    terms = models.TextField(
        "licence notes",
        blank=True,
        max_length=MAX_TEXT,
        help_text="Credit that the sources ask for or, with “Other terms”, the terms themselves. Markdown.",
    )
    description = models.TextField(
        blank=True,
        max_length=MAX_TEXT,
        help_text="What the data is for, where the sentences came from, and how to cite it. Markdown.",
    )
    dev = models.PositiveSmallIntegerField("dev (%)", default=10, validators=between(0, 100))
    test = models.PositiveSmallIntegerField("test (%)", default=10, validators=between(0, 100))
    seed = models.PositiveIntegerField(default=0, validators=between(0, 2**31 - 1))
    resplit = models.BooleanField(
        "split afresh", default=False, help_text="Earlier test sentences may then be in train. The card says so."
    )
    hidden_columns = models.BooleanField(
        "include hidden columns", default=False, help_text="Otherwise only the columns that annotators see go in."
    )
    keep_names = models.BooleanField(
        "leave people's names in the text",
        default=False,
        help_text="Otherwise they become “[name]” in guidelines, columns, and the names of batches, files and systems.",
    )

    #: The number of the release that began its splits.
    series = models.PositiveIntegerField()
    #: Names its files in storage.
    folder = models.UUIDField(default=uuid.uuid4)
    #: What the zip is called when it is downloaded, less the ending.
    stem = models.CharField(max_length=200)
    size = models.PositiveBigIntegerField(default=0)
    sha256 = models.CharField(max_length=64)
    #: How many pairs it has by split, and how many were left out by reason.
    splits = models.JSONField(default=dict)
    left_out = models.JSONField(default=dict)
    #: What its maker should check before passing it on. They are not in the zip.
    notes = models.JSONField(default=list)
    card = models.TextField()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_release_per_number")]

    def __str__(self) -> str:
        return f"Release {self.number}"

    def clean(self) -> None:
        if max(len(self.terms), len(self.description)) > MAX_TEXT:
            raise ValidationError(f"The description and the licence notes may each have {MAX_TEXT:,} characters.")
        if self.licence == Licence.OTHER and not self.terms.strip():
            raise ValidationError("With “Other terms”, give the terms in the licence notes.")
        if self.dev + self.test > 100:
            raise ValidationError("Dev and test together can have at most 100%.")

    @property
    def pairs(self) -> int:
        return sum(self.splits.values())

    @property
    def card_text(self) -> str:
        """The card without its YAML header."""
        return self.card.partition("\n---\n\n")[2]


#: The choices that a release takes over from the one before it, and those that are made anew each time.
REMEMBERED = ("licence", "terms", "description", "dev", "test", "seed")
OPTIONS = (*REMEMBERED, "resplit", "hidden_columns", "keep_names")


class Pseudonym(models.Model):
    """What someone is called in every release of a project."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="pseudonyms", db_index=False)
    number = models.PositiveIntegerField()
    #: Null once the account is gone: the row stays, so that its number is never another person's.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="one_pseudonym_per_number"),
            models.UniqueConstraint(fields=["project", "user"], name="one_pseudonym_per_person"),
        ]

    def __str__(self) -> str:
        return f"person-{self.number}"
