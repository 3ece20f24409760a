"""A project, with its settings."""

import json
from functools import lru_cache
from typing import TYPE_CHECKING

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import F, OrderBy
from django.urls import reverse

from aligner.catalog import METHODS, REFITTABLE
from ists.languages import Languages, language_names
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL, scheme_from

if TYPE_CHECKING:
    from annotate.projects.models.pairs import PairQuerySet


class Role(models.TextChoices):
    """In rising order: each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    MANAGER = "manager"


class QueueOrder(models.TextChoices):
    FILE = "file", "File order"
    RANDOM = "random", "Random"
    LEAST_CONFIDENT = "least_confident", "Least confident first"


class QuickLearning(models.TextChoices):
    ON = "on"
    #: By a manager's Promote or Roll back, so that their choice stands.
    PAUSED = "paused"
    OFF = "off"


def between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def language_choices() -> list[tuple[str, str]]:
    return list(language_names().items())


def scheme_as_text(scheme: Scheme) -> str:
    return "" if scheme == SEMEVAL else json.dumps(scheme.json)


@lru_cache(maxsize=256)
def _scheme(text: str) -> Scheme:
    return scheme_from(json.loads(text)) if text else SEMEVAL


class Project(models.Model):
    name = models.CharField(
        max_length=80,
        unique=True,
        validators=[
            RegexValidator(
                r"\A\w([\w .,()+-]*[\w)])?\Z",
                "A project's name also names its exported files. Use letters, digits, spaces and . , ( ) + - _, "
                "and begin and end with a letter or digit.",
            )
        ],
    )
    #: `scheme`, as JSON. Empty for the task's own.
    scheme_text = models.TextField(blank=True, default="", editable=False)
    language1 = models.CharField("language of sentence 1", max_length=2, choices=language_choices, default="en")
    language2 = models.CharField("language of sentence 2", max_length=2, choices=language_choices, default="en")
    aligner = models.CharField(
        max_length=20,
        choices=[(method, method) for method in METHODS],
        default="default",
        help_text="The model that suggests links. “default” takes the best for the scheme and the languages.",
    )
    blind_percent = models.PositiveSmallIntegerField(
        "blind pairs (%)",
        default=10,
        validators=between(0, 100),
        help_text="Served without suggestions, to measure how far suggestions sway people.",
    )
    wholly_blind = models.BooleanField(
        "blind pairs also hide the model's chunks",
        default=False,
        help_text="Where the file gave no chunks, people then draw the boundaries themselves.",
    )
    overlap_percent = models.PositiveSmallIntegerField(
        "overlap (%)",
        default=0,
        validators=between(0, 100),
        help_text="Pairs that go to several people. Agreement is measured on these alone.",
    )
    overlap_people = models.PositiveSmallIntegerField("people on an overlap pair", default=2, validators=between(2, 10))
    queue_order = models.CharField(max_length=20, choices=QueueOrder, default=QueueOrder.FILE)
    lease_minutes = models.PositiveSmallIntegerField(
        "lease (minutes)",
        default=60,
        validators=between(1, 10_080),
        help_text="How long an unfinished pair waits for its annotator after their last edit.",
    )
    guidelines = models.TextField(
        blank=True,
        max_length=50_000,
        help_text="Markdown, shown in place of the standard text. Annotate → Guidelines has a preview and versions.",
    )
    #: The number of their present version. The first is what the project began with.
    guidelines_version = models.PositiveIntegerField(default=1, editable=False)
    annotators_explain = models.BooleanField(
        "annotators may use Explain",
        default=False,
        help_text="It would show them the model's links for any sentences, those of a blind pair too.",
    )
    #: The names of the files' other columns that people see beside a pair.
    shown_columns = models.JSONField(default=list, blank=True)
    archived = models.BooleanField(default=False)
    #: The queue hands out only the pairs of pilots.
    piloting = models.BooleanField(default=False, editable=False)
    #: How many pairs are published.
    size = models.PositiveIntegerField(default=0, editable=False)
    #: Pairs up to this position are published. An import stages its pairs at later ones and then raises this.
    last_position = models.PositiveIntegerField(default=0, editable=False)
    #: Raised to have untouched pairs suggested again by the same model, as after a change to the graph.
    suggestion_round = models.PositiveIntegerField(default=0, editable=False)
    quick_learning = models.CharField(max_length=6, choices=QuickLearning, default=QuickLearning.ON, editable=False)
    #: Gold with a higher id counts towards the next round of quick learning.
    quick_seen = models.PositiveBigIntegerField(default=0, editable=False)
    created = models.DateTimeField(auto_now_add=True)

    #: The role of the user on whose behalf `access` fetched the project.
    role: Role

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    @property
    def scheme(self) -> Scheme:
        return _scheme(self.scheme_text)

    @property
    def languages(self) -> Languages:
        return self.language1, self.language2

    @property
    def pairs(self) -> "PairQuerySet":
        """The published pairs: neither staged by a running import nor replaced by a corrected text."""
        return self.all_pairs.filter(position__lte=self.last_position)

    @property
    def queue_field(self) -> str:
        """The field of a pair by which the queue is sorted."""
        return {"file": "position", "random": "draw", "least_confident": "confidence"}[self.queue_order]

    @property
    def queue_ordering(self) -> tuple[OrderBy, ...]:
        """Sorts pairs by how soon someone may ask for them."""
        return (
            F("batch__paused").asc(),
            F("assignment__pilot").asc(nulls_last=True),
            F("batch__rank").asc(nulls_last=True),
            F("lane").desc(),
            F(self.queue_field).asc(nulls_first=True),
        )

    @property
    def learns_quickly(self) -> bool:
        return self.quick_learning == QuickLearning.ON and self.aligner in REFITTABLE and not self.archived

    def pause_quick_learning(self) -> None:
        Project.objects.filter(pk=self.pk, quick_learning=QuickLearning.ON).update(quick_learning=QuickLearning.PAUSED)

    def viewer_is(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def viewer_manages(self) -> bool:
        return self.viewer_is(Role.MANAGER)

    @property
    def viewer_adjudicates(self) -> bool:
        return self.viewer_is(Role.ADJUDICATOR)

    @property
    def viewer_explains(self) -> bool:
        return self.annotators_explain or self.viewer_adjudicates
