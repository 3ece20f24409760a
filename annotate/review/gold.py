"""A project's gold, and how adjudicators and managers change it."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotate.errors import Conflict, Refused
from annotate.projects.models import Pair, Project, State
from annotate.review.annotations import comment
from annotate.review.models import Annotation, Gold, Kind, Origin, Status
from annotate.review.state import WITHDRAWN, any_assisted, current_gold, locked, reopen, settle
from annotate.review.work import Work, check


def gold_of(project: Project) -> QuerySet[Gold]:
    """The current gold of the project's published pairs, in their order. Never a draft or a suggestion."""
    settled = Gold.objects.filter(
        current=True, pair__project=project, pair__state=State.GOLD, pair__position__lte=project.size
    )
    return settled.select_related("pair").order_by("pair__position")


def version(pair: Pair) -> str:
    """Names the work on a pair as it stands. It changes with every save and every new gold."""
    revisions = pair.annotations.exclude(kind=Kind.PRACTICE).values_list("latest_id", flat=True)
    golds = pair.golds.values_list("pk", flat=True)
    return f"{max(filter(None, revisions), default=0)}.{max(golds, default=0)}"


def adjudicate(*, pair: Pair, user: User, base: str, work: Work) -> Gold:
    """Store gold apart from the annotations. `base` is the `version` of the pair that the user saw."""
    with locked(pair):
        if pair.state in WITHDRAWN:
            raise Refused(f"{pair} has been {pair.state}.")
        if base != version(pair):
            raise Conflict(f"The work on {pair} has changed since you opened it. Look at it again.")
        old = current_gold(pair)
        check(pair, work, inherited=old.ists_links() if old else ())
        # Only a manager gets here with a pair still open. What its annotators send later is kept, as extra.
        pair.annotations.filter(kind=Kind.PLANNED, status=Status.DRAFT).update(kind=Kind.EXTRA, lease_until=None)
        annotations = list(pair.annotations.filter(latest__isnull=False))
        reopen(pair)
        gold = Gold.objects.create(
            pair=pair,
            origin=Origin.ADJUDICATED,
            adjudicator=user,
            assisted=any_assisted(annotations),
            derived_chunks=old is not None and old.derived_chunks,
            **work.completed(pair).fields(),
        )
        settle(pair)
    return gold


def send_back(*, annotation: Annotation, author: User, text: str) -> None:
    """Put submitted work at the head of its author's queue, with a comment. The pair is open again."""
    if not (annotation.user.is_superuser or annotation.project.memberships.filter(user=annotation.user).exists()):
        raise Refused(f"{annotation.user} has left the project. Correct the pair yourself.")
    with locked(annotation.pair):
        if annotation.pair.state in WITHDRAWN:
            raise Refused(f"{annotation.pair} has been {annotation.pair.state}.")
        submitted = Annotation.objects.filter(pk=annotation.pk, kind=Kind.PLANNED, status=Status.SUBMITTED)
        if not submitted.update(status=Status.DRAFT):
            raise Conflict("Only a submitted annotation that counts towards gold can be sent back.")
        comment(annotation=annotation, author=author, text=text)
        reopen(annotation.pair)
        settle(annotation.pair)
