"""What an import changes in pairs that were there already, and undoing it. Both happen inside a transaction."""

from collections.abc import Sequence

import orjson
from django.db.models import Exists, Max, OuterRef

from annotate import bulk
from annotate.exchange.matching import Change, Counts, spared
from annotate.exchange.models import Amendment
from annotate.exchange.rows import insert_gold, insert_suggestions
from annotate.exchange.spool import Row, encoded
from annotate.projects.models import Batch, Pair, Project
from annotate.review.models import Annotation, Gold, Origin
from annotate.review.replacing import annotated, overrule, replace_pair, settle_many, worked_on
from annotate.review.state import UNDECIDED
from annotate.suggestions.models import FROM_FILE, Suggestion, System
from annotate.suggestions.systems import restamp


def amend(batch: Batch, changes: Sequence[Change], system: System | None, counts: Counts, *, overwrite: bool) -> None:
    project = batch.project
    pairs = _locked(project, [change.pair for change in changes])
    if not overwrite:  # Asked again under the lock, since someone may have saved in between.
        changes = spared(changes, counts)
    golds = {gold.pair_id: gold for gold in Gold.objects.filter(pair__in=pairs, current=True)}
    opened = annotated(pairs.values())
    amendments: dict[int, Amendment] = {}
    new_gold, new_chunks, said = {}, {}, {}
    for change in changes:
        pair, row, gold = pairs[change.pair], change.row, golds.get(change.pair)
        if pair.position is None:  # Someone has just corrected its text.
            counts.changed, counts.held_back = counts.changed - 1, counts.held_back + 1
            continue
        amendment = Amendment(batch=batch, replaced=change.replaces, earlier_reviewed=pair.reviewed)
        if change.replaces:
            pair = replace_pair(pair, **_sentences(row))
            pairs[pair.pk] = pair
        elif change.chunks:
            amendment.earlier_chunks = [pair.chunks1, pair.chunks2]
            new_chunks[pair.pk] = (row.chunks1, row.chunks2, pair.pk)
            if gold and gold.origin == Origin.IMPORTED and not change.gold:
                row = row._replace(gold=_rechunked(gold, row))
        if row.gold and (change.gold or change.chunks):
            new_gold[pair.pk] = row
            if pair.pk in opened:
                overrule(pair)
        if change.suggestion:
            said[pair.pk] = change.suggestion
        amendment.earlier_gold = gold.pk if gold and (change.replaces or pair.pk in new_gold) else None
        amendment.pair, amendments[pair.pk] = pair, amendment
    bulk.update(Pair, ("chunks1", "chunks2"), new_chunks.values())
    Gold.objects.filter(pair__in=new_gold, current=True).update(current=False)
    insert_gold(new_gold)
    insert_suggestions(said, system)
    for pair_id, pk in Gold.objects.filter(pair__in=new_gold, current=True).values_list("pair", "pk"):
        amendments[pair_id].gold = pk
    for pair_id, pk in Suggestion.objects.filter(pair__in=said, system=system).values_list("pair").annotate(Max("pk")):
        amendments[pair_id].suggestion = pk
    Amendment.objects.bulk_create(amendments.values())
    settle_many(project, [pairs[pk] for pk in new_gold])
    _suggest_again([*new_chunks], [*said])


def _locked(project: Project, ids: Sequence[int]) -> dict[int, Pair]:
    pairs = {pair.pk: pair for pair in Pair.objects.filter(pk__in=ids).select_for_update().order_by("pk")}
    for pair in pairs.values():
        pair.project = project
    return pairs


def _sentences(row: Row) -> dict[str, object]:
    lists = {name: getattr(row, name) for name in ("tokens1", "tokens2", "chunks1", "chunks2")}
    return {
        "text1": row.text1,
        "text2": row.text2,
        **{name: text and orjson.loads(text) for name, text in lists.items()},
    }


def _rechunked(gold: Gold, row: Row) -> dict[str, object]:
    """Imported gold takes corrected chunks. Gold that people made keeps their boundaries."""
    chunks = {"chunks1": row.chunks1, "chunks2": row.chunks2}
    return {**chunks, "links": encoded(gold.links), "derived_chunks": False, "condition": gold.condition}


def _suggest_again(rechunked: Sequence[int], predicted: Sequence[int]) -> None:
    Pair.objects.filter(pk__in=rechunked).exclude(suggested_by=FROM_FILE).update(suggested_by="", confidence=None)
    restamp(Pair.objects.filter(pk__in=predicted))


def undo(project: Project, ids: Sequence[int], *, with_work: bool) -> None:
    """A replacement stands if its text has been corrected since or, unless `with_work`, if people have worked on it."""
    wanted = Amendment.objects.filter(pk__in=ids)
    pairs = _locked(project, [*wanted.values_list("pair", flat=True)])
    amendments = {each.pair_id: each for each in wanted}
    _hand_on(amendments)
    worked = set() if with_work else set(Pair.objects.filter(worked_on(), pk__in=pairs).values_list("pk", flat=True))
    made = Gold.objects.filter(pk__in=[each.gold for each in amendments.values() if each.gold and not each.replaced])
    restoring = {pk: pairs[pk] for pk in made.filter(current=True).values_list("pair", flat=True)}
    made.delete()
    rechunked = {pk: each.earlier_chunks for pk, each in amendments.items() if each.earlier_chunks}
    rows = ((*(chunks and encoded(chunks) for chunks in both), pk) for pk, both in rechunked.items())
    bulk.update(Pair, ("chunks1", "chunks2"), rows)
    _withdraw([each.suggestion for each in amendments.values() if each.suggestion])
    wanted.delete()
    for pk, amendment in amendments.items():
        if amendment.replaced and pairs[pk].position is not None and pk not in worked:
            restoring[pk] = _put_back(project, pairs[pk])
    for pk, pair in restoring.items():
        pair.reviewed = amendments[pk].earlier_reviewed
    # Gold that followed from the annotations follows from them again, as they are now.
    earlier = Gold.objects.filter(pk__in=[*filter(None, (amendments[pk].earlier_gold for pk in restoring))])
    earlier.exclude(origin__in=UNDECIDED).update(current=True)
    settle_many(project, restoring.values())
    _suggest_again([*rechunked], [pk for pk, each in amendments.items() if each.suggestion])


def _hand_on(amendments: dict[int, Amendment]) -> None:
    """Where a later import has changed the same thing, that stands, and undoing it will go back to before both."""
    for later in Amendment.objects.filter(pair__in=amendments).order_by("pk"):
        ours = amendments[later.pair_id]
        if later.pk > ours.pk and not ours.replaced:
            if ours.gold and later.earlier_gold == ours.gold:
                later.earlier_gold, later.earlier_reviewed = ours.earlier_gold, ours.earlier_reviewed
            if ours.earlier_chunks and later.earlier_chunks:
                later.earlier_chunks, ours.earlier_chunks = ours.earlier_chunks, None
            later.save()


def _withdraw(suggestions: Sequence[int]) -> None:
    """One that someone was shown stays with their work, and is shown to no one else."""
    theirs = Suggestion.objects.filter(pk__in=suggestions)
    theirs.filter(Exists(Annotation.objects.filter(suggestion=OuterRef("pk")))).update(system=None, on_request=True)
    theirs.filter(on_request=False).only("pk").delete()


def _put_back(project: Project, pair: Pair) -> Pair:
    assert pair.replaces_id is not None
    earlier = _locked(project, [pair.replaces_id])[pair.replaces_id]
    earlier.position, earlier.excluded = pair.position, pair.excluded
    pair.delete()
    earlier.save(update_fields=["position", "excluded"])
    return earlier
