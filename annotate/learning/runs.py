"""Asking for a run: by hand, or because enough gold is new."""

from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotate.errors import Refused
from annotate.jobs.jobs import enqueue
from annotate.jobs.models import UNFINISHED, JobState, Queue
from annotate.learning.models import Retraining
from annotate.learning.quick import call_off
from annotate.learning.retraining import retrain
from annotate.learning.versions import locked
from annotate.projects.models import Project
from annotate.review.gold import gold_of


class GoldCount(NamedTuple):
    total: int
    #: Made or changed since the last run that ended well.
    new: int


@transaction.atomic
def request_retraining(*, project: Project, user: User | None = None, scheduled: bool = False) -> Retraining:
    """Raises Conflict while the project has a run under way."""
    if not gold_of(project).exists():
        raise Refused(f"{project} has no gold to train on yet.")
    # A round locks its job and then the project, so this does too. The second call meets a round that began between.
    call_off(project)
    call_off(locked(project))
    key = f"retrain:{project.pk}"
    job = enqueue(retrain, title="Retrain the model", queue=Queue.TRAINING, project=project, user=user, key=key)
    return Retraining.objects.create(project=project, job=job, scheduled=scheduled)


def count_gold(project: Project) -> GoldCount:
    finished = project.retrainings.filter(job__state=JobState.DONE)
    seen, newest = finished.values_list("gold_count", "newest_gold").first() or (0, 0)
    counts = gold_of(project).aggregate(total=Count("pk"), newer=Count("pk", filter=Q(pk__gt=newest)))
    # Older rows can be new too: an import publishes its gold well after writing it.
    return GoldCount(counts["total"], max(counts["newer"], counts["total"] - seen))


def runs_of(project: Project) -> QuerySet[Retraining]:
    return project.retrainings.select_related("job", "job__user", "version").defer("snapshot")


def run_under_way(project: Project) -> Retraining | None:
    return runs_of(project).filter(job__state__in=UNFINISHED).first()
