"""The queue: which pair a person works on next."""

import random
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet

from annotate.projects.models import Pair, Project, State
from annotate.review import leases
from annotate.review.models import Annotation, Kind, Status
from annotate.review.settling import WITHDRAWN, locked, settle
from annotate.suggestions.models import newest_suggestion


@dataclass(frozen=True)
class Empty:
    """Why there is no next pair, and how many pairs other people are working on."""

    reason: Literal["suggesting", "finished"]
    held_by_others: int


def next_annotation(
    *, project: Project, user: User, besides: Collection[int] = (), unsuggested: bool = False
) -> Annotation | Empty:
    """The user's unfinished work, then their practice round, then a newly claimed pair.

    `besides` names annotations that the caller already has. A pair that is still waiting for its
    suggestion is given only if `unsuggested` asks for it.
    """
    leases.expire(project)
    mine = project.annotations.filter(user=user)
    drafts = mine.filter(status=Status.DRAFT).exclude(kind=Kind.EXTRA).exclude(pair__state__in=WITHDRAWN)
    resumed = min((pk for pk in drafts.values_list("pk", flat=True) if pk not in besides), default=None)
    if resumed is not None:
        mine.filter(pk=resumed, lease_until__isnull=False).update(lease_until=leases.new_lease(project))
        return mine.select_related("pair", "latest", "suggestion").get(pk=resumed)
    if practice := _start_practice(project, user):
        return practice

    vacant = _untouched_by(user, project.pairs.filter(vacant=True))
    ready = vacant.exclude(suggested_by="").order_by(project.queue_field)
    waiting = vacant.filter(suggested_by="")
    for candidates in (ready, waiting.order_by("position")) if unsuggested else (ready,):
        # A claim fails only when someone else's succeeded, so this ends.
        while pair := candidates.first():
            if annotation := _claim(project, pair, user):
                return annotation
    held = project.annotations.filter(status=Status.DRAFT, kind=Kind.PLANNED, pair__state=State.OPEN).exclude(user=user)
    return Empty("suggesting" if waiting.exists() else "finished", held.values("pair").distinct().count())


def _untouched_by(user: User, pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    """A lapsed draft does not count: its author gets it back if no one else has taken the place."""
    work = Annotation.objects.filter(pair=OuterRef("pk"), user=user).exclude(status=Status.LAPSED, kind=Kind.PLANNED)
    return pairs.exclude(Exists(work))


def _claim(project: Project, pair: Pair, user: User) -> Annotation | None:
    with locked(pair):
        if not pair.vacant:
            return None
        if not pair.planned:
            pair.planned = project.overlap_people if _chance(project.overlap_percent) else 1
            pair.blind = _chance(project.blind_percent)
            annotation = None
        else:
            annotation = pair.annotations.filter(user=user).first()
        if annotation is None:
            suggestion = None if pair.blind else newest_suggestion(pair)
            annotation = Annotation(project=project, pair=pair, user=user, suggestion=suggestion)
        elif annotation.status != Status.LAPSED:
            return None  # The same person's other tab was quicker.
        annotation.status, annotation.kind = Status.DRAFT, Kind.PLANNED
        annotation.lease_until = leases.new_lease(project)
        annotation.save()
        settle(pair)
    return annotation


def _chance(percent: int) -> bool:
    return random.random() * 100 < percent


def _start_practice(project: Project, user: User) -> Annotation | None:
    due = project.memberships.filter(user=user, practice_pairs__gt=0).values_list("practice_pairs", flat=True).first()
    if not due or project.annotations.filter(user=user, kind=Kind.PRACTICE).count() >= due:
        return None
    unseen = project.pairs.filter(state=State.GOLD).exclude(Exists(user.annotations.filter(pair=OuterRef("pk"))))
    pair = unseen.order_by("position").first()
    if pair is None:
        return None
    return Annotation.objects.get_or_create(pair=pair, user=user, defaults={"project": project, "kind": Kind.PRACTICE})[
        0
    ]
