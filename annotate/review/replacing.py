"""Changes that come from outside a pair's annotations: another pair in its place, or gold that overrules them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q

from annotate import bulk
from annotate.projects.duplicates import digest
from annotate.projects.models import Pair, Project
from annotate.review.lanes import inherited_terms
from annotate.review.models import Annotation, Comment, Gold, GoldDraft, Kind, Origin, Status
from annotate.review.queue import admit_extras
from annotate.review.sightings import note_correction
from annotate.review.state import Standing, reopen, settle, standing
from annotate.review.work import Work


def worked_on(pair: str = "pk") -> Q:
    """Whether a pair holds something that a person made. To have opened it is not that, and nor is practice."""
    theirs = Annotation.objects.filter(pair=OuterRef(pair)).exclude(kind=Kind.PRACTICE)
    said = Q(latest__isnull=False) | Q(flagged=True) | Q(Exists(Comment.objects.filter(annotation=OuterRef("pk"))))
    settled = Gold.objects.filter(pair=OuterRef(pair)).exclude(origin=Origin.IMPORTED)
    return Q(Exists(theirs.filter(said)) | Exists(settled) | Exists(GoldDraft.objects.filter(pair=OuterRef(pair))))


def replace_pair(pair: Pair, **sentences: Any) -> Pair:
    """Put a new pair in a `locked` one's place. The old one keeps its work, and the new one is asked for afresh."""
    kept = {name: getattr(pair, name) for name in ("project", "batch_id", "position", "key", "metadata", "excluded")}
    kept |= inherited_terms(pair)
    pair.position = None
    reopen(pair, overruling=True)
    settle(pair)
    known_by = digest(sentences["text1"], sentences["text2"])
    successor = Pair.objects.create(replaces=pair, digest=known_by, **kept, **sentences)
    note_correction(pair, successor)
    settle(successor)
    return successor


def newest_revision(pair: Pair) -> int:
    newest: int = pair.annotations.exclude(kind=Kind.PRACTICE).aggregate(newest=Max("latest", default=0))["newest"]
    return newest


def overrule(pair: Pair) -> None:
    """Make way for gold that a `locked` pair's annotations did not make. What they send later is kept, as extra."""
    unfinished = pair.annotations.filter(kind=Kind.PLANNED, status=Status.DRAFT, submitted=None)
    unfinished.update(kind=Kind.EXTRA, lease_until=None)
    reopen(pair, overruling=True)
    pair.reviewed = newest_revision(pair)


def annotated(pairs: Collection[Pair]) -> set[int]:
    """The ids of those that anyone has opened."""
    return set(Annotation.objects.filter(pair__in=[pair.pk for pair in pairs]).values_list("pair", flat=True))


def settle_many(project: Project, pairs: Collection[Pair]) -> None:
    """`settle` for locked pairs whose gold has changed. Those that no one has opened are written together."""
    opened = annotated(pairs)
    plain = {pair.pk: pair for pair in pairs if pair.pk not in opened}
    golds = {gold.pair_id: Work.of(gold, project.scheme) for gold in Gold.objects.filter(pair__in=plain, current=True)}
    for pair in pairs:
        pair.project = project
        if pair.pk not in plain:
            if not pair.golds.filter(current=True).exists():
                admit_extras(pair)
            settle(pair)
    rows = [(*standing(pair, (), golds.get(pk)), pair.reviewed, pk) for pk, pair in plain.items()]
    bulk.update(Pair, (*Standing._fields, "reviewed"), rows)
