"""A project's gold, and how adjudicators and managers change it."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from annotate.errors import Conflict, Refused
from annotate.projects.models import Pair, Project, State
from annotate.review.majority import majority
from annotate.review.models import Annotation, Condition, Gold, GoldDraft, Kind, Occasion, Origin, Status, least_blind
from annotate.review.queue import admit_extras, shows_model_chunks
from annotate.review.replacing import newest_revision, overrule
from annotate.review.state import WITHDRAWN, annotations_of, current_gold, locked, reopen, settle
from annotate.review.threads import comment
from annotate.review.work import Work, check, check_chunks
from annotate.suggestions.suggestions import request_suggestions


def gold_of(project: Project) -> QuerySet[Gold]:
    """The current gold of the project's published pairs, in their order. Never a draft or a suggestion."""
    settled = Gold.objects.filter(
        current=True, pair__project=project, pair__state=State.GOLD, pair__position__lte=project.last_position
    )
    return settled.select_related("pair").order_by("pair__position")


def version(pair: Pair) -> str:
    """Names the work on a pair as it stands. It changes with every save and every new gold."""
    return f"{newest_revision(pair)}.{max(pair.golds.values_list('pk', flat=True), default=0)}"


@contextmanager
def _deciding(pair: Pair, base: str | None = None) -> Iterator[None]:
    """A change to the pair's gold. `base` is the `version` of the pair that the person saw."""
    with locked(pair):
        if pair.state in WITHDRAWN:
            raise Refused(f"{pair} has been {pair.state}.")
        if base is not None and base != version(pair):
            raise Conflict(f"The work on {pair} has changed since you opened it. Look at it again.")
        yield
        settle(pair)


def adjudicate(*, pair: Pair, user: User, base: str, work: Work) -> None:
    """Store gold apart from the annotations. It stands until an adjudicator or a manager changes it."""
    with _deciding(pair, base):
        old = current_gold(pair)
        check(pair, work, finished=True, inherited=old.ists_links(work.scheme) if old else ())
        conditions = [*pair.annotations.filter(latest__isnull=False).values_list("condition", flat=True)]
        if old:
            conditions.append(old.condition)
        elif not conditions and shows_model_chunks(pair):
            conditions.append(Condition.MODEL_CHUNKS)
        _decide(pair, user, work.completed(pair), least_blind(conditions), old is not None and old.derived_chunks)


def restore_gold(*, pair: Pair, user: User, base: str, gold: int) -> None:
    """Make one of the pair's earlier golds the present one, as this person's decision."""
    with _deciding(pair, base):
        earlier = pair.golds.filter(pk=gold, current=False).first()
        if earlier is None:
            raise Refused(f"{pair} has no such earlier gold.")
        _decide(pair, user, Work.of(earlier, pair.project.scheme), earlier.condition, earlier.derived_chunks)


def accept_majority(*, pair: Pair, user: User) -> Gold | None:
    """Settle a disputed pair by what most of its people made, if they have a `majority`."""
    with locked(pair):
        annotations = annotations_of(pair)
        work = majority(pair, annotations) if pair.state == State.DISPUTED else None
        if work is None:
            return None
        condition = least_blind(each.condition for each in annotations if each.holds_place)
        gold = _decide(pair, user, work, condition, derived_chunks=False, origin=Origin.MAJORITY)
        settle(pair)
    return gold


def withdraw_gold(*, pair: Pair, gold: int) -> bool:
    """Drop that gold, unless another has taken its place."""
    with locked(pair):
        if not pair.golds.filter(pk=gold, current=True).exists():
            return False
        reopen(pair, overruling=True)
        settle(pair)
    return True


def _decide(
    pair: Pair, user: User, work: Work, condition: str, derived_chunks: bool, origin: Origin = Origin.ADJUDICATED
) -> Gold:
    overrule(pair)
    history = {"origin": origin, "adjudicator": user, "condition": condition}
    gold = Gold.objects.create(pair=pair, derived_chunks=derived_chunks, **history, **work.fields())
    discard_draft(pair=pair, user=user)
    return gold


def keep_gold(*, pair: Pair, base: str) -> None:
    """The gold stands in spite of the work that was submitted after it."""
    with _deciding(pair, base):
        if pair.reviewed is not None:
            pair.reviewed = newest_revision(pair)


def drop_gold(*, pair: Pair, base: str) -> None:
    """Leave the pair to its annotations again. The gold stays in its history."""
    with _deciding(pair, base):
        reopen(pair, overruling=True)
        admit_extras(pair)
    request_suggestions(project=pair.project)


def send_back(*, annotation: Annotation, author: User, text: str, drop_gold: bool = False) -> None:
    """Put submitted work at the head of its author's queue, with a comment.

    Gold that follows from the annotations waits for it again. Gold that a person settled stands, unless `drop_gold`.
    """
    if not (annotation.user.is_superuser or annotation.project.memberships.filter(user=annotation.user).exists()):
        raise Refused(f"{annotation.user} has left the project. Correct the pair yourself.")
    with _deciding(annotation.pair):
        submitted = Annotation.objects.filter(pk=annotation.pk, kind=Kind.PLANNED, status=Status.SUBMITTED)
        if not submitted.update(status=Status.DRAFT):
            raise Conflict("Only a submitted annotation that counts towards gold can be sent back.")
        comment(annotation=annotation, author=author, text=text, occasion=Occasion.SENT_BACK)
        reopen(annotation.pair, overruling=drop_gold)
        if drop_gold:
            admit_extras(annotation.pair)


def keep_draft(*, pair: Pair, user: User, base: str, work: Work, decided: list[int] | None) -> None:
    check_chunks(pair, work.chunks1, work.chunks2)
    fields = {"base": base, "decided": decided, "created": timezone.now(), **work.fields()}
    GoldDraft.objects.update_or_create(pair=pair, user=user, defaults=fields)


def discard_draft(*, pair: Pair, user: User) -> None:
    pair.gold_drafts.filter(user=user).delete()
