"""A finding gains its link's tokens, by which it outlasts changes to the rest of its pair."""

import hashlib
from collections import defaultdict
from itertools import islice, product

from django.conf import settings
from django.db import migrations, models

from ists.metric import PUNCTUATION

_MOST_TRIED = 200


def sides(tokens, starts, text, skipped):
    """Each set of chunks whose words, without the `skipped` ones, make `text`."""
    found = [((), "")]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        words = "".join(f"{token} " for token in tokens[start:end] if token not in skipped)
        longer = (((*side, *range(start, end)), said + words) for side, said in found)
        found += list(islice((each for each in longer if f"{text} ".startswith(each[1])), _MOST_TRIED))
    return [side for side, said in found if said.removesuffix(" ") == text]


def tokens_of(finding):
    """Only a digest of them was kept. They are those of a gold link, or whole chunks of the gold."""
    gold, pair = finding.gold, finding.gold.pair
    sentences = (pair.tokens1, gold.chunks1, finding.text1), (pair.tokens2, gold.chunks2, finding.text2)
    either = ([*sides(*each, PUNCTUATION), *sides(*each, ())] for each in sentences)
    for source, target in [*((link["source"], link["target"]) for link in gold.links), *product(*either)]:
        place = sorted(source), sorted(target)
        if hashlib.blake2b(repr(place).encode(), digest_size=16).hexdigest() == finding.place:
            return place
    return [], []  # The next audit that finds it gives them.


def locate(apps, schema_editor):
    findings, golds = apps.get_model("learning.Finding").objects, apps.get_model("review.Gold").objects
    audits = apps.get_model("jobs.Job").objects.filter(key__startswith="audit:", state="done")
    audited = dict(audits.order_by("pk").values_list("project", "created"))
    by_link = defaultdict(list)
    for finding in findings.select_related("gold__pair").order_by("pk"):
        finding.source, finding.target = tokens_of(finding)
        finding.checked_id, finding.other_checked_id = finding.gold_id, finding.other_gold_id
        by_link[finding.gold.pair_id, finding.kind, finding.place].append(finding)
    for *earlier, last in by_link.values():
        for each in earlier:
            # One that was dismissed came back whenever another link of its pair was corrected.
            last.dismissed |= each.dismissed and each.gold_label == last.gold_label
            each.fate, each.dismissed = "dropped", False
        if not (last.dismissed or last.gold.current) and (when := audited.get(last.project_id)):
            if golds.filter(pair=last.gold.pair_id, pk__gt=last.gold_id, created__lt=when).exists():
                last.fate = "dropped"  # An audit of the later gold did not find it.
        for each in (*earlier, last):
            each.save()
    schema_editor.connection.check_constraints()  # PostgreSQL indexes no table that has checks pending.


def gold_field():
    return models.ForeignKey("review.gold", models.SET_NULL, null=True, related_name="+")


class Migration(migrations.Migration):
    dependencies = [
        ("learning", "0007_glimpses"),
        ("review", "0010_time_by_annotation"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]
    operations = [
        migrations.AddField("finding", "source", models.JSONField(default=list)),
        migrations.AddField("finding", "target", models.JSONField(default=list)),
        migrations.AddField("finding", "checked", gold_field()),
        migrations.AddField("finding", "other_checked", gold_field()),
        migrations.AddField("finding", "dismissed_at", models.DateTimeField(null=True)),
        migrations.AddField(
            "finding",
            "dismissed_by",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"),
        ),
        migrations.AddField(
            "finding",
            "fate",
            models.CharField(
                choices=[("stands", "Stands"), ("corrected", "Corrected"), ("dropped", "Dropped")],
                default="stands",
                max_length=10,
            ),
        ),
        migrations.RunPython(locate),
    ]
