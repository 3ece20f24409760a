"""Projects, the people in them, and their pairs."""

import json
import random
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

import ists.pairs
from aligner.catalog import METHODS
from ists.chunks import Chunks
from ists.languages import Languages, language_names
from ists.links import Link
from ists.scheme import Scheme
from ists.scheme_files import SEMEVAL, scheme_from


class Role(models.TextChoices):
    """In rising order: each role may do all that the ones before it may."""

    ANNOTATOR = "annotator"
    ADJUDICATOR = "adjudicator"
    MANAGER = "manager"


class QueueOrder(models.TextChoices):
    FILE = "file", "File order"
    RANDOM = "random", "Random"
    LEAST_CONFIDENT = "least_confident", "Least confident first"


def _between(low: int, high: int) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(low), MaxValueValidator(high)]


def language_choices() -> list[tuple[str, str]]:
    return list(language_names().items())


def scheme_as_text(scheme: Scheme) -> str:
    return "" if scheme == SEMEVAL else json.dumps(scheme.json)


@lru_cache(maxsize=256)
def _scheme(text: str) -> Scheme:
    return scheme_from(json.loads(text)) if text else SEMEVAL


def joined(names: Collection[str]) -> str:
    """Labels' names as one column, in order. Each stands between line ends, so none is found inside another."""
    return "".join(f"\n{name}" for name in sorted(names)) + "\n" if names else ""


def parted(column: str) -> list[str]:
    return column.split("\n")[1:-1]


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
        validators=_between(0, 100),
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
        validators=_between(0, 100),
        help_text="Pairs that go to several people. Agreement is measured on these alone.",
    )
    overlap_people = models.PositiveSmallIntegerField(
        "people on an overlap pair", default=2, validators=_between(2, 10)
    )
    queue_order = models.CharField(max_length=20, choices=QueueOrder, default=QueueOrder.FILE)
    lease_minutes = models.PositiveSmallIntegerField(
        "lease (minutes)",
        default=60,
        validators=_between(1, 10_080),
        help_text="How long an unfinished pair waits for its annotator after their last edit.",
    )
    guidelines = models.TextField(
        blank=True,
        max_length=50_000,
        help_text="Shown in the editor in place of the standard text, which is used while this is empty.",
    )
    #: How many pairs are published. An import stages its pairs at later positions and then raises this.
    size = models.PositiveIntegerField(default=0, editable=False)
    #: Raised to have untouched pairs suggested again by the same model, as after a change to the graph.
    suggestion_round = models.PositiveIntegerField(default=0, editable=False)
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
        return Pair.objects.filter(project=self, position__lte=self.size)

    @property
    def queue_field(self) -> str:
        """The field of a pair by which the queue is sorted."""
        return {"file": "position", "random": "draw", "least_confident": "confidence"}[self.queue_order]

    def viewer_is(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    @property
    def viewer_manages(self) -> bool:
        return self.viewer_is(Role.MANAGER)

    @property
    def viewer_adjudicates(self) -> bool:
        return self.viewer_is(Role.ADJUDICATOR)


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=12, choices=Role, default=Role.ANNOTATOR)
    #: How many gold pairs the queue gives this person as practice before real work.
    practice_pairs = models.PositiveSmallIntegerField(default=0, validators=_between(0, 100))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_project")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} in {self.project}"


class Invitation(models.Model):
    """A link that admits one person. Only its digest is stored."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=12, choices=Role, default=Role.ANNOTATOR)
    practice_pairs = models.PositiveSmallIntegerField(
        default=0,
        validators=_between(0, 100),
        help_text="Gold pairs to practise on, with feedback. They come first once the project has gold.",
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()
    used_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, editable=False, related_name="+")

    def __str__(self) -> str:
        return f"Invitation to {self.project} as {self.role}"


class ResetLink(models.Model):
    """A link at which a member sets a new password. Only its digest is stored."""

    membership = models.ForeignKey(Membership, models.CASCADE, related_name="reset_links")
    digest = models.CharField(max_length=64, unique=True)
    #: A digest of the password hash that it replaces: once that has changed, the link is spent.
    password = models.CharField(max_length=64)
    made_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Reset link for {self.membership.user}"


class State(models.TextChoices):
    OPEN = "open"
    DISPUTED = "disputed"
    GOLD = "gold"
    EXCLUDED = "excluded"
    REPLACED = "replaced"


class PairQuerySet(models.QuerySet["Pair"]):
    def published(self) -> Self:
        return self.filter(position__lte=F("project__size"))


def draw() -> float:
    return random.random()


def chunks_from_json(starts: list[int] | None) -> Chunks | None:
    return None if starts is None else tuple(starts)


class Pair(models.Model):
    """Two sentences with fixed tokens. Correcting their text makes a new row that `replaces` this one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    #: Its place in the project, from 1; null once it has been replaced.
    position = models.PositiveIntegerField(null=True)
    #: The id that files give it.
    key = models.CharField(max_length=200)
    text1 = models.TextField()
    text2 = models.TextField()
    tokens1 = models.JSONField()
    tokens2 = models.JSONField()
    #: The chunks that came with the file, if any.
    chunks1 = models.JSONField(null=True)
    chunks2 = models.JSONField(null=True)
    metadata = models.JSONField(default=dict)
    replaces = models.OneToOneField("self", models.SET_NULL, null=True, related_name="replaced_by")
    #: A random number in [0, 1) that fixes the pair's place in a random queue.
    draw = models.FloatField(default=draw)

    # Decided when the first person opens the pair, by the project's settings of that moment.
    planned = models.PositiveSmallIntegerField(default=0)
    blind = models.BooleanField(default=False)
    #: It is blind, and the model's chunks are withheld too.
    wholly_blind = models.BooleanField(default=False)

    excluded = models.BooleanField(default=False)
    #: While its gold is a person's decision: the id of the newest revision that they had before them.
    reviewed = models.PositiveBigIntegerField(null=True)

    # Derived by `review.state.standing`, and stored so that the queue can use indexes.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    vacant = models.BooleanField(default=True)
    flagged = models.BooleanField(default=False)
    #: Work that differs from its gold was submitted after a person had settled it.
    revised = models.BooleanField(default=False)
    #: Editors have fetched it ahead, and no one has seen it, so its suggestion may still be renewed.
    ahead = models.BooleanField(default=False)
    #: The tags in its gold or, until there is gold, in its submitted work, `joined`.
    link_types = models.TextField(blank=True, default="")

    # Of the latest suggestion: the model and round that made it, and how sure it was.
    suggested_by = models.CharField(max_length=100, blank=True, default="")
    confidence = models.FloatField(null=True)

    objects = PairQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "position"], name="one_pair_per_position"),
            models.UniqueConstraint(
                fields=["project", "key"], condition=Q(position__isnull=False), name="one_pair_per_key"
            ),
        ]
        indexes = [
            models.Index(fields=["project", "state", "position"], name="pairs_by_state"),
            models.Index(fields=["project"], condition=Q(vacant=True, suggested_by=""), name="unsuggested_pairs"),
            models.Index(fields=["project", "position"], condition=Q(flagged=True), name="flagged_pairs"),
            models.Index(fields=["project", "position"], condition=Q(revised=True), name="revised_pairs"),
            models.Index(fields=["project", "planned"], condition=Q(vacant=True, planned__gt=0), name="begun_pairs"),
            models.Index(fields=["project", "position"], condition=Q(vacant=True), name="queue_in_file_order"),
            models.Index(fields=["project", "draw"], condition=Q(vacant=True), name="queue_in_random_order"),
            models.Index(fields=["project", "confidence"], condition=Q(vacant=True), name="queue_by_confidence"),
        ]

    def __str__(self) -> str:
        return f"Pair {self.key}"

    @property
    def chunked(self) -> bool:
        return bool(self.chunks1 and self.chunks2)

    def to_ists(self) -> ists.pairs.Pair:
        """The pair as it was imported, without links."""
        chunks = chunks_from_json(self.chunks1), chunks_from_json(self.chunks2)
        return ists.pairs.Pair(self.key, tuple(self.tokens1), tuple(self.tokens2), *chunks, metadata=self.metadata)


class Alignment(models.Model):
    """Chunk boundaries and links for a pair: what a suggestion, a revision and gold have in common."""

    chunks1 = models.JSONField()
    chunks2 = models.JSONField()
    links = models.JSONField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def links_under(self, scheme: Scheme) -> list[dict[str, Any]]:
        """Links are stored with the names that their labels had then, so they are always read through this."""
        return renamed(self.links, scheme)

    def ists_links(self, scheme: Scheme) -> tuple[Link, ...]:
        return tuple(map(Link.from_json, self.links_under(scheme)))

    def applied_to(self, pair: Pair, scheme: Scheme) -> ists.pairs.Pair:
        """`pair` with these chunks and links."""
        chunks1, chunks2 = tuple(self.chunks1), tuple(self.chunks2)
        return replace(pair.to_ists(), chunks1=chunks1, chunks2=chunks2, links=self.ists_links(scheme))


def renamed(links: list[dict[str, Any]], scheme: Scheme) -> list[dict[str, Any]]:
    return [{**link, "type": scheme.current(link["type"])} for link in links] if scheme.aliases else links
