"""Who has seen something that could sway their own work on a pair. Agreement counts only what they did before."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.projects.models import Pair, State
from annotate.review.models import Annotation, Gold, Kind, Origin, Sighting
from annotate.statements import prepared


def note_feedback(annotation: Annotation) -> None:
    Sighting.objects.bulk_create(
        [Sighting(pair_id=annotation.pair_id, user_id=annotation.user_id)], ignore_conflicts=True
    )


def note_inspection(*, user: User, pairs: QuerySet[Pair]) -> None:
    """`user` is being shown everyone's work on `pairs`."""
    others = Annotation.objects.filter(pair=OuterRef("pk"), latest__isnull=False).exclude(user=user)
    gold = Gold.objects.filter(pair=OuterRef("pk")).exclude(origin=Origin.SOLE)
    known = Sighting.objects.filter(pair=OuterRef("pk"), user=user)
    seen = pairs.filter(Exists(others) | Exists(gold), ~Exists(known)).values_list("pk", flat=True)
    Sighting.objects.bulk_create((Sighting(pair_id=pk, user=user) for pk in seen), 2000, ignore_conflicts=True)


def note_listing(*, user: User, pairs: QuerySet[Pair]) -> None:
    """The same for a list or an export, which marks only the pairs that `user` has worked on or may yet be given."""
    own = Annotation.objects.filter(pair=OuterRef("pk"), user=user)
    note_inspection(user=user, pairs=pairs.filter(Q(state=State.OPEN) | Exists(own)))


def note_example(pairs: Iterable[Pair]) -> None:
    """The gold of `pairs` is being shown to everyone. Taking it out of the guidelines cannot undo that."""
    Sighting.objects.bulk_create((Sighting(pair=pair, user=None) for pair in pairs), ignore_conflicts=True)


def note_correction(pair: Pair, fixed: Pair) -> None:
    """An example gives away its corrected text's answer too."""
    if pair.sightings.filter(user=None).exists():
        note_example([fixed])


def been_example() -> Exists:
    """Of a pair: everyone may have seen its gold, so it is no test of anyone."""
    return Exists(Sighting.objects.filter(pair=OuterRef("pk"), user=None))


@prepared
def _sightings(*, pair: int, user: int) -> QuerySet[Sighting]:
    return Sighting.objects.filter(Q(user=user) | Q(user=None), pair=pair)


def is_swayed(annotation: Annotation) -> bool:
    """Gold is shown to whoever has submitted the pair, and only their own sole gold tells them nothing."""
    if _sightings(pair=annotation.pair_id, user=annotation.user_id):
        return True
    if not annotation.submitted:
        return False
    golds = Gold.objects.filter(pair=annotation.pair_id)
    return (golds.exclude(origin=Origin.SOLE) if annotation.kind == Kind.PLANNED else golds).exists()
