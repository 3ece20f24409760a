"""A person's own annotations, newest first."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotate.projects.models import Project
from annotate.review.models import Annotation


def annotations_by(
    *, project: Project, user: User, before: int | None = None, differing: bool = False
) -> QuerySet[Annotation]:
    mine = project.annotations.filter(user=user).select_related("pair").order_by("-pk")
    if before is not None:
        mine = mine.filter(pk__lt=before)
    return mine.filter(differs_from_gold=True) if differing else mine
