"""What a person does to their own annotation: save, submit, skip, and take it up again."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotate.errors import Conflict, Refused
from annotate.projects.models import Project
from annotate.review.acceptance import with_origins
from annotate.review.models import Annotation, Kind, Occasion, Revision, Status
from annotate.review.queue import new_lease
from annotate.review.sightings import is_swayed
from annotate.review.state import WITHDRAWN, annotations_of, current_gold, locked, reopen, settle
from annotate.review.threads import comment, open_thread
from annotate.review.work import Work, check
from ists.metric import tally

MAX_REVISIONS = 5000

_SAVED = (
    "kind",
    "status",
    "lease_until",
    "submitted",
    "seconds",
    "tally",
    "latest",
    "independent",
    "suggestion",
    "unseen",
)


def save(
    *,
    annotation: Annotation,
    base: int,
    work: Work,
    submit: bool,
    seconds: float = 0,
    suggestion: int | None = None,
    guidelines: int | None = None,
) -> Revision:
    """Append a revision on top of revision number `base`, or raise Conflict if that is not the latest.

    `suggestion` is the one that was shown, which for a pair that was fetched ahead may be an older one.
    `guidelines` is the version that the person had, which for work that was kept offline may be an older one too.
    Sending a save again, as a client must when the answer was lost, returns the revision that it made.
    The revision's `annotation` is up to date, and the one that was passed is not.
    """
    pair = annotation.pair
    check(pair, work, finished=submit)
    if submit:
        work = work.completed(pair)
    with locked(pair):
        everyone = annotations_of(pair)
        annotation = everyone[everyone.index(annotation)]
        latest = annotation.latest
        unchanged = latest is not None and Work.of(latest, work.scheme).completed(pair) == work.completed(pair)
        if latest and unchanged and latest.submitted == submit and latest.number == base + 1:
            return latest
        if base != annotation.revision_number:
            raise Conflict(
                f"This save builds on revision {base}, but revision {annotation.revision_number} was saved "
                "elsewhere, perhaps in another tab."
            )
        if latest and unchanged and annotation.status == Status.SUBMITTED:
            return latest  # Looking at finished work again must not reopen it.
        if base >= MAX_REVISIONS:
            raise Refused(f"An annotation keeps at most {MAX_REVISIONS} revisions.")
        if latest is None and suggestion is not None:
            _note_shown(annotation, suggestion)
        in_force = pair.project.guidelines_version
        revision = _append(annotation, work, submit, seconds, min(guidelines or in_force, in_force))
        settle(pair, everyone)
    return revision


def _note_shown(annotation: Annotation, suggestion: int) -> None:
    if annotation.suggestion and suggestion != annotation.suggestion_id and not annotation.suggestion.on_request:
        shown = annotation.pair.suggestions.filter(pk=suggestion).first()
        if shown is None:
            raise Refused(f"{annotation.pair} has no suggestion {suggestion}.")
        if not shown.on_request:
            annotation.suggestion = shown


def _append(annotation: Annotation, work: Work, submit: bool, seconds: float, guidelines: int) -> Revision:
    pair = annotation.pair
    fields = with_origins(work, Work.of(annotation.suggestion, work.scheme) if annotation.suggestion else None)
    revision = Revision.objects.create(
        annotation=annotation,
        number=annotation.revision_number + 1,
        submitted=submit,
        seconds=seconds,
        guidelines=guidelines,
        **fields,
    )

    _find_place(annotation)
    if annotation.kind == Kind.PLANNED and annotation.status == Status.SUBMITTED:
        reopen(pair)
    annotation.latest, annotation.unseen = revision, False
    annotation.seconds += seconds
    annotation.status = Status.SUBMITTED if submit else Status.DRAFT
    if submit:
        if annotation.kind != Kind.PRACTICE and not is_swayed(annotation):
            annotation.independent = revision
        annotation.submitted = annotation.submitted or timezone.now()
        if annotation.kind == Kind.PRACTICE and annotation.tally is None and (gold := current_gold(pair)):
            annotation.tally = list(tally(gold.applied_to(pair, work.scheme), work.links, work.scheme))
    _renew_lease(annotation)
    annotation.save(update_fields=_SAVED)
    return revision


def _find_place(annotation: Annotation) -> None:
    if annotation.kind != Kind.PRACTICE and not annotation.holds_place:
        annotation.kind = Kind.PLANNED if annotation.pair.vacant else Kind.EXTRA


def _renew_lease(annotation: Annotation) -> None:
    leased = annotation.kind == Kind.PLANNED and not annotation.submitted
    annotation.lease_until = new_lease(annotation.pair.project) if leased else None


def skip(*, annotation: Annotation, reason: str = "") -> None:
    """Give the pair up. It goes to someone else, and the queue offers it to this person again only if they ask."""
    with locked(annotation.pair):
        row = Annotation.objects.filter(pk=annotation.pk)
        status = row.values_list("status", flat=True).get()
        if status == Status.SUBMITTED:
            raise Conflict("You have submitted this pair, so it cannot be skipped.")
        if status == Status.SKIPPED and (not reason or annotation.comments.filter(text=reason).exists()):
            return  # It was sent twice.
        row.update(status=Status.SKIPPED, lease_until=None, unseen=False)
        open_thread(annotation, returned=None)
        if reason:
            comment(annotation=annotation, author=annotation.user, text=reason, occasion=Occasion.SKIP)
        settle(annotation.pair)


def take_up(*, annotation: Annotation) -> Annotation:
    """Undo a skip. If someone else has the place by now, the work will be extra. Returns the annotation as it is."""
    pair = annotation.pair
    with locked(pair):
        everyone = annotations_of(pair)
        annotation = everyone[everyone.index(annotation)]
        if annotation.status == Status.SKIPPED:
            if pair.state in WITHDRAWN:
                raise Refused(f"{pair} has been {pair.state} since you skipped it.")
            if pair.project.archived:
                raise Refused(f"{pair.project} is archived, so it hands out no pairs.")
            _find_place(annotation)
            _renew_lease(annotation)
            annotation.status = Status.DRAFT
            annotation.save(update_fields=["kind", "status", "lease_until"])
            settle(pair, everyone)
    return annotation


def skipped_by(*, project: Project, user: User) -> QuerySet[Annotation]:
    """The pairs that they skipped and that still need someone. One that is skipped again goes to the end."""
    skipped = project.annotations.filter(user=user, status=Status.SKIPPED).exclude(kind=Kind.PRACTICE)
    return skipped.none() if project.archived else skipped.filter(pair__vacant=True).order_by("thread__updated", "pk")


def annotations_by(
    *, project: Project, user: User, before: int | None = None, differing: bool = False
) -> QuerySet[Annotation]:
    mine = project.annotations.filter(user=user, unseen=False).select_related("pair").order_by("-pk")
    if before is not None:
        mine = mine.filter(pk__lt=before)
    return mine.filter(differs_from_gold=True) if differing else mine


def submitted_work() -> QuerySet[Annotation]:
    """Practice is not work."""
    return Annotation.objects.filter(status=Status.SUBMITTED).exclude(kind=Kind.PRACTICE)
