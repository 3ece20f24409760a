"""The queue: which pair a person works on next, and how long it stays theirs."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from annotate.projects.models import Pair, Project, State
from annotate.review.models import Annotation, Condition, Kind, Status
from annotate.review.sightings import been_example
from annotate.review.state import WITHDRAWN, annotations_of, locked, settle, standing
from annotate.suggestions.models import newest_suggestion


@dataclass(frozen=True)
class Empty:
    """Why there is no next pair, and how many pairs other people are working on."""

    reason: Literal["suggesting", "finished"]
    held_by_others: int


def next_annotation(
    *, project: Project, user: User, besides: Collection[int] = (), unsuggested: bool = False, ahead: bool = False
) -> Annotation | Empty:
    """The user's unfinished work, then their practice round, then a newly claimed pair.

    `besides` names annotations that the caller already has. A pair that is still waiting for its
    suggestion is given only if `unsuggested` asks for it. One that is fetched `ahead` counts as unseen until `show`.
    """
    drafts = project.annotations.filter(status=Status.DRAFT)
    mine, expired = Q(user=user, kind__in=(Kind.PLANNED, Kind.PRACTICE)), Q(lease_until__lt=timezone.now())
    pending = drafts.filter(mine | expired).order_by("pk").values_list("pk", "user", "pair__state")
    resumed = None
    for pk, holder, state in pending:
        if holder != user.pk:
            lapse(drafts.filter(expired, pk=pk))
        elif resumed is None and pk not in besides and state not in WITHDRAWN:
            renewed = Case(When(lease_until__isnull=False, then=Value(new_lease(project))))
            resumed = pk if drafts.filter(pk=pk).update(lease_until=renewed) else None
    if resumed is not None:
        draft = Annotation.objects.select_related("pair", "latest", "suggestion").get(pk=resumed)
        draft.project = draft.pair.project = project
        return draft if ahead else show(draft)
    if practice := _start_practice(project, user):
        return practice

    vacant = _untouched_by(user, _vacant(project))
    ready = vacant.exclude(suggested_by="").order_by(project.queue_field)
    for candidates in (ready, vacant.filter(suggested_by="").order_by("position")) if unsuggested else (ready,):
        # A claim fails only when someone else's succeeded, so this ends.
        while pair := candidates.first():
            pair.project = project
            if annotation := (_join if pair.planned else _open)(project, pair, user, ahead):
                return annotation if ahead else show(annotation)
    held = drafts.filter(kind=Kind.PLANNED, pair__state=State.OPEN).exclude(user=user)
    waiting = vacant.filter(suggested_by="").exists()
    return Empty("suggesting" if waiting else "finished", held.values("pair").distinct().count())


def _vacant(project: Project) -> QuerySet[Pair]:
    # Given a plain bound on `position`, SQLite walks that index and sorts every pair, whatever the queue's order.
    published = Pair.objects.alias(place=F("position") + 0).filter(place__lte=project.last_position)
    return published.filter(project=project, vacant=True)


def _untouched_by(user: User, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    """A lapsed draft does not count: its author gets it back if no one else has taken the place."""
    work = Annotation.objects.filter(pair=OuterRef("pk"), user=user).exclude(status=Status.LAPSED, kind=Kind.PLANNED)
    return pairs.exclude(Exists(work))


def _open(project: Project, pair: Pair, user: User, ahead: bool) -> Annotation | None:
    """Claim a pair that no one has had, and decide how it will be annotated."""
    pair.planned = project.overlap_people if _chance(project.overlap_percent) else 1
    pair.blind = _chance(project.blind_percent)
    pair.wholly_blind = pair.blind and project.wholly_blind
    # The first claim is an empty draft, which changes no more of the pair's standing than this.
    claimed = standing(pair, [Annotation(unseen=ahead)], None)
    pair.vacant, pair.ahead = claimed.vacant, claimed.ahead
    decided = {name: getattr(pair, name) for name in ("planned", "blind", "wholly_blind", "vacant", "ahead")}
    with transaction.atomic():
        if not Pair.objects.filter(pk=pair.pk, planned=0, vacant=True).update(**decided):
            return None
        return _assign(project, pair, user, ahead)


def _join(project: Project, pair: Pair, user: User, ahead: bool) -> Annotation | None:
    """Claim a free place on a pair that someone has had before."""
    with locked(pair):
        if not pair.vacant:
            return None
        annotation = pair.annotations.filter(user=user).first()
        if annotation is None:
            annotation = _assign(project, pair, user, ahead)
        elif annotation.status == Status.LAPSED:
            annotation.status, annotation.lease_until = Status.DRAFT, new_lease(project)
            annotation.save(update_fields=["status", "lease_until"])
        else:
            return None  # The same person's other tab was quicker.
        settle(pair)
    return annotation


def _assign(project: Project, pair: Pair, user: User, ahead: bool) -> Annotation:
    annotation = Annotation(project=project, pair=pair, user=user, unseen=ahead, lease_until=new_lease(project))
    if not pair.blind and (suggestion := newest_suggestion(pair)):
        annotation.suggestion, annotation.condition = suggestion, Condition.ASSISTED
    elif pair.blind and shows_model_chunks(pair):
        annotation.condition = Condition.MODEL_CHUNKS
    annotation.save()
    annotation.new = True
    return annotation


def show(annotation: Annotation) -> Annotation:
    """The annotation as its author now sees it. If it was fetched ahead, it gets the newest suggestion."""
    if not annotation.unseen:
        return annotation
    with locked(annotation.pair):
        everyone = annotations_of(annotation.pair)
        annotation = everyone[everyone.index(annotation)]
        if annotation.unseen:
            annotation.unseen = False
            if annotation.suggestion and not annotation.suggestion.on_request:
                annotation.suggestion = newest_suggestion(annotation.pair)
            annotation.save(update_fields=["unseen", "suggestion"])
            settle(annotation.pair, everyone)
    return annotation


def shows_model_chunks(pair: Pair) -> bool:
    return not (pair.chunked or pair.wholly_blind) and newest_suggestion(pair) is not None


def _chance(percent: int) -> bool:
    return random.random() * 100 < percent


def _start_practice(project: Project, user: User) -> Annotation | None:
    due = project.memberships.filter(user=user, practice_pairs__gt=0).values_list("practice_pairs", flat=True).first()
    if not due or project.annotations.filter(user=user, kind=Kind.PRACTICE).count() >= due:
        return None
    unseen = project.pairs.filter(state=State.GOLD).exclude(Exists(user.annotations.filter(pair=OuterRef("pk"))))
    pair = unseen.filter(~been_example()).order_by("position").first()
    if pair is None:
        return None
    annotation, _ = project.annotations.get_or_create(pair=pair, user=user, defaults={"kind": Kind.PRACTICE})
    return annotation


def new_lease(project: Project) -> datetime:
    return timezone.now() + timedelta(minutes=project.lease_minutes)


def release(*, project: Project, user: User) -> None:
    """Free the pairs that someone who leaves has not finished. Their drafts are kept."""
    lapse(project.annotations.filter(status=Status.DRAFT, user=user, kind=Kind.PLANNED))


def lapse(drafts: QuerySet[Annotation]) -> None:
    for annotation in drafts.select_related("pair"):
        with locked(annotation.pair):
            # Filtered again under the lock: a save may have renewed or submitted it meanwhile.
            if drafts.filter(pk=annotation.pk).update(status=Status.LAPSED, lease_until=None):
                settle(annotation.pair)


def admit_extras(pair: Pair) -> None:
    """Give the free places of a `locked` pair to work that came late, so that they wait for no one else."""
    annotations = list(pair.annotations.order_by("-status", "pk"))  # Submitted work goes before drafts.
    free = max(pair.planned, 1) - sum(annotation.holds_place for annotation in annotations)
    extras = [each for each in annotations if each.kind == Kind.EXTRA and each.status != Status.SKIPPED]
    for annotation in extras[: max(free, 0)]:
        lease = None if annotation.submitted else new_lease(pair.project)
        Annotation.objects.filter(pk=annotation.pk).update(kind=Kind.PLANNED, lease_until=lease)
