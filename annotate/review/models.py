"""Annotations with their revisions, gold, and threads of comments."""

from collections.abc import Iterable

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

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


class Condition(models.TextChoices):
    """How much of a model's opinion someone saw, from least to most."""

    BLIND = "blind", "Blind"
    MODEL_CHUNKS = "model_chunks", "Blind links on the model's chunks"
    ASSISTED = "assisted", "Assisted"


def least_blind(conditions: Iterable[str]) -> str:
    """The condition of what several people made, or of a comparison between them."""
    return max(conditions, key=Condition.values.index, default=Condition.BLIND.value)


class Annotation(models.Model):
    """One person's work on a pair. Its content is its latest revision."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotations", db_index=False)
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="annotations", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="annotations")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLANNED)
    status = models.CharField(max_length=10, choices=Status, default=Status.DRAFT)
    #: Null once it has been submitted: from then on the place is this person's for good.
    lease_until = models.DateTimeField(null=True)
    condition = models.CharField(max_length=12, choices=Condition, default=Condition.BLIND)
    #: The first suggestion that was shown; null for blind and practice pairs.
    suggestion = models.ForeignKey(Suggestion, models.RESTRICT, null=True, related_name="annotations")
    #: The latest one that the person asked for after that.
    resuggestion = models.ForeignKey(Suggestion, models.RESTRICT, null=True, related_name="+")
    latest = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    #: The last revision that was submitted before its author saw any feedback, gold or other person's work.
    independent = models.OneToOneField("Revision", models.SET_NULL, null=True, related_name="+")
    #: An editor has fetched it ahead of need, and has not shown it yet.
    unseen = models.BooleanField(default=False)
    flagged = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    #: When it was first submitted.
    submitted = models.DateTimeField(null=True)
    seconds = models.FloatField(default=0)
    #: For practice: the first submission's `ists.metric.Tally` against gold.
    tally = models.JSONField(null=True)

    # Derived by `state.outcome`, and zero unless it is submitted. All but the first are `acceptance.Acceptance`.
    differs_from_gold = models.BooleanField(default=False)
    accepted = models.PositiveSmallIntegerField(default=0)
    changed = models.PositiveSmallIntegerField(default=0)
    added = models.PositiveSmallIntegerField(default=0)
    removed = models.PositiveSmallIntegerField(default=0)
    as_suggested = models.BooleanField(default=False)

    #: The queue has just made it, so there are no comments to look for.
    new = False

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
    def counts_as_work(self) -> bool:
        """A draft may only echo its suggestion, and practice is practice."""
        return self.status == Status.SUBMITTED and self.kind != Kind.PRACTICE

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
    #: The version of the guidelines that it was made under; null for work from before they had versions.
    guidelines = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["annotation", "number"], name="revisions_never_fork")]
        indexes = [models.Index(fields=["annotation", "created", "seconds"], name="time_by_annotation")]

    def __str__(self) -> str:
        return f"Revision {self.number}"


class Origin(models.TextChoices):
    SOLE = "sole"
    AGREED = "agreed"
    #: A manager accepted what most of three or more people made.
    MAJORITY = "majority"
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
    condition = models.CharField(max_length=12, choices=Condition, default=Condition.BLIND)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair"], condition=Q(current=True), name="one_gold_per_pair")]

    def __str__(self) -> str:
        return f"Gold ({self.origin})"

    @property
    def assisted(self) -> bool:
        return self.condition == Condition.ASSISTED


class GoldDraft(Alignment):
    """An adjudicator's edits to a pair that are not gold yet. No one else sees them."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="gold_drafts", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    #: The `gold.version` of the pair that the edits began from.
    base = models.CharField(max_length=50)
    #: Which of the pair's differences have been decided; null where the edits began from gold.
    decided = models.JSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pair", "user"], name="one_gold_draft_per_person")]

    def __str__(self) -> str:
        return f"Draft of gold by {self.user}"


class Sighting(models.Model):
    """Someone was shown feedback or other people's work on a pair, so what they submit later is not independent."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="sightings", db_index=False)
    #: Null for everyone, those who join later included: the pair has been an example in the guidelines.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "user"], name="one_sighting_per_person"),
            models.UniqueConstraint(fields=["pair"], condition=Q(user=None), name="one_sighting_by_everyone"),
        ]

    def __str__(self) -> str:
        return f"Sighting by {self.user or 'everyone'}"


class Thread(models.Model):
    """Where the matters raised on one annotation stand: its comments, its flag and its being skipped."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    annotation = models.OneToOneField(Annotation, models.CASCADE, related_name="thread")
    #: The annotator has had the last word, and no one has answered.
    asked = models.BooleanField(default=False)
    #: It has a reply that the annotator has not read.
    unread = models.BooleanField(default=False)
    #: When the work was last sent back.
    returned = models.DateTimeField(null=True)
    #: Null while it is open.
    resolved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    #: Resolving it cleared a flag, which reopening it raises again.
    had_flag = models.BooleanField(default=False)
    updated = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Thread on annotation {self.annotation_id}"


class Occasion(models.TextChoices):
    """What a comment came with."""

    COMMENT = "comment"
    SKIP = "skip"
    SENT_BACK = "sent_back"


class Comment(models.Model):
    """Part of the thread on one annotation, which other annotators never see."""

    annotation = models.ForeignKey(Annotation, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    text = models.TextField(max_length=5000)
    occasion = models.CharField(max_length=10, choices=Occasion, default=Occasion.COMMENT)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Comment by {self.author}"


class Comparison(models.Model):
    """How two people's independent revisions of a pair compare, kept so that agreement is a sum, not a rescoring."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    pair = models.ForeignKey(Pair, models.CASCADE, related_name="comparisons")
    first = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    second = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    condition = models.CharField(max_length=12, choices=Condition, default=Condition.BLIND)
    #: How many chunks the two made between them, and how many of those the other made too.
    chunks = models.PositiveIntegerField(default=0)
    chunks_shared = models.PositiveIntegerField(default=0)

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
    condition = models.CharField(max_length=12, choices=Condition, default=Condition.BLIND)
    #: One for each person, sorted, so that equal cases can be counted by grouping. Types are `joined`.
    types = models.TextField()
    scores = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["project", "condition", "types", "scores", "pair"], name="shared_link_cases")]

    def __str__(self) -> str:
        return self.types
