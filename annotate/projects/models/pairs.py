"""Pairs, the batches that they came in, and what every set of links on a pair has in common."""

import random
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

import ists.pairs
from annotate.projects.models.assignments import OPEN_LANE, Assignment
from annotate.projects.models.projects import Project
from ists.chunks import Chunks
from ists.links import Link
from ists.scheme import Scheme


def joined(names: Collection[str]) -> str:
    """Labels' names as one column, in order. Each stands between line ends, so none is found inside another."""
    return "".join(f"\n{name}" for name in sorted(names)) + "\n" if names else ""


def parted(column: str) -> list[str]:
    return column.split("\n")[1:-1]


class Stage(models.TextChoices):
    IMPORTING = "importing"
    READY = "ready"
    REMOVING = "removing"
    #: Its row stays, so that its number is never another batch's.
    REMOVED = "removed"


class BatchQuerySet(models.QuerySet["Batch"]):
    def with_pairs(self) -> Self:
        """Those that are ready, less any that only brought gold or predictions for earlier pairs."""
        return self.filter(Exists(Pair.objects.filter(batch=OuterRef("pk"))), stage=Stage.READY)


class Batch(models.Model):
    """One import: who, when, which files, and through `Pair.batch` which pairs."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="batches", db_index=False)
    #: What people call it by, from 1 in each project.
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=120)
    files = models.JSONField(default=list)
    #: The names of their other columns, which its pairs keep as metadata.
    columns = models.JSONField(default=list)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.READY)
    #: What its import found, as `exchange.matching.Counts`.
    counts = models.JSONField(default=dict)
    #: What its import, and then its removal, said.
    message = models.TextField(blank=True)
    #: Its place in the queue, lowest first. Batches without one come last, and are served as one.
    rank = models.PositiveIntegerField(null=True)
    #: The queue hands out none of its pairs.
    paused = models.BooleanField(default=False)

    objects = BatchQuerySet.as_manager()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_batch_per_number")]

    def __str__(self) -> str:
        return f"Batch {self.number} ({self.name})"


class State(models.TextChoices):
    OPEN = "open"
    DISPUTED = "disputed"
    GOLD = "gold"
    EXCLUDED = "excluded"
    REPLACED = "replaced"


class PairQuerySet(models.QuerySet["Pair"]):
    def published(self) -> Self:
        return self.filter(position__lte=F("project__last_position"))


def draw() -> float:
    return random.random()


def chunks_from_json(starts: list[int] | None) -> Chunks | None:
    return None if starts is None else tuple(starts)


class Pair(models.Model):
    """Two sentences with fixed tokens. Correcting their text makes a new row that `replaces` this one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="all_pairs", db_index=False)
    batch = models.ForeignKey(Batch, models.RESTRICT, related_name="pairs", db_index=False)
    #: Its place in the project, from 1; null once it has been replaced. A removed batch leaves a gap.
    position = models.PositiveIntegerField(null=True)
    #: The id that files give it.
    key = models.CharField(max_length=200)
    text1 = models.TextField()
    text2 = models.TextField()
    tokens1 = models.JSONField()
    tokens2 = models.JSONField()
    #: The `duplicates.digest` of its sentences, by which an import knows it again.
    digest = models.BigIntegerField(default=0)
    #: The chunks that came with the file, if any.
    chunks1 = models.JSONField(null=True)
    chunks2 = models.JSONField(null=True)
    metadata = models.JSONField(default=dict)
    replaces = models.OneToOneField("self", models.SET_NULL, null=True, related_name="replaced_by")
    #: A random number in [0, 1) that fixes the pair's place in a random queue.
    draw = models.FloatField(default=draw)

    #: The latest one that took it in. Work on the pair counts towards the quotas of that one.
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="pairs", db_index=False)
    #: Who may take its free places: the people of the assignment with this id, or anyone. It is a plain number because
    #: PostgreSQL keeps no order in an index behind a null.
    lane = models.PositiveBigIntegerField(default=OPEN_LANE)
    #: Where it is not empty, only these people in its lane may, `listed`.
    reserved = models.TextField(blank=True, default="")
    #: How many people its assignment has dealt it to, and whether blind. Zero leaves both to its lots.
    dealt = models.PositiveSmallIntegerField(default=0)
    dealt_blind = models.BooleanField(default=False)
    #: Two numbers between 0 and 100, which the project's overlap and blind share are held against. See `review.lots`.
    lots = models.JSONField(null=True)

    # Decided when the first person opens the pair: as it was dealt, or by the project's settings of that moment.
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
            models.Index(fields=["batch", "state", "position"], name="pairs_by_batch"),
            models.Index(fields=["project", "digest"], name="pairs_by_sentences"),
            models.Index(fields=["project", "position"], condition=Q(flagged=True), name="flagged_pairs"),
            models.Index(fields=["project", "position"], condition=Q(revised=True), name="revised_pairs"),
            models.Index(fields=["project", "planned"], condition=Q(vacant=True, planned__gt=0), name="begun_pairs"),
            models.Index(fields=["lane", "batch", "position"], condition=Q(vacant=True), name="lanes_in_file_order"),
            models.Index(fields=["lane", "batch", "draw"], condition=Q(vacant=True), name="lanes_in_random_order"),
            models.Index(fields=["lane", "batch", "confidence"], condition=Q(vacant=True), name="lanes_by_confidence"),
            models.Index(
                fields=["project", "lane", "reserved"],
                condition=Q(vacant=True, reserved__gt=""),
                name="reserved_pairs",
            ),
            models.Index(
                fields=["assignment", "batch", "state"],
                condition=Q(assignment__isnull=False),
                name="pairs_by_assignment",
            ),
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
