"""Fills in what release 0.1 did not record, and works its stored sums out again."""

from collections import defaultdict

from django.db import migrations
from django.db.models import Exists, F, Max, OuterRef, Q, Subquery

from annotate.review.agreement import compare
from annotate.review.state import outcome
from annotate.review.work import Work
from ists.links import Link
from ists.scheme_files import SEMEVAL

BATCH = 500


def record_facts(apps, schema_editor):
    Pair, Suggestion = apps.get_model("projects.Pair"), apps.get_model("suggestions.Suggestion")
    Annotation, Revision, Gold, Comment, Sighting = (
        apps.get_model("review", name) for name in ("Annotation", "Revision", "Gold", "Comment", "Sighting")
    )
    work = Annotation.objects.exclude(kind="practice")

    Pair.objects.filter(state="excluded").update(excluded=True)
    newest = work.filter(pair=OuterRef("pk")).values("pair").annotate(newest=Max("latest")).values("newest")
    decided = Pair.objects.filter(golds__current=True, golds__origin="adjudicated")
    decided.update(reviewed=Subquery(newest))
    decided.filter(reviewed=None).update(reviewed=0)

    # Suggest again used to replace the suggestion that was first shown.
    first = Suggestion.objects.filter(pair=OuterRef("pair"), on_request=False, created__lte=OuterRef("created"))
    work.filter(suggestion__on_request=True).filter(Exists(first)).update(
        resuggestion=F("suggestion"), suggestion=Subquery(first.order_by("-pk").values("pk")[:1])
    )

    unchunked = Q(pair__chunks1__isnull=True) | Q(pair__chunks2__isnull=True)
    chunked_by_model = Exists(Suggestion.objects.filter(pair=OuterRef("pair"), on_request=False))
    work.filter(unchunked, chunked_by_model).update(condition="model_chunks")
    work.exclude(suggestion=None).update(condition="assisted")
    Gold.objects.filter(unchunked, chunked_by_model).exclude(origin="imported").update(condition="model_chunks")
    Gold.objects.filter(assisted=True).update(condition="assisted")

    # What people saw after their first submission is not known, so no later one counts as independent.
    submissions = Revision.objects.filter(annotation=OuterRef("pk"), submitted=True).order_by("number")
    work.update(independent=Subquery(submissions.values("pk")[:1]))
    feedback = Comment.objects.filter(annotation=OuterRef("pk")).exclude(author=OuterRef("user"))
    swayed = work.filter(Q(independent__isnull=False) | Exists(feedback)).values_list("pair", "user")
    Sighting.objects.bulk_create((Sighting(pair_id=pair, user_id=user) for pair, user in swayed), BATCH)


def derive_again(apps, schema_editor):
    Annotation, Gold, Comparison, SharedLink = (
        apps.get_model("review", name) for name in ("Annotation", "Gold", "Comparison", "SharedLink")
    )
    # A migration's models have no methods, and `Work.of` reads links through this one.
    for name in ("review.Gold", "review.Revision", "suggestions.Suggestion"):
        apps.get_model(name).ists_links = lambda row, scheme: tuple(map(Link.from_json, row.links))
    Comparison.objects.all().delete()
    SharedLink.objects.all().delete()
    ids = list(Annotation.objects.order_by("pair").values_list("pair", flat=True).distinct())
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        golds = {gold.pair_id: Work.of(gold, SEMEVAL) for gold in Gold.objects.filter(pair__in=batch, current=True)}
        by_pair, by_outcome = defaultdict(list), defaultdict(list)
        for each in Annotation.objects.filter(pair__in=batch).select_related("pair", "latest", "suggestion", "independent"):
            by_pair[each.pair].append(each)
            gold = golds.get(each.pair_id) if each.pair.state == "gold" else None
            by_outcome[tuple(outcome(each, gold, SEMEVAL).items())].append(each.pk)
        for fields, annotations in by_outcome.items():
            Annotation.objects.filter(pk__in=annotations).update(**dict(fields))
        compared = [compare(pair, annotations, SEMEVAL) for pair, annotations in by_pair.items() if len(annotations) > 1]
        Comparison.objects.bulk_create(Comparison(assisted=False, **row) for rows, _ in compared for row in rows)
        SharedLink.objects.bulk_create(SharedLink(assisted=False, **row) for _, rows in compared for row in rows)


class Migration(migrations.Migration):
    dependencies = [("review", "0002_gold_that_stands")]

    operations = [migrations.RunPython(record_facts), migrations.RunPython(derive_again)]
