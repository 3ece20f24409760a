"""Bulk-inserts a simulated project, as it would stand after two weeks of work. Set Django up before importing this."""

import random
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby, islice

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Model, OuterRef, Subquery
from django.utils import timezone

import ists.pairs
import ists.suggestions
from annotate.jobs.runs import run_now
from annotate.projects.duplicates import digest
from annotate.projects.models import Membership, Pair, Project, Role
from annotate.projects.projects import create_project
from annotate.quality import bulk
from annotate.quality.assigning import Assign
from annotate.quality.models import Action
from annotate.review.acceptance import with_origins
from annotate.review.agreement import compare
from annotate.review.models import (
    Annotation,
    Comment,
    Comparison,
    Condition,
    Gold,
    Origin,
    Revision,
    SharedLink,
    Status,
    Thread,
)
from annotate.review.state import outcome, standing
from annotate.review.work import Work
from annotate.suggestions.models import Suggestion
from benchmarks.sentences import mistaken, simulated_pairs
from ists.records import texts_of
from ists.scheme_files import SEMEVAL

ANNOTATORS = [f"annotator-{number}" for number in range(1, 6)]
_BATCH = 2000
_DAYS = 14


def seed_project(
    *, name: str = "Simulated", pairs: int, annotated: float = 0.5, overlap_percent: int = 20, seed: int = 0
) -> Project:
    """The first `pairs` of `simulated_pairs(seed)`, each with a suggestion, and the first share of them `annotated`.

    Its people are `manager`, `adjudicator` and ANNOTATORS. They have no passwords.
    """
    project = create_project(name=name, overlap_percent=overlap_percent, size=pairs, last_position=pairs)
    _member(project, "manager", Role.MANAGER)
    adjudicator = _member(project, "adjudicator", Role.ADJUDICATOR)
    annotators = [_member(project, username, Role.ANNOTATOR) for username in ANNOTATORS]
    simulation = _Simulation(project, annotators, adjudicator, round(pairs * annotated), random.Random(seed))
    truths = enumerate(islice(simulated_pairs(seed), pairs), 1)
    while batch := list(islice(truths, _BATCH)):
        with transaction.atomic():
            simulation.insert(batch)
    only = Subquery(Revision.objects.filter(annotation=OuterRef("pk")).values("pk"))
    project.annotations.update(latest=only, independent=only)
    flagged = project.annotations.filter(flagged=True).values_list("pk", "user")
    Thread.objects.bulk_create(Thread(project=project, annotation_id=pk, asked=True) for pk, _ in flagged)
    Comment.objects.bulk_create(Comment(annotation_id=pk, author_id=user, text="Is it right?") for pk, user in flagged)
    newest = Annotation.objects.filter(pair=OuterRef("pk")).order_by("-latest").values("latest")[:1]
    project.pairs.filter(golds__origin=Origin.ADJUDICATED).update(reviewed=Subquery(newest))
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")  # Over two weeks, autovacuum would have.
    return project


def assign_batch(project: Project, *, quota: int) -> Action:
    """Give the project's batch to ANNOTATORS, each with that quota."""
    people = project.memberships.filter(user__username__in=ANNOTATORS).values_list("user", flat=True)
    shares = project.overlap_percent, project.overlap_people, project.blind_percent
    deed = Assign([(user, quota) for user in people], *shares, whole=True)
    manager = User.objects.get(username="manager")
    action = bulk.start(project=project, user=manager, deed=deed, pairs=project.pairs, scope=str(project.batches.get()))
    if action.job:
        run_now(action.job)
        action.refresh_from_db()
    assert action.changed == project.size
    return action


def _member(project: Project, username: str, role: Role) -> User:
    user = User.objects.filter(username=username).first() or User.objects.create_user(username)
    Membership.objects.create(project=project, user=user, role=role)
    return user


class _Simulation:
    """A model and a team that each make slips, and the rows that they leave."""

    def __init__(
        self, project: Project, annotators: Sequence[User], adjudicator: User, annotated: int, rng: random.Random
    ) -> None:
        self.project, self.annotators, self.adjudicator = project, annotators, adjudicator
        self.annotated, self.rng = annotated, rng
        self.now = timezone.now()
        self.rows: list[Model] = []
        self.batch = project.batches.create(number=1, name="simulated.csv", files=["simulated.csv"])

    def insert(self, batch: Sequence[tuple[int, ists.pairs.Pair]]) -> None:
        self.rows = []
        for position, truth in batch:
            self._add_pair(position, truth)
        self._store(Pair, Suggestion, Annotation, Revision, Gold)
        revisions = [row for row in self.rows if isinstance(row, Revision)]
        for revision in revisions:
            revision.annotation.independent = revision
        for pair, annotations in groupby((revision.annotation for revision in revisions), lambda each: each.pair):
            comparisons, shared = compare(pair, annotations, pair.project.scheme)
            self.rows += [*(Comparison(**row) for row in comparisons), *(SharedLink(**row) for row in shared)]
        self._store(Comparison, SharedLink)

    def _store(self, *models: type[Model]) -> None:
        for model in models:
            model._default_manager.bulk_create([row for row in self.rows if isinstance(row, model)])

    def _add_pair(self, position: int, truth: ists.pairs.Pair) -> None:
        assert truth.chunks1 and truth.chunks2 and truth.links
        right = Work(truth.chunks1, truth.chunks2, truth.links, SEMEVAL)
        suggested = self._slipped(right, 0.15)
        links = tuple(ists.suggestions.SuggestedLink(link, self.rng.uniform(0.5, 1)) for link in suggested.links)
        output = ists.suggestions.Suggestion(right.chunks1, right.chunks2, links, self.rng.random())
        pair = Pair(
            project=self.project,
            batch=self.batch,
            digest=digest(*texts_of(truth)),
            position=position,
            key=str(position),
            text1=" ".join(truth.tokens1),
            text2=" ".join(truth.tokens2),
            tokens1=truth.tokens1,
            tokens2=truth.tokens2,
            chunks1=right.chunks1,
            chunks2=right.chunks2,
            suggested_by="default#0",
            confidence=output.confidence,
        )
        suggestion = Suggestion.of(pair, "default", output)
        self.rows += [pair, suggestion]
        if position <= self.annotated:
            self._annotate(pair, right, suggestion, self.now - timedelta(_DAYS * (1 - position / self.annotated)))

    def _annotate(self, pair: Pair, right: Work, suggestion: Suggestion, when: datetime) -> None:
        pair.planned = 2 if self.rng.random() * 100 < self.project.overlap_percent else 1
        pair.blind = self.rng.random() * 100 < self.project.blind_percent
        people = sorted(self.rng.sample(self.annotators, pair.planned), key=lambda user: user.pk)
        annotations, revisions = zip(
            *(self._submit(pair, user, right, None if pair.blind else suggestion, when) for user in people), strict=True
        )
        works = [Work.of(revision, SEMEVAL) for revision in revisions]
        agreed = all(map(works[0].agrees_with, works))
        gold = works[0] if agreed else right if self.rng.random() < 0.9 else None
        vars(pair).update(standing(pair, annotations, gold)._asdict())
        if gold:
            origin = Origin.SOLE if len(works) == 1 else Origin.AGREED if agreed else Origin.ADJUDICATED
            settled = {"origin": origin, "adjudicator": None if agreed else self.adjudicator, "created": when}
            self.rows.append(Gold(pair=pair, condition=annotations[0].condition, **settled, **gold.fields()))
        for annotation in annotations:
            vars(annotation).update(outcome(annotation, gold, SEMEVAL))
            annotation.latest = None  # It is stored first, and its revision after it.
        self.rows += [*annotations, *revisions]

    def _submit(
        self, pair: Pair, user: User, right: Work, shown: Suggestion | None, when: datetime
    ) -> tuple[Annotation, Revision]:
        haste = self.annotators.index(user) / len(self.annotators)
        trusting = shown is not None and self.rng.random() < 0.15 + 0.4 * haste
        work = Work.of(shown, SEMEVAL) if shown and trusting else self._slipped(right, 0.03 if shown else 0.12)
        annotation = Annotation(
            project=self.project,
            pair=pair,
            user=user,
            status=Status.SUBMITTED,
            suggestion=shown,
            flagged=self.rng.random() < 0.005,
            submitted=when,
            seconds=round((18 if shown else 50) * (1.3 - 0.7 * haste) * self.rng.lognormvariate(0, 0.4)),
            condition=Condition.ASSISTED if shown else Condition.BLIND,
        )
        saved = {"number": 1, "submitted": True, "seconds": annotation.seconds, "created": when}
        revision = Revision(
            annotation=annotation, **saved, **with_origins(work, Work.of(shown, SEMEVAL) if shown else None)
        )
        annotation.latest = revision
        return annotation, revision

    def _slipped(self, work: Work, rate: float) -> Work:
        return replace(
            work, links=tuple(mistaken(link, self.rng) if self.rng.random() < rate else link for link in work.links)
        )
