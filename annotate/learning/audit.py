"""The audit list: the job that fills it, and who sees what of it."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest

from annotate.errors import Refused
from annotate.graph.services import graph_for
from annotate.jobs.models import Job, Queue
from annotate.jobs.running import Run
from annotate.jobs.services import enqueue
from annotate.learning.doubts import disagreements, inconsistencies
from annotate.learning.live import live_model
from annotate.learning.models import Finding
from annotate.learning.predicting import predict
from annotate.projects.access import project_for
from annotate.projects.models import Project, Role, State
from annotate.review.access import inspectable_pairs
from annotate.review.gold import gold_of


def request_audit(*, project: Project, user: User | None = None) -> Job:
    if not gold_of(project).exists():
        raise Refused(f"{project} has no gold to audit yet.")
    return enqueue(audit, title="Audit the gold", queue=Queue.TRAINING, project=project, user=user, key=_key(project))


def latest_audit(project: Project) -> Job | None:
    return project.jobs.filter(key=_key(project)).first()


def audit(run: Run) -> None:
    project = run.job.project
    assert project is not None
    live = live_model(project)
    golds = list(gold_of(project))
    findings = list(inconsistencies(golds))
    # The model gets the gold's own chunks, so that what it disagrees with is a link and not a boundary.
    pairs = [gold.applied_to(gold.pair).without_links() for gold in golds]
    predicted = predict(run, live.folder(), pairs, graph_for(project), stage=f"Asking “{live.name}”")
    for gold, links in zip(golds, predicted, strict=True):
        findings.extend(disagreements(gold, links))
    with run.committing():
        # Findings on replaced gold stay: they tell the gate which gold was changed after a model's hint.
        project.findings.filter(gold__current=True, dismissed=False).delete()
        Finding.objects.bulk_create(findings, ignore_conflicts=True)
        run.update(message=f"Checked {len(golds):,} gold pairs with the model “{live.name}”.")
        run.finish()


def findings_for(request: HttpRequest, project: Project) -> QuerySet[Finding]:
    """The open findings whose pairs, both of them, the user may inspect. The user is at least an adjudicator."""
    visible = inspectable_pairs(request, project).filter(state=State.GOLD)
    return project.findings.filter(
        Q(other_gold=None) | Q(other_gold__current=True, other_gold__pair__in=visible),
        dismissed=False,
        gold__current=True,
        gold__pair__in=visible,
    ).select_related("gold__pair", "other_gold__pair")


def finding_for(request: HttpRequest, finding_id: int) -> Finding:
    project_id = Finding.objects.filter(pk=finding_id).values_list("project", flat=True).first()
    project = project_for(request, project_id or 0, Role.ADJUDICATOR)
    finding = findings_for(request, project).filter(pk=finding_id).first()
    if finding is None:
        raise Http404("No such finding.")
    return finding


def dismiss(*, finding: Finding) -> None:
    """The gold is right. Later audits do not bring the finding back."""
    Finding.objects.filter(pk=finding.pk).update(dismissed=True)


def _key(project: Project) -> str:
    return f"audit:{project.pk}"
