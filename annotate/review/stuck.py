"""Pairs that wait for an annotation which no one is going to make, and the ways to free them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.template.defaultfilters import pluralize
from django.utils import timezone

from annotate.projects.models import Pair, Project, Role, State
from annotate.review.models import Annotation, Comment, Kind, Status
from annotate.review.queue import admit_extras
from annotate.review.state import locked, settle

#: After this long, someone who has not annotated is no longer waited for.
PATIENCE = timedelta(days=7)


@dataclass(frozen=True)
class Stuck:
    id: int
    key: str
    text1: str
    text2: str
    planned: int
    submitted: list[str]
    skipped: list[str]
    #: Those whose submitted work was reopened or sent back, and has not come in again.
    awaited: list[str]

    @property
    def reason(self) -> str:
        if self.awaited:
            return f"It has waited for over a week for {', '.join(self.awaited)} to submit it again."
        if self.skipped:
            return f"It was skipped by {', '.join(self.skipped)}, and no one else is left to take it."
        return f"It needs {self.planned} annotation{pluralize(self.planned)}, and no one else is left to take it."


def stuck_pairs(project: Project) -> QuerySet[Pair]:
    people = _annotating(project)
    work = Annotation.objects.filter(pair=OuterRef("pk"), user__in=people)
    # As in the queue, a lapsed draft goes back to its author.
    touched = work.exclude(status=Status.LAPSED, kind=Kind.PLANNED).values("pair").annotate(count=Count("pk"))
    begun = Pair.objects.filter(project=project, vacant=True, planned__gt=0)
    spent = begun.alias(touched=Subquery(touched.values("count"))).filter(touched=len(people)) if people else begun
    ids = spent.values("pk").union(_abandoned(project).values("pair"))
    return Pair.objects.filter(pk__in=ids).order_by("position")


def _annotating(project: Project) -> list[int]:
    """Annotators, and those adjudicators and managers who have annotated of late."""
    lately = project.annotations.filter(user=OuterRef("user"), created__gt=timezone.now() - PATIENCE)
    members = project.memberships.filter(Q(role=Role.ANNOTATOR) | Exists(lately), user__is_active=True)
    return list(members.values_list("user", flat=True))


def _abandoned(project: Project) -> QuerySet[Annotation]:
    """Work that has been submitted once has no lease, so it never lapses by itself."""
    since = timezone.now() - PATIENCE
    drafts = project.annotations.filter(status=Status.DRAFT, kind=Kind.PLANNED, lease_until=None)
    discussed = Comment.objects.filter(annotation=OuterRef("pk"), created__gt=since)
    return drafts.filter(~Exists(discussed), pair__state=State.OPEN, latest__created__lt=since)


def explain(project: Project, pairs: Sequence[Pair]) -> list[Stuck]:
    work = Annotation.objects.filter(pair__in=pairs).exclude(kind=Kind.PRACTICE).order_by("user__username")
    rows = list(work.values_list("pk", "pair", "status", "user__username"))
    abandoned = set(_abandoned(project).filter(pair__in=pairs).values_list("pk", flat=True))

    def described(pair: Pair) -> Stuck:
        own = [(pk, status, name) for pk, of, status, name in rows if of == pair.pk]
        submitted, skipped = (
            [name for _, status, name in own if status == wanted] for wanted in (Status.SUBMITTED, Status.SKIPPED)
        )
        awaited = [name for pk, _, name in own if pk in abandoned]
        return Stuck(pair.pk, pair.key, pair.text1, pair.text2, pair.planned, submitted, skipped, awaited)

    return [*map(described, pairs)]


def free(*, project: Project, remedy: str, pairs: Collection[int] | None = None) -> int:
    """Apply a remedy to the stuck pairs, or to those of them in `pairs`. Returns how many it freed.

    "offer" puts them back in the queue, also for the people who skipped them. "settle" makes do with the
    annotations that they have.
    """
    chosen = stuck_pairs(project) if pairs is None else stuck_pairs(project).filter(pk__in=pairs)
    before = set(chosen.values_list("pk", flat=True))
    for pair in chosen.defer("text1", "text2", "metadata"):
        pair.project = project
        with locked(pair):
            if pair.state != State.OPEN:
                continue
            _abandoned(project).filter(pair=pair).update(status=Status.LAPSED)
            admit_extras(pair)
            if remedy == "offer":
                skipped = pair.annotations.filter(status=Status.SKIPPED).exclude(kind=Kind.PRACTICE)
                skipped.update(status=Status.LAPSED, kind=Kind.PLANNED)
            else:
                pair.planned = sum(annotation.holds_place for annotation in pair.annotations.all()) or pair.planned
            settle(pair)
    return len(before - set(stuck_pairs(project).values_list("pk", flat=True)))
