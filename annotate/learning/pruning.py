"""Deleting the old quick versions that nothing names."""

from functools import partial

from django.core.files.storage import default_storage
from django.db import transaction

from annotate.jobs.runs import Run
from annotate.learning.models import Glimpse
from annotate.learning.versions import locked
from annotate.suggestions.live import standing_promotions
from annotate.suggestions.models import Suggestion

#: This many of the newest stay, and as many of those that Roll back would return to.
KEPT = 3


def prune(run: Run) -> None:
    """A version stays while a suggestion or a glimpse names it, and for good once a person has put it live."""
    project = run.project
    quick = project.versions.filter(quick=True).defer("gate")
    if not (old := list(quick[KEPT:])):
        return
    names = [version.name for version in old]
    suggested = Suggestion.objects.filter(pair__project=project, model__in=names).values_list("model", flat=True)
    glimpsed = Glimpse.objects.filter(gold__pair__project=project, system__in=names).values_list("system", flat=True)
    named = {*suggested.distinct(), *glimpsed.distinct()}
    with run.committing():
        project = locked(project)
        near = set(standing_promotions(project).values_list("version", flat=True)[: KEPT + 1])
        unchosen = quick.filter(pk__in=[version.pk for version in old], method=project.aligner)
        for version in unchosen.exclude(promotions__user__isnull=False):
            if version.name not in named and version.pk not in near:
                run.log(f"{version} is pruned, since nothing names it.")
                transaction.on_commit(partial(default_storage.delete, str(version.archive.name)))
                version.delete()
