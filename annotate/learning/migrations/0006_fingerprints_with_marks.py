import hashlib
import unicodedata

from django.db import migrations


def fingerprint(sentences, keeps):
    letters = sorted("".join(filter(keeps, "".join(tokens).casefold())) for tokens in sentences)
    return hashlib.blake2b(" ".join(letters).encode(), digest_size=16).hexdigest()


def keep_sides(apps, schema_editor):
    """Fingerprints left out vowel signs and other marks. A pair that has any stays on the side that it had."""
    placements, pairs = apps.get_model("learning.Placement"), apps.get_model("projects.Pair").objects
    for project in set(placements.objects.values_list("project", flat=True)):
        sides = dict(placements.objects.filter(project=project).values_list("fingerprint", "held_out"))
        added = {}
        for sentences in pairs.filter(project=project, golds__isnull=False).values_list("tokens1", "tokens2").iterator():
            old = fingerprint(sentences, str.isalnum)
            new = fingerprint(sentences, lambda each: each.isalnum() or unicodedata.category(each)[0] == "M")
            if old in sides and new not in sides:
                added[new] = placements(project_id=project, fingerprint=new, held_out=sides[old])
        placements.objects.bulk_create(added.values(), batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("learning", "0005_versions_are_in_suggestions"), ("review", "0006_names_between_line_ends")]
    operations = [migrations.RunPython(keep_sides)]
