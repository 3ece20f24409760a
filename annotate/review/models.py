"""Annotations with their revisions, gold, and comments."""

from django.conf import settings
from django.db import models
from django.db.models import Q

from annotate.projects.models import Alignment, Pair, Project
from annotate.suggestions.models import Suggestion


class Status(models.TextChoices):
    DRAFT = "draft"
    SUBMITTED = "submitted"
    SKIPPED = "skipped"
    #: Its lease ran out. The work is kept, and the pair is free for someone else.
    LAPSED = "lapsed"


class Kind(models.TextChoices):
    #: One of the annotations that the pair's gold waits for.
    PLANNED = "planned"
    #: It arrived after its place had gone to someone else. It is kept and shown, and does not decide gold.
    EXTRA = "extra"
    PRACTICE = "practice"


class Annotation(models.Model):
    """One person's work on a pair. Its content is its latest revision."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotations", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="annotations", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="annotations")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLANNED)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    #: Null once it has been submitted: from then on the place is this person's for good.
    lease_until = models.DateTimeField(null=True)
    #: The suggestion that was shown; null for blind and practice pairs.
    suggestion = models.ForeignKey(Suggestion, models.RESTRICT, null=True, related_name="annotations")
    latest = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    flagged = models.BooleanField(default=False)
    #: It is submitted, the pair is settled, and the two disagree.
    differs_from_gold = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    #: When it was first submitted.
    submitted = models.DateTimeField(null=True)
    seconds = models.FloatField(default=0)

    # What became of the suggestion's links, as last submitted.
    accepted = models.PositiveSmallIntegerField(default=0)
    changed = models.PositiveSmallIntegerField(default=0)
    added = models.PositiveSmallIntegerField(default=0)
    removed = models.PositiveSmallIntegerField(default=0)
    #: For practice: the first submission's `ists.metric.Tally` against gold.
    tally = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "user"], name="one_annotation_per_person")]
        indexes = [
            models.Index(fields=["project", "user", "status"], name="annotations_by_person"),
            models.Index(fields=["project", "lease_until"], condition=Q(status="draft"), name="leases"),
            models.Index(fields=["project", "user"], condition=Q(kind="practice"), name="practice_rounds"),
        ]

    def __str__(self) -> str:
        return f"Annotation {self.pk}"

    @property
    def holds_place(self) -> bool:
        return self.kind == Kind.PLANNED and self.status in (Status.DRAFT, Status.SUBMITTED)

    @property
    def revision_number(self) -> int:
        return self.latest.number if self.latest else 0


class Revision(Alignment):
    """One save. Each aligned link has an `origin`: accepted, changed or added."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    submitted = models.BooleanField()
    #: Active time since the revision before.
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "number"], name="revisions_never_fork")]

    def __str__(self) -> str:
        return f"Revision {self.number}"


class Origin(models.TextChoices):
    SOLE = "sole"
    AGREED = "agreed"
    ADJUDICATED = "adjudicated"
    IMPORTED = "imported"


class Gold(Alignment):
    """A pair's settled links. Reopening a pair clears `current` and keeps the row as history."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="golds")
    current = models.BooleanField(default=True)
    origin = models.CharField(max_length=12, choices=Origin)
    adjudicator = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    #: The boundaries were derived from the links, so the chunker must not learn from them.
    derived_chunks = models.BooleanField(default=False)
    #: Someone who worked on it saw a suggestion.
    assisted = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair"], condition=Q(current=True), name="one_gold_per_pair")]

    def __str__(self) -> str:
        return f"Gold ({self.origin})"


class Comment(models.Model):
    """Part of the thread on one annotation, which other annotators never see."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField(max_length=5000)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Comment by {self.author}"


class Comparison(models.Model):
    """How two people's submitted annotations of a pair compare, kept so that agreement is a sum, not a rescoring."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="comparisons")
    first = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    second = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    #: Either of the two saw a suggestion.
    assisted = models.BooleanField()

    # The fields of `ists.metric.Tally`, with the first person in gold's place.
    system_weight = models.FloatField()
    system_ali = models.FloatField()
    system_type = models.FloatField()
    system_score = models.FloatField()
    system_type_score = models.FloatField()
    gold_weight = models.FloatField()
    gold_ali = models.FloatField()
    gold_type = models.FloatField()
    gold_score = models.FloatField()
    gold_type_score = models.FloatField()

    def __str__(self) -> str:
        return f"Comparison {self.pk}"


class SharedLink(models.Model):
    """A link that several people made between the same words, with the labels that they gave it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="shared_links")
    #: Any of those people saw a suggestion.
    assisted = models.BooleanField()
    #: One for each person, sorted and joined by spaces, so that equal cases can be counted by grouping.
    types = models.TextField()
    scores = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["project", "assisted", "types", "scores", "pair"], name="shared_link_cases")]

    def __str__(self) -> str:
        return self.types
