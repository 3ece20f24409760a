"""Leases: how long an unfinished annotation keeps its place on a pair."""

from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotate.projects.models import Project
from annotate.review.models import Annotation, Kind, Status
from annotate.review.settling import locked, settle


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
