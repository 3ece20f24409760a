"""A project's gold, for export and for training."""

from django.db.models import QuerySet

from annotate.projects.models import Project, State
from annotate.review.models import Gold


def gold_of(project: Project) -> QuerySet[Gold]:
    """The current gold of the project's published pairs, in their order. Never a draft or a suggestion."""
    settled = Gold.objects.filter(
        current=True, pair__project=project, pair__state=State.GOLD, pair__position__lte=project.size
    )
    return settled.select_related("pair").order_by("pair__position")
